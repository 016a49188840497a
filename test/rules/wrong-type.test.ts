import { manifestOf, pod, release, releaseWith, strictRelease, testExamples } from "../support/examples.ts";

testExamples({
  rule: "wrong-type",
  faults: {
    "a number as an environment variable": release`
    - values = [yamlencode({ env = [{ name = "PORT", value = 8080 }] })] <- error
    + values = [yamlencode({ env = [{ name = "PORT", value = "8080" }] })]
    `,
    "a string that the chart's schema refuses": strictRelease`
    - values = [yamlencode({ replicas = "2" })] <- error
    + values = [yamlencode({ replicas = 2 })]
    `,
    "a false that is true to a template": release`
    - values = [yamlencode({ metrics = { enabled = "false" } })] <- warning
    + values = [yamlencode({ metrics = { enabled = false } })]
    `,
    "an account id that gains an exponent": release`
    - values = [yamlencode({ accountId = 123456789012 })] <- warning
    + values = [yamlencode({ accountId = "123456789012" })]
    `,
    "an account id that the kubernetes provider rounds": manifestOf("v1", "ConfigMap")`
    - data = { account = 123456789012 } <- warning
    + data = { account = "123456789012" }
    `,
    "a word for a boolean in a manifest": pod`
      spec = {
        containers  = [{ name = "app", image = "app" }]
    -   hostNetwork = "yes" <- error
    +   hostNetwork = true
      }
    `,
    "a duration for a number in a manifest, with no fix": pod`
      spec = {
        containers                    = [{ name = "app", image = "app" }]
        terminationGracePeriodSeconds = "30s" <- error
      }
    `,
  },
  quiet: {
    "a large number that the chart encodes": releaseWith("values = [yamlencode({ config = { bytes = 10485760 } })]"),
    "scalars that the kubernetes provider converts": manifestOf("v1", "ConfigMap")`
      data = { debug = true, port = 8080 }
    `,
  },
});
