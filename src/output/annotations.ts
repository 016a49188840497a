import type { Finding, Notice, Report, ResourceResult } from "../report/report.ts";
import { printable, printableLines } from "./printable.ts";
import { findingText } from "./words.ts";

type Properties = Readonly<Record<string, string | number>>;

/** The report as GitHub Actions workflow commands, one to a line, which the runner turns into annotations. */
export function workflowCommands({ findings, notices, resources }: Report): string {
  const unchecked = resources.filter(({ checked }) => checked !== "full");
  return [...findings.map(findingCommand), ...notices.map(noticeCommand), ...unchecked.map(uncheckedCommand)].join("");
}

function findingCommand(finding: Finding): string {
  const { file, line, endLine, column, endColumn, severity, rule } = finding;
  // GitHub takes columns only on one-line ranges.
  const columns: Properties = line === endLine ? { col: column, endColumn } : {};
  const properties = { file, line, endLine, ...columns, title: `helmproof: ${rule}` };
  return command(severity === "note" ? "notice" : severity, properties, findingText(finding));
}

function noticeCommand({ file, line, message }: Notice): string {
  return command("warning", { file, line, title: "helmproof" }, message);
}

function uncheckedCommand({ file, line, address, reason }: ResourceResult): string {
  return command("notice", { file, line, title: "helmproof: not checked in full" }, `${address}: ${reason}`);
}

function command(name: string, properties: Properties, message: string): string {
  const pairs = Object.entries(properties).map(
    ([key, value]) => `${key}=${printable(String(value)).replace(/[%:,]/g, encodeURIComponent)}`,
  );
  const data = printableLines(message).join("\n").replace(/[%\n]/g, encodeURIComponent);
  return `::${name} ${pairs.join(",")}::${data}\n`;
}
