import { existsSync, readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { checker, gapsOf, readFolder, withFixes } from "../support/analysis.ts";
import { evaluateFiles, shown } from "../support/terraform.ts";

// Each case holds what a real apply did with `input/`, and with the repair in `fixed/`. Its places are model-labelled.
const CASES = "test/fixtures/cases";
const SEVERITIES = { fails: "error", silent: "warning" };

const check = checker();

/** What the provider sends, which has no nulls, and the fields that it does not compare afterwards. */
async function sentBy(files) {
  const { resources } = await evaluateFiles(files);
  return resources.map(({ arguments: given }) => ({
    manifest: JSON.parse(JSON.stringify(shown(given.get("manifest").value)), (_, value) => value ?? undefined),
    computed: given.has("computed_fields") && shown(given.get("computed_fields").value).sort(),
  }));
}

test.each(readdirSync(CASES))("%s", async (name) => {
  const { kind, faults } = JSON.parse(readFileSync(`${CASES}/${name}/case.json`, "utf8"));
  const files = readFolder(`${CASES}/${name}/input`);
  const overlaid = (folder) =>
    existsSync(`${CASES}/${name}/${folder}`) ? { ...files, ...readFolder(`${CASES}/${name}/${folder}`) } : undefined;
  const options = { base: overlaid("before"), skipSyntaxGate: false };

  const report = await check(files, options);
  expect([gapsOf(report), report.resources.length > 0]).toEqual([[], true]);
  expect(report.findings.map(({ severity }) => severity)).toEqual(faults.map(() => SEVERITIES[kind]));
  for (const [index, { file, line, endLine }] of report.findings.entries()) {
    const places = [faults[index], ...(faults[index].also ?? [])];
    expect(places.some(({ lines, ...place }) => place.file === file && line <= lines[1] && lines[0] <= endLine)).toBe(
      true,
    );
  }

  const repaired = withFixes(files, report);
  expect(await sentBy(repaired)).toEqual(await sentBy(overlaid("fixed") ?? files));
  expect((await check(repaired, options)).findings).toEqual([]);
});
