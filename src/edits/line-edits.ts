import { diffArrays } from "diff";
import { isHclFile } from "../hcl/file-names.ts";
import { formatHcl } from "../hcl/format/format.ts";
import { Memo, oncePer } from "../memo.ts";
import type { LineEdit } from "../report/report.ts";
import { type Edit, editedFiles } from "../workspace/edit.ts";
import type { Span } from "../workspace/span.ts";
import type { SourceFiles } from "./source-files.ts";

/** The new text of each edited file: in its own line endings, and as `terraform fmt` prints it if it was so before. */
export function editedTexts(files: SourceFiles, edits: readonly Edit[]): Map<string, string> {
  const inOwnEndings = edits.map(({ span, text }) => {
    const ending = /\r?\n/.exec(files.text(span.file))?.[0] ?? "\n";
    return { span, text: text.replace(/\r?\n/g, ending) };
  });
  const texts = editedFiles(files.workspace, inOwnEndings);
  for (const [file, text] of texts) {
    if (!isHclFile(file) || !isFormatted(files)(file)) continue;
    // Blocks are laid out apart from each other, so the cost does not grow with the rest of the file.
    const { start, end } = blocksAround(
      files,
      edits.flatMap(({ span }) => (span.file === file ? span : [])),
    );
    const tail = text.length - (files.text(file).length - end);
    texts.set(file, text.slice(0, start) + formatHcl(text.slice(start, tail)) + text.slice(tail));
  }
  return texts;
}

const isFormatted = oncePer((files: SourceFiles) => {
  const answers = new Memo<boolean>();
  return (file: string): boolean => answers.get(file, () => formatHcl(files.text(file)) === files.text(file));
});

/** From the first top-level block that the spans lie in to the last, or the whole file if one lies in none. */
function blocksAround(files: SourceFiles, spans: readonly Span[]): { start: number; end: number } {
  const ranges = spans.map((span) => {
    const outermost = files.around(span).at(-1);
    return outermost?.kind === "block" ? files.lines(outermost.span) : { start: 0, end: files.text(span.file).length };
  });
  return { start: Math.min(...ranges.map(({ start }) => start)), end: Math.max(...ranges.map(({ end }) => end)) };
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
  const whole = found.map((hunk) => (hunk.start < hunk.end ? hunk : withNeighbour(hunk, old)));
  const [first, second, ...rest] = whole;
  // Insertions above and below the first line both repeat it, and edits must not overlap.
  if (!first || second?.start !== first.start) return whole;
  return [{ ...first, after: [...first.after, ...second.after.slice(1)] }, ...rest];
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
