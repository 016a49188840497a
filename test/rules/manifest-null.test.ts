import { manifestOf, pod, testExamples } from "../support/examples.ts";

testExamples({
  rule: "manifest-null",
  faults: {
    "a null among a map's values": manifestOf("v1", "ConfigMap")`
      data = {
        mode = "fast"
    -   zone = null <- error
      }
    `,
    "a null from a variable": {
      "variables.tf": 'variable "zone" {\n  default = null\n}\n',
      "main.tf": manifestOf("v1", "ConfigMap")`
      - data = { mode = "fast", zone = var.zone } <- error
      + data = { for key, value in { mode = "fast", zone = var.zone } : key => value if value != null }
      `,
    },
    "a null item of a list": pod`
      spec = {
    -   containers = [{ name = "app", image = "app", args = ["-a", false ? "-b" : null] }] <- error
    +   containers = [{ name = "app", image = "app", args = [for item in ["-a", false ? "-b" : null] : item if item != null] }]
      }
    `,
    "a null source beside a value": pod`
      spec = {
    -   containers = [{ name = "app", image = "app", env = [{ name = "A", value = "a", valueFrom = null }] }] <- error
    +   containers = [{ name = "app", image = "app", env = [{ name = "A", value = "a" }] }]
      }
    `,
  },
  quiet: {
    "a null for a scalar, a list and a harmless object": pod`
      spec = {
        containers = [{ name = "app", image = "app", workingDir = null, args = null, resources = null }]
      }
    `,
  },
});
