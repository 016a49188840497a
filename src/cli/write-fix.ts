import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Fix, LineEdit } from "../report/report.ts";

// Files are handled as one character to a byte, so that lines which are not UTF-8 stay as they are.
const BYTES = "latin1";
const BOM = asBytes("\uFEFF");

/** Writes the fixes whose lines are still as the analysis read them, each whole or not at all, and returns those. */
export function writeFixes(root: string, fixes: readonly Fix[]): Fix[] {
  const files = new Set(fixes.flatMap(({ edits }) => edits.map(({ file }) => file)));
  const contents = new Map([...files].map((file) => [file, readFileSync(join(root, file), BYTES)]));
  const current = fixes.filter(({ edits }) => edits.every((edit) => stillFits(contents.get(edit.file) ?? "", edit)));
  for (const [file, content] of contents) {
    const edits = current.flatMap((fix) => fix.edits).filter((edit) => edit.file === file);
    if (edits.length > 0) writeFileSync(join(root, file), withEdits(content, edits), BYTES);
  }
  return current;
}

function stillFits(content: string, { line, endLine, before }: LineEdit): boolean {
  const lines = withoutBom(content).split(/\r?\n/);
  return lines.slice(line - 1, endLine).join("\n") === asBytes(before.join("\n"));
}

function withEdits(content: string, edits: readonly LineEdit[]): string {
  const lines = withoutBom(content).split(/(?<=\n)/);
  for (const { line, endLine, after } of edits.toSorted((a, b) => b.line - a.line)) {
    const ending = endingOf(lines[line - 1]) ?? endingOf(lines[0]) ?? "\n";
    lines.splice(line - 1, endLine - line + 1, ...after.map((text) => asBytes(text) + ending));
  }
  const edited = (content.startsWith(BOM) ? BOM : "") + lines.join("");
  return content.endsWith("\n") ? edited : edited.replace(/\r?\n$/, "");
}

function endingOf(line = ""): string | undefined {
  return /\r?\n$/.exec(line)?.[0];
}

function withoutBom(content: string): string {
  return content.startsWith(BOM) ? content.slice(BOM.length) : content;
}

function asBytes(text: string): string {
  return Buffer.from(text).toString(BYTES);
}
