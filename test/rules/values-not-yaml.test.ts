import { helmProvider, release, releaseWith, testExamples } from "../support/examples.ts";

testExamples({
  rule: "values-not-yaml",
  faults: {
    "an object": release`
    - values = [{ replicaCount = 2 }] <- error
    + values = [yamlencode({ replicaCount = 2 })]
    `,
    "a text that is encoded twice": {
      "values.yaml": "replicaCount: 2\n",
      "main.tf": release`
      - values = [yamlencode(file("values.yaml"))] <- error
      + values = [file("values.yaml")]
      `,
    },
    "a null under provider 2": {
      "versions.tf": helmProvider("2.17.0"),
      "main.tf": release`
      - values = ["replicaCount: 2", null] <- error
      + values = compact(["replicaCount: 2", null])
      `,
    },
    "a text in the form of set, with no fix": release`
      values = ["replicaCount=2"] <- error
    `,
  },
  quiet: {
    "an empty text and a comment": releaseWith('values = ["", "# nothing yet"]'),
    JSON: releaseWith("values = [jsonencode({ replicaCount = 2 })]"),
    "a null where the provider may be 3": releaseWith('values = ["replicaCount: 2", null]'),
  },
});
