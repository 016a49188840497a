import type { Fix, LineEdit } from "../report/report.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { type Refusal, replaceFiles } from "./replace-files.ts";

// Files are handled as one character to a byte, so that lines which are not UTF-8 stay as they are.
const BYTES = "latin1";
const BOM = asBytes("\uFEFF");

export interface Writes {
  readonly written: readonly Fix[];
  readonly refusals: readonly Refusal[];
}

/** Writes each fix whole or not at all. `analysed` holds the files below `root` as the analysis read them. */
export function writeFixes(root: string, analysed: Workspace, fixes: readonly Fix[]): Writes {
  const original = (file: string): string => analysed.read(file)?.toString(BYTES) ?? "";
  // Line numbers are those of the original, so each content is made from it anew.
  const contentWith = (some: readonly Fix[], file: string): Buffer => {
    const edits = some.flatMap((fix) => fix.edits.filter((edit) => edit.file === file));
    return Buffer.from(withEdits(original(file), edits), BYTES);
  };
  const written: Fix[] = [];
  const refusals: Refusal[] = [];
  for (const fix of fixes) {
    const misfit = fix.edits.find((edit) => !fits(original(edit.file), edit));
    const refusal = misfit
      ? { file: misfit.file, reason: "the lines to change are not UTF-8", torn: [] }
      : replaceFiles(
          root,
          filesOf([fix]).map((file) => ({
            file,
            before: contentWith(written, file),
            after: contentWith([...written, fix], file),
          })),
        );
    if (refusal) refusals.push(refusal);
    else written.push(fix);
  }
  return { written, refusals };
}

export function filesOf(fixes: readonly Fix[]): string[] {
  return [...new Set(fixes.flatMap(({ edits }) => edits.map(({ file }) => file)))];
}

/** An edit is text, so it cannot give back the bytes of a line that did not decode. */
function fits(content: string, { line, endLine, before }: LineEdit): boolean {
  const lines = withoutBom(content).split(/\r?\n/);
  return lines.slice(line - 1, endLine).join("\n") === asBytes(before.join("\n"));
}

function withEdits(content: string, edits: readonly LineEdit[]): string {
  const lines = withoutBom(content).split(/(?<=\n)/);
  for (const { line, endLine, after } of edits.toSorted((a, b) => b.line - a.line)) {
    const endingAt = (index: number): string =>
      endingOf(lines[Math.min(line + index, endLine) - 1]) ?? endingOf(lines[0]) ?? "\n";
    lines.splice(line - 1, endLine - line + 1, ...after.map((text, index) => asBytes(text) + endingAt(index)));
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
