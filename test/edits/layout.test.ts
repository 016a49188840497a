import { describe } from "vitest";
import { checker } from "../support/analysis.ts";
import { release, testExamples, text, valuesFile, valuesTemplate } from "../support/examples.ts";

const check = checker();

describe("an edit of HCL", () => {
  const faults = {
    "a fault in a formatted file, which stays formatted": release`
      set = [
        {
          name  = "podLabels.canary" # for the router
          value = "true"             # until May <- error
    +     type  = "string"
        },
      ]
    `,
    "a fault in a file that is not formatted, and leaves its other lines alone": release`
      timeout=600

      set {
          name = "podLabels.canary"
          value = "true" <- error
    +     type = "string"
      }
    `,
    "an entry with a type, which is replaced": release`
      set {
        name  = "podLabels.canary"
    -   type  = "auto"
    +   type  = "string"
        value = "true" <- error
      }
    `,
    "an entry that a local holds": {
      "locals.tf": text`
        locals {
      -   entries = [{ name = "podLabels.canary", value = "true" }] <- error
      +   entries = [{ name = "podLabels.canary", value = "true", type = "string" }]
        }
      `,
      "main.tf": release`
        set = local.entries
      `,
    },
  };
  testExamples({ rule: "set-type-coercion", faults }, check);
});

describe("a move to values", () => {
  const faults = {
    "an entry among others, which stay": release`
      set = [
        { name = "logLevel", value = "debug" },
    -   { name = "nodeSelector", value = jsonencode({ disk = "ssd" }) }, <- error
      ]
    +
    + values = [yamlencode({
    +   nodeSelector = { disk = "ssd" }
    + })]
    `,
    "an entry that must still win over a values file": {
      "values.yaml": "nodeSelector:\n  disk: hdd\n",
      "main.tf": release`
        values = [
          file("values.yaml"),
      +   yamlencode({
      +     nodeSelector = { disk = "ssd" }
      +   }),
        ]
      -
      - set {
      -   name  = "nodeSelector"
      -   value = jsonencode({ disk = "ssd" }) <- error
      - }
      `,
    },
    "a variable, which is kept and not spelt out": {
      "variables.tf": 'variable "nodes" {\n  default = { disk = "ssd" }\n}\n',
      "main.tf": release`
      - set = [{ name = "nodeSelector", value = jsonencode(var.nodes) }] <- error
      + values = [yamlencode({
      +   nodeSelector = var.nodes
      + })]
      `,
    },
  };
  testExamples({ rule: "set-collection", faults }, check);
});

describe("an edit of YAML", () => {
  const faults = {
    "a scalar in a flow map": valuesFile`
    - podLabels: {team: core, canary: true} <- error
    + podLabels: {team: core, canary: "true"}
    `,
    "an anchored scalar": valuesFile`
      podLabels:
    -   build: &build 4711 <- error
    +   build: &build "4711"
    `,
    "a scalar of text and interpolations": valuesTemplate("major = 1, minor = 10")`
      image:
    -   tag: \${major}.\${minor} <- warning
    +   tag: "\${major}.\${minor}"
    `,
    "a line that a loop repeats, once": valuesTemplate('labels = { build = "4711", canary = "true" }')`
      podLabels:
      %{ for key, value in labels ~}
    -   \${key}: \${value} <- error
    +   \${key}: "\${value}"
      %{ endfor ~}
    `,
    "a line of a quoted HCL string": release`
    - values = ["podLabels:\n  canary: true"] <- error
    + values = ["podLabels:\n  canary: \"true\""]
    `,
    "a block with a comment, which moves with it": valuesFile`
      tolerations: <- error wrong-shape
    -   key: dedicated # the batch pool
    -   # Any value will do.
    -   operator: Exists
    +   - key: dedicated # the batch pool
    +     # Any value will do.
    +     operator: Exists
    `,
  };
  testExamples({ rule: "yaml-scalar-type", faults }, check);
});
