import { expect, it } from "vitest";
import { DEFAULT_CONFIG } from "../../src/config/config.ts";
import { summaryOf, titleOf } from "../../src/github/check/summary.ts";
import { aFinding, aReport, aResource } from "../support/reports.ts";

const partial = (...codes) => ({
  resources: [
    aResource(),
    ...codes.map((reasonCode) => aResource({ checked: "partial", reason: "hunter2", reasonCode })),
  ],
});
const noticed = (kind, unchanged) => ({ notices: [{ kind, file: "main.tf", line: 1, message: "hunter2", unchanged }] });
const title = (content, settings) =>
  titleOf({ status: "reviewed", report: aReport(content), config: { ...DEFAULT_CONFIG, ...settings } });

it.each([
  [{}, "No faults in 1 resource"],
  [partial("chart-unavailable", "chart-unavailable"), "Not checked in full: 2 of 3 resources (chart out of reach)"],
  [
    partial("argument-not-simulated", "limit", "unproven-failure", "internal-error"),
    "Not checked in full: 4 of 5 resources (helmproof failed, may fail at apply, limit reached, and 1 other reason)",
  ],
  [
    { ...partial("values-unknown"), findings: [aFinding({ severity: "warning" })] },
    "Not checked in full: 1 of 2 resources (values known only at apply) · 1 warning",
  ],
  [
    { ...partial("schema-unknown"), findings: [aFinding()] },
    "1 error · Not checked in full: 1 of 2 resources (schema not found)",
  ],
  [{ changes: [{ objects: [], reasonCode: "internal-error" }] }, "Not compared: 1 resource (helmproof failed)"],
  [{ oldFindings: 3, oldErrors: 2 }, "Apply still fails: 2 errors that the base has too"],
  [{ ...noticed("module"), resources: [] }, "Not read: 1 module"],
  [noticed("module", true), "No faults in 1 resource · 1 unchanged module not read"],
  [noticed("syntax"), "Not read: 1 input (syntax error)"],
  [noticed("branches"), "No faults in 1 resource"],
  [noticed("config"), "No faults in 1 resource · a mistake in the settings"],
])("titles a check: %#", (content, expected) => {
  expect(title(content)).toBe(expected);
});

it("leads with an unchanged module where that fails the check", () => {
  expect(title(noticed("module", true), { failOn: ["unchecked"] })).toBe("Not read: 1 module");
});

it("keeps branches past a limit apart from what could not be read", () => {
  const report = aReport(noticed("branches"));
  const summary = summaryOf({ status: "reviewed", report, config: DEFAULT_CONFIG }, new Set(), { report, links: {} });
  expect(summary).toMatch(/### Not checked with all other inputs\n\n.*\n.*\n.*main\.tf:1/);
  expect(summary).not.toContain("Could not be read");
});
