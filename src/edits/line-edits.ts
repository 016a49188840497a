import { diffArrays } from "diff";
import { formatHcl } from "../hcl/format.ts";
import type { LineEdit } from "../report/report.ts";
import { type Edit, editedFiles } from "../workspace/edit.ts";
import { isHclFile, type SourceFiles } from "./source-files.ts";

/** The new text of each edited file: in its own line endings, and as `terraform fmt` prints it if it was so before. */
export function editedTexts(files: SourceFiles, edits: readonly Edit[]): Map<string, string> {
  const inOwnEndings = edits.map(({ span, text }) => {
    const ending = /\r?\n/.exec(files.text(span.file))?.[0] ?? "\n";
    return { span, text: text.replace(/\r?\n/g, ending) };
  });
  const texts = editedFiles(files.workspace, inOwnEndings);
  for (const [file, text] of texts) {
    if (isHclFile(file) && formatHcl(files.text(file)) === files.text(file)) texts.set(file, formatHcl(text));
  }
  return texts;
}

/** The fewest whole lines that turn the files into these texts. */
export function lineEdits(files: SourceFiles, texts: ReadonlyMap<string, string>): LineEdit[] {
  return [...texts].flatMap(([file, text]) => {
    const old = splitLines(files.text(file));
    return hunks(old, splitLines(text)).map(({ start, end, after }) => ({
      file,
      line: start + 1,
      endLine: end,
      before: old.slice(start, end),
      after,
    }));
  });
}

interface Hunk {
  start: number;
  end: number;
  after: string[];
}

function hunks(old: string[], next: string[]): Hunk[] {
  const found: Hunk[] = [];
  let at = 0;
  for (const { added, removed, value } of diffArrays(old, next)) {
    if ((added || removed) && found.at(-1)?.end !== at) found.push({ start: at, end: at, after: [] });
    const hunk = found.at(-1);
    if (added) hunk?.after.push(...value);
    else at += value.length;
    if (removed && hunk) hunk.end = at;
  }
  return found.map((hunk) => (hunk.start < hunk.end ? hunk : withNeighbour(hunk, old)));
}

function withNeighbour({ start, after }: Hunk, old: readonly string[]): Hunk {
  if (start === 0) return { start, end: 1, after: [...after, old[0] ?? ""] };
  return { start: start - 1, end: start, after: [old[start - 1] ?? "", ...after] };
}

function splitLines(text: string): string[] {
  return text
    .replace(/^\uFEFF/, "")
    .replace(/\r?\n$/, "")
    .split(/\r?\n/);
}
