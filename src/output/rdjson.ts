import { type Finding, type Fix, overlap } from "../report/report.ts";
import { printableJson } from "./printable.ts";
import { type CheckResult, showableFix, sourceLines, type View } from "./view.ts";
import { findingText, shortfalls } from "./words.ts";

const SEVERITIES = { error: "ERROR", warning: "WARNING", note: "INFO" } as const;

/** reviewdog's diagnostic format, as proto/rdf/reviewdog.proto in its repository defines it. */
export function formatRdjson(result: CheckResult, view: View): string {
  const { findings } = result;
  const diagnostics = [
    ...findings.flatMap((finding) => {
      const fix = showableFix(finding, findings);
      const isFirstWithFix = fix && findings.find((other) => other.fix?.id === fix.id) === finding;
      return isFirstWithFix ? suggestionDiagnostics(finding, fix, view) : [plainDiagnostic(finding, view)];
    }),
    ...shortfalls(result).map(({ severity, file, line, message }) => ({
      severity: SEVERITIES[severity],
      message,
      location: { path: view.display(file), range: { start: { line } } },
    })),
  ];
  return printableJson({ source: { name: "helmproof" }, diagnostics });
}

/** On GitLab a suggestion replaces the lines at its comment, whatever its own range says. So each edit is a comment. */
function suggestionDiagnostics(finding: Finding, { edits }: Fix, view: View): object[] {
  const parts = edits.map(({ file, line, endLine, after }, index) => {
    const range = { start: { line }, end: { line: endLine } };
    const part = edits.length > 1 ? `\nThis is part ${index + 1} of ${edits.length}: commit them together.` : "";
    return {
      ...headOf(finding),
      message: findingText(finding) + part,
      location: { path: view.display(file), range },
      suggestions: [{ range, text: after.join("\n") }],
    };
  });
  // reviewdog drops what lies outside the diff, which must not take the finding with it.
  const coversFault = edits.some((edit) => overlap(edit, finding));
  return coversFault ? parts : [plainDiagnostic(finding, view), ...parts];
}

function plainDiagnostic(finding: Finding, view: View): object {
  const lines = sourceLines(view, finding.file);
  // reviewdog counts columns in UTF-8 bytes.
  const position = (line: number, column: number) => ({
    line,
    column: Buffer.byteLength(lines[line - 1]?.slice(0, column - 1) ?? "") + 1,
  });
  const range = { start: position(finding.line, finding.column), end: position(finding.endLine, finding.endColumn) };
  return { ...headOf(finding), message: findingText(finding), location: { path: view.display(finding.file), range } };
}

function headOf({ severity, rule }: Finding): object {
  return { severity: SEVERITIES[severity], code: { value: rule } };
}
