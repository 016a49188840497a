import { helmProvider, release, testExamples } from "../support/examples.ts";

testExamples({
  rule: "provider-syntax",
  faults: {
    "set_wo without a revision": release`
      set_wo = [{ name = "logLevel", value = "debug" }] <- warning
    +
    + set_wo_revision = 1
    `,
    "a list under provider 2": {
      "versions.tf": helmProvider("2.17.0"),
      "main.tf": release`
      - set = [{ name = "logLevel", value = "debug" }] <- error
      + set {
      +   name  = "logLevel"
      +   value = "debug"
      + }
      `,
    },
    "a dynamic block under the provider 3 of the lock file": {
      ".terraform.lock.hcl": 'provider "registry.terraform.io/hashicorp/helm" {\n  version = "3.1.2"\n}\n',
      "main.tf": release`
      - dynamic "set" { <- error
      -   for_each = { logLevel = "debug" }
      -   content {
      -     name  = set.key
      -     value = set.value
      -   }
      - }
      + set = [for key, value in { logLevel = "debug" } : {
      +   name  = key
      +   value = value
      + }]
      `,
    },
    "one text as values": release`
    - values = yamlencode({ replicaCount = 2 }) <- error
    + values = [yamlencode({ replicaCount = 2 })]
    `,
  },
  quiet: {
    "blocks where the constraint allows both providers": {
      "versions.tf": helmProvider(">= 2.0"),
      "main.tf": release`
        set {
          name  = "logLevel"
          value = "debug"
        }
      `,
    },
  },
});
