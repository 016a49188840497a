import { test } from "vitest";
import { checker } from "../support/analysis.ts";
import { proveUnproven, releaseWith, testExamples, valuesFile } from "../support/examples.ts";

const check = checker();

const withSchema = (image, files) => ({
  ...files,
  "app/values.schema.json": JSON.stringify({ properties: { image } }),
});
const NEEDS_DIGEST = { required: ["digest"] };

testExamples(
  {
    rule: "chart-schema",
    faults: {
      "a required value, at its map": withSchema(
        NEEDS_DIGEST,
        valuesFile`
          replicaCount: 2
          image: <- error
            tag: v2
        `,
      ),
      "a default that the schema refuses, so that it must be set": withSchema(
        { properties: { repository: { pattern: "^registry" } } },
        valuesFile`
          image: <- error
            tag: v2
        `,
      ),
    },
    quiet: {
      "a required value that has a default": withSchema(
        { required: ["repository"] },
        { "main.tf": releaseWith("wait = true") },
      ),
      "a required value that is known only at apply": withSchema(NEEDS_DIGEST, {
        "main.tf": releaseWith('set = [{ name = "image.digest", value = data.external.later.id }]'),
      }),
    },
  },
  check,
);

test("is not proven where an unknown document may supply the value", () =>
  proveUnproven(
    check,
    withSchema(NEEDS_DIGEST, { "main.tf": releaseWith('values = ["replicaCount: 2", data.external.later.text]') }),
    "`image.digest`",
  ));
