import type { Finding, Report, Severity } from "../report/report.ts";
import { printable, printableLines } from "./printable.ts";
import { findingText, shortfalls } from "./words.ts";

type Properties = Readonly<Record<string, string | number>>;

/** The report as GitHub Actions workflow commands, one to a line, which the runner turns into annotations. */
export function workflowCommands(report: Report): string {
  const unchecked = shortfalls(report).map(({ severity, file, line, message }) =>
    command(severity, { file, line, title: "helmproof" }, message),
  );
  return [...report.findings.map(findingCommand), ...unchecked].join("");
}

function findingCommand(finding: Finding): string {
  const { file, line, endLine, column, endColumn, severity, rule } = finding;
  // GitHub takes columns only on one-line ranges.
  const columns: Properties = line === endLine ? { col: column, endColumn } : {};
  const properties = { file, line, endLine, ...columns, title: `helmproof: ${rule}` };
  return command(severity, properties, findingText(finding));
}

function command(severity: Severity, properties: Properties, message: string): string {
  const pairs = Object.entries(properties).map(
    ([key, value]) => `${key}=${printable(String(value)).replace(/[%:,]/g, encodeURIComponent)}`,
  );
  const data = printableLines(message).join("\n").replace(/[%\n]/g, encodeURIComponent);
  return `::${severity === "note" ? "notice" : severity} ${pairs.join(",")}::${data}\n`;
}
