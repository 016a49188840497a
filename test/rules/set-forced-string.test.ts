import { release, releaseWith, strictRelease, testExamples } from "../support/examples.ts";

testExamples({
  rule: "set-forced-string",
  faults: {
    "a boolean that is forced to a string": release`
      set {
        name  = "hostNetwork"
        value = "true" <- error
    -   type  = "string"
      }
    `,
    "a false that the template takes for true": release`
      set {
        name  = "metrics.enabled"
        value = "false" <- warning
    -   type  = "string"
      }
    `,
    "a decimal where the schema wants a number": strictRelease`
    - set = [{ name = "sampleRate", value = 0.25 }] <- error
    + values = [yamlencode({
    +   sampleRate = 0.25
    + })]
    `,
  },
  quiet: {
    "a number that the chart prints without quotes": releaseWith(
      'set = [{ name = "replicaCount", value = "2", type = "string" }]',
    ),
    "a false that is meant as text": releaseWith(
      'set = [{ name = "podLabels.canary", value = "false", type = "string" }]',
    ),
  },
});
