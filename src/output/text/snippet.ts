import type { Finding } from "../../report/report.ts";
import { printable } from "../printable.ts";
import { sourceLines, type View } from "../view.ts";

const MOST_LINES = 6;
const MOST_AROUND = 80;

/** The faulty lines, with the fault marked. Their neighbours are left out, since one could hold a secret. */
export function snippet(finding: Finding, view: View, paint: (text: string) => string): string[] {
  const { line, endLine, column, endColumn } = finding;
  const lines = sourceLines(view, finding.file).slice(line - 1, endLine);
  const gutter = (label: string): string => view.colors.dim(`${label.padStart(String(endLine).length)} |`);
  const rows = lines.slice(0, MOST_LINES).flatMap((text, index) => {
    const start = index === 0 ? column - 1 : text.length - text.trimStart().length;
    const end = line + index === endLine ? endColumn - 1 : text.length;
    const { source, marks } = marked(text, start, end);
    return [`${gutter(String(line + index))} ${source}`, `${gutter("")} ${paint(marks)}`];
  });
  return lines.length > MOST_LINES ? [...rows, `${gutter("")} ...`] : rows;
}

function marked(text: string, start: number, end: number): { source: string; marks: string } {
  const before = printable(start > MOST_AROUND ? `...${text.slice(start - MOST_AROUND, start)}` : text.slice(0, start));
  const fault = clipped(text.slice(start, end));
  // Tabs are repeated in the marks' line, so that it lines up at any tab width.
  const indent = before.replace(/\p{M}/gu, "").replace(/[^\t]/gu, " ");
  return { source: before + fault + clipped(text.slice(end)), marks: indent + "^".repeat([...fault].length || 1) };
}

function clipped(text: string): string {
  return printable(text.length > MOST_AROUND ? `${text.slice(0, MOST_AROUND)}...` : text);
}
