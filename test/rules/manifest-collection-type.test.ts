import { pod, testExamples } from "../support/examples.ts";

testExamples({
  rule: "manifest-collection-type",
  faults: {
    "a list of two volumes": pod`
      spec = {
        containers = [{ name = "app", image = "app" }]
    -   volumes    = tolist([{ name = "a", emptyDir = {} }, { name = "b", emptyDir = {} }]) <- error
    +   volumes    = [for item in tolist([{ name = "a", emptyDir = {} }, { name = "b", emptyDir = {} }]) : item]
      }
    `,
  },
  quiet: {
    "a list and a map where the provider has those": pod`
      spec = {
        containers   = [{ name = "app", image = "app", args = tolist(["-a", "-b"]) }]
        nodeSelector = tomap({ disk = "ssd" })
      }
    `,
  },
});
