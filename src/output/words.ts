import { counted, plainText } from "../report/phrase.ts";
import type { Finding } from "../report/report.ts";
import type { CheckResult } from "./view.ts";

/** Such as "2 errors" and "1 note", the gravest first. */
export function countsBySeverity(findings: readonly Finding[]): string[] {
  return (["error", "warning", "note"] as const).flatMap((severity) => {
    const count = findings.filter((finding) => finding.severity === severity).length;
    return count > 0 ? counted(count, severity) : [];
  });
}

/** A finding as plain lines, for formats that have one text field. */
export function findingText({ title, journey, remedy, environments }: Finding): string {
  return [
    plainText(title),
    ...journey.map(({ label, text }) => `${label}: ${plainText(text)}`),
    ...(environments.length > 0 ? [`Environments: ${environments.join(", ")}`] : []),
    plainText(remedy),
  ]
    .filter((line) => line !== "")
    .join("\n");
}

interface Shortfall {
  readonly severity: "warning" | "note";
  readonly file: string;
  readonly line: number;
  readonly message: string;
}

/** All that could not be read or checked, and what `--fix` changed, for formats that have no summary to say it in. */
export function shortfalls({ notices, resources, fixed = [] }: CheckResult): Shortfall[] {
  const unchecked = resources.filter(({ checked }) => checked !== "full");
  return [
    ...notices.map(
      ({ kind, file, line, message }): Shortfall => ({
        severity: kind === "branches" ? "note" : "warning",
        file,
        line,
        message,
      }),
    ),
    ...unchecked.map(({ address, file, line, reason }): Shortfall => {
      return { severity: "note", file, line, message: `${address} was not checked in full. ${reason}` };
    }),
    ...fixed.flatMap(({ rule, fix }) =>
      (fix?.edits ?? []).map(({ file, line }): Shortfall => {
        return { severity: "note", file, line, message: `--fix changed this line, to mend ${rule}.` };
      }),
    ),
  ];
}

export function inEnvironments(environments: readonly string[]): string {
  return environments.length > 0 ? ` (${environments.join(", ")})` : "";
}
