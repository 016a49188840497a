import { shortKey } from "../../src/github/comments/marker.ts";
import { code, say } from "../../src/report/phrase.ts";

export function aFinding(fields = {}) {
  const { file = "main.tf", line = 1 } = fields;
  return {
    file,
    line,
    endLine: line,
    column: 1,
    endColumn: 2,
    rule: "set-type-coercion",
    severity: "error",
    resource: "helm_release.app",
    message: "Helm turns a string into a boolean.",
    title: say`${code("terraform apply")} will fail: Helm turns ${code('"true"')} into a boolean here.`,
    journey: [
      { label: "You wrote", text: [code('"true"')] },
      { label: "Helm receives", text: say`${code("true")} (boolean)` },
    ],
    remedy: say`Add ${code('type = "string"')}.`,
    evidence: ["Checked by rendering app 1.0.0 with this change."],
    fix: null,
    environments: [],
    related: [],
    sensitiveSource: false,
    secretLines: [],
    fingerprint: `${file}:${line}`,
    sites: [shortKey(`${fields.fingerprint ?? `${file}:${line}`} ${fields.environments ?? ""}`)],
    ...fields,
  };
}

export function anEdit(file, line, before, after) {
  return { file, line, endLine: line + before.length - 1, before, after };
}

export function aResource(fields = {}) {
  const place = { address: "helm_release.app", type: "helm_release", file: "main.tf", line: 1, root: "." };
  return { ...place, environments: [], checked: "full", reason: null, reasonCode: null, ...fields };
}

export function aReport(fields = {}) {
  const counts = { oldFindings: 0, oldErrors: 0, ignoredFindings: 0, counts: { renders: 0, cacheHits: 0 } };
  return { findings: [], resources: [aResource()], notices: [], ...counts, ...fields };
}
