import { expect, test } from "vitest";
import { DEFAULT_CONFIG } from "../../src/config/config.ts";
import { conclusionOf } from "../../src/output/verdict.ts";
import { checker, placesOf } from "../support/analysis.ts";
import { chartFiles } from "../support/releases.ts";

const check = checker();
const latin1 = (text: string) => Buffer.from(text, "latin1");
const utf16 = (text: string) => Buffer.from(`\uFEFF${text}`, "utf16le");
const ROOT = {
  ...chartFiles("chart"),
  "chart/values.yaml": "size: 1\n",
  "chart/values.schema.json": '{ "title": "café", "properties": { "size": { "type": "integer" } } }',
  "main.tf": 'resource "helm_release" "web" {\n  name = "web"\n  chart = "./chart"\n  values = ["size: 2"]\n}\n',
};

test.each(["Chart.yaml", "values.yaml", "values.schema.json"])("a chart's %s in UTF-16 is named", async (file) => {
  const report = await check({ ...ROOT, [`chart/${file}`]: utf16(ROOT[`chart/${file}`]) });
  expect(conclusionOf(report, DEFAULT_CONFIG)).toBe("neutral");
  expect(report.resources.map(({ reason }) => reason)).toEqual([expect.stringContaining(`${file} is not valid UTF-8`)]);
});

test.each(["Chart.yaml", "values.yaml"])("Latin-1 in a chart's %s, which Helm refuses, is an error", async (file) => {
  const report = await check({ ...ROOT, [`chart/${file}`]: latin1(`# café\n${ROOT[`chart/${file}`]}`) });
  expect(placesOf(report)).toEqual([expect.stringContaining(" error ")]);
});

test("a schema with Latin-1 in a string, which Helm takes, keeps its error", async () => {
  const report = await check({
    ...ROOT,
    "chart/values.schema.json": latin1(ROOT["chart/values.schema.json"]),
    "main.tf": ROOT["main.tf"].replace("size: 2", "size: big"),
  });
  expect(placesOf(report)).toEqual([expect.stringMatching(/^main.tf:4 error /)]);
});
