import { release, releaseWith, testExamples, text } from "../support/examples.ts";

testExamples({
  rule: "terraform-coercion",
  faults: {
    "a boolean in a conditional's object": release`
    - values = [yamlencode({ securityContext = true ? { runAsNonRoot = true, procMount = "Default" } : {} })] <- error
    + values = [yamlencode({ securityContext = { for key, value in { runAsNonRoot = true, procMount = "Default" } : key => value if true } })]
    `,
    "a number in tomap": release`
    - values = [yamlencode({ service = tomap({ port = 443, type = "NodePort" }) })] <- error
    + values = [yamlencode({ service = { port = 443, type = "NodePort" } })]
    `,
    "a false from a list(any), which is true to a template": {
      "variables.tf": text`
        variable "switches" {
          type    = list(any)
          default = [false, "auto"]
        }
      `,
      "main.tf": release`
      - values = [yamlencode({ metrics = { enabled = var.switches[0] } })] <- warning
      + values = [yamlencode({ metrics = { enabled = tobool(var.switches[0]) } })]
      `,
    },
    "a number in a string variable": {
      "variables.tf": text`
        variable "port" {
          type    = string
          default = 443
        }
      `,
      "main.tf": release`
      - values = [yamlencode({ service = { port = var.port } })] <- error
      + values = [yamlencode({ service = { port = tonumber(var.port) } })]
      `,
    },
    "a version that is written as a number": release`
    - set = [{ name = "image.tag", value = 1.10 }] <- warning
    + set = [{ name = "image.tag", value = "1.10" }]
    `,
  },
  quiet: {
    'a string "false" beside a large number, where both are text anyway': release`
      values = [yamlencode({ settings = tomap({ format = "json", batch = 2000000, debug = false }) })]
    `,
    "a number that the chart prints without quotes": releaseWith(
      'values = [yamlencode(tomap({ replicaCount = 2, logLevel = "debug" }))]',
    ),
    "a conditional whose results have one type": releaseWith(
      "values = [yamlencode({ hostNetwork = true ? true : false })]",
    ),
  },
});
