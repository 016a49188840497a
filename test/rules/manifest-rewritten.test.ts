import { manifestOf, pod, testExamples, text } from "../support/examples.ts";

testExamples({
  rule: "manifest-rewritten",
  faults: {
    "one key of a map in computed_fields": text`
      resource "kubernetes_manifest" "app" {
    -   computed_fields = ["spec.hard[\"cpu\"]"] <- error
    +   computed_fields = ["spec.hard"]
        manifest = {
          apiVersion = "v1"
          kind       = "ResourceQuota"
          metadata   = { name = "app", namespace = "default" }
          spec       = { hard = { cpu = "1000m" } }
        }
      }
    `,
    "a quantity with a larger unit": pod`
      spec = {
    -   containers = [{ name = "app", image = "app", resources = { limits = { memory = "1024Mi" } } }] <- error
    +   containers = [{ name = "app", image = "app", resources = { limits = { memory = "1Gi" } } }]
      }
    `,
    "an empty list": pod`
      spec = {
        containers = [{ name = "app", image = "app" }]
    -   volumes    = [] <- error
      }
    `,
    "an empty value of a variable": pod`
      spec = {
    -   containers = [{ name = "app", image = "app", env = [{ name = "A", value = "" }] }] <- error
    +   containers = [{ name = "app", image = "app", env = [{ name = "A" }] }]
      }
    `,
    "a port with a leading zero": manifestOf("v1", "Service")`
    - spec = { ports = [{ port = 80, targetPort = "080" }] } <- error
    + spec = { ports = [{ port = 80, targetPort = 80 }] }
    `,
  },
  quiet: {
    "a canonical quantity, and zero values that are stored": pod`
      spec = {
        containers      = [{ name = "app", image = "app", resources = { limits = { memory = "1536Mi" } } }]
        securityContext = { runAsUser = 0, runAsNonRoot = false }
      }
    `,
  },
});
