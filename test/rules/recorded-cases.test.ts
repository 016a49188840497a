import { expect, test } from "vitest";
import { findCases, pointsAt } from "../../scripts/cases/cases.ts";
import { checker, gapsOf, readFolder, withFixes } from "../support/analysis.ts";
import { evaluateFiles, shown } from "../support/terraform.ts";

// The recorded cases that need no real chart. `npm run accuracy` runs them all.
const CASES = findCases([]).filter((each) => each.group === "coercion" && !each.hasRelease);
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

test.each(CASES)("$name", async (recorded) => {
  const { kind, faults } = recorded.labels;
  const files = readFolder(`${recorded.folder}/input`);
  const overlaid = (version) =>
    recorded.has(version) ? { ...files, ...readFolder(`${recorded.folder}/${version}`) } : undefined;
  const options = { base: overlaid("before"), skipSyntaxGate: false };

  const report = await check(files, options);
  expect([gapsOf(report), report.resources.length > 0]).toEqual([[], true]);
  expect(report.findings.map(({ severity }) => severity)).toEqual(faults.map(() => SEVERITIES[kind]));
  expect(report.findings.filter((finding, index) => !pointsAt(finding, faults[index]))).toEqual([]);

  const repaired = withFixes(files, report);
  expect(await sentBy(repaired)).toEqual(await sentBy(overlaid("fixed") ?? files));
  expect((await check(repaired, options)).findings).toEqual([]);
});
