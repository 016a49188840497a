import { pod, releaseWith, strictRelease, testExamples, valuesFile } from "../support/examples.ts";

testExamples({
  rule: "unknown-field",
  faults: {
    "a field in the wrong case": valuesFile`
      securityContext:
    -   runasUser: 1000 <- warning
    +   runAsUser: 1000
    `,
    "a key that the chart's schema forbids": strictRelease`
    - values = [yamlencode({ limits = { request = 5 } })] <- error
    + values = [yamlencode({ limits = { requests = 5 } })]
    `,
    "a field one level too deep": valuesFile`
      securityContext:
        capabilities:
          drop: [ALL]
    -     runAsUser: 1000 <- warning
    +   runAsUser: 1000
    `,
    "a field like no other, with no fix": valuesFile`
      securityContext:
        hardened: true <- warning
    `,
    "a volume's source in the wrong case, which leaves an empty folder": pod`
      spec = {
        containers = [{ name = "app", image = "app" }]
    -   volumes    = [{ name = "bin", configmap = { name = "bin" } }] <- warning
    +   volumes    = [{ name = "bin", configMap = { name = "bin" } }]
      }
    `,
  },
  quiet: {
    "any key in a free-form map": releaseWith("values = [yamlencode({ config = { runasUser = 1000 } })]"),
  },
});
