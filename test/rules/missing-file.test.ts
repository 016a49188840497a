import { expect, test } from "vitest";
import { checker, placesOf } from "../support/analysis.ts";
import { filesOf, release, releaseWith, testExamples } from "../support/examples.ts";

const check = checker();

const VALUES = "replicaCount: 2\n";
const inModule = (main) => ({
  "main.tf": 'module "app" {\n  source = "./modules/app"\n}\n',
  "modules/app/main.tf": main,
  "modules/app/values.yaml": VALUES,
});

testExamples(
  {
    rule: "missing-file",
    faults: {
      "a module's file that is named from the root": inModule(release`
      - values = [templatefile("values.yaml", {})] <- error
      + values = [templatefile("\${path.module}/values.yaml", {})]
      `),
      "a near name": { "main.tf": releaseWith('values = [file("values.yml")] <- error'), "values.yaml": VALUES },
      "a file that a pipeline may make": releaseWith('values = [file("generated.yaml")] <- warning'),
      "a name that differs only in its number": {
        "main.tf": releaseWith('values = [file("zone-2.yaml")] <- warning'),
        "zone-1.yaml": VALUES,
      },
    },
    quiet: {
      "a path from path.module": inModule(releaseWith('values = [file("${path.module}/values.yaml")]')),
      "a guard": releaseWith('values = fileexists("local.yaml") ? [file("local.yaml")] : []'),
    },
  },
  check,
);

test("is an error when the change deletes the file", async () => {
  const files = filesOf(releaseWith('values = [file("values.yaml")]'));
  const report = await check(files, { base: { ...files, "values.yaml": VALUES } });
  expect(placesOf(report)).toEqual(["main.tf:5 error missing-file"]);
});
