import { posix } from "node:path";
import picocolors from "picocolors";
import type { CheckResult, View } from "../../src/output/view.ts";
import { code, say } from "../../src/report/phrase.ts";
import type { Finding, LineEdit, ResourceResult } from "../../src/report/report.ts";
import { memoryWorkspace } from "../../src/workspace/memory.ts";
import { aFinding, aReport, aResource } from "../support/reports.ts";

export const SOURCE = 'set {\n  name  = "podAnnotations.scrape"\n  value = "true"\n}\n';

export const EDIT: LineEdit = {
  file: "infra/main.tf",
  line: 3,
  endLine: 3,
  before: ['  value = "true"'],
  after: ['  value = "true"', '  type  = "string"'],
};

export function finding(changes: Partial<Finding> = {}): Finding {
  return aFinding({
    ...{ file: "infra/main.tf", line: 3, endLine: 3, column: 11, endColumn: 17 },
    resource: "helm_release.web",
    title: say`Helm turns ${code('"true"')} into a boolean.`,
    evidence: ["Checked by rendering web 1.0.0 with this change."],
    fix: { id: "a", edits: [EDIT] },
    related: [{ file: "infra/main.tf", line: 1, endLine: 1 }],
    fingerprint: "f1",
    ...changes,
  });
}

export function resource(changes: Partial<ResourceResult> = {}): ResourceResult {
  return aResource({ address: "helm_release.web", file: "infra/main.tf", root: "infra", ...changes });
}

export const PARTIAL = resource({
  address: "helm_release.private",
  checked: "partial",
  reason: "The chart was out of reach.",
  reasonCode: "chart-unavailable",
});

export function report(changes: Partial<CheckResult> = {}): CheckResult {
  return aReport({ resources: [resource()], ...changes });
}

/** As seen from the folder `infra`. */
export function view(source = SOURCE, colors = false): View {
  return {
    root: "/repository",
    workspace: memoryWorkspace({ "infra/main.tf": source }),
    display: (path) => posix.relative("infra", path) || ".",
    colors: picocolors.createColors(colors),
  };
}
