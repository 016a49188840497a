import type { Fix, LineEdit } from "../report/report.ts";
import { readText, type Workspace } from "../workspace/workspace.ts";
import { type Refusal, replaceFiles } from "./replace-files.ts";

const BOM = "\uFEFF";

export interface Writes {
  readonly written: readonly Fix[];
  readonly refusals: readonly Refusal[];
}

/** Writes each fix whole or not at all. `analysed` holds the files below `root` as the analysis read them. */
export function writeFixes(root: string, analysed: Workspace, fixes: readonly Fix[]): Writes {
  const original = (file: string): string => readText(analysed, file) ?? "";
  // Line numbers are those of the original, so each content is made from it anew.
  const contentWith = (some: readonly Fix[], file: string): Buffer => {
    const edits = some.flatMap((fix) => fix.edits.filter((edit) => edit.file === file));
    return Buffer.from(withEdits(original(file), edits));
  };
  const written: Fix[] = [];
  const refusals: Refusal[] = [];
  for (const fix of fixes) {
    const refusal = replaceFiles(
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

function withEdits(content: string, edits: readonly LineEdit[]): string {
  const lines = withoutBom(content).split(/(?<=\n)/);
  for (const { line, endLine, after } of edits.toSorted((a, b) => b.line - a.line)) {
    const endingAt = (index: number): string =>
      endingOf(lines[Math.min(line + index, endLine) - 1]) ?? endingOf(lines[0]) ?? "\n";
    lines.splice(line - 1, endLine - line + 1, ...after.map((text, index) => text + endingAt(index)));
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
