import type { Lines } from "../../report/report.ts";

/** One row of GitHub's lists of changed files. `patch` is missing for binary files and very large diffs. */
export interface DiffEntry {
  readonly filename: string;
  readonly previous_filename?: string;
  readonly patch?: string;
}

/** A line of the new file that the diff shows. */
interface Row {
  readonly text: string;
  readonly isAdded: boolean;
  /** Deleted rows lie just above it. */
  readonly followsDeletion: boolean;
}

interface FileDiff {
  readonly hunks: Lines[];
  readonly rows: Map<number, Row>;
  /** The added lines, and for a plain deletion the line beside it. */
  readonly changed: number[];
}

/** The new side of a pull request's diff: where GitHub takes a comment, and where a suggestion. */
export class Diff {
  readonly #files = new Map<string, FileDiff>();

  constructor(entries: readonly DiffEntry[]) {
    for (const { filename, patch } of entries) if (patch) this.#files.set(filename, readPatch(filename, patch));
  }

  get files(): string[] {
    return [...this.#files.keys()];
  }

  hunks(file: string): readonly Lines[] {
    return this.#files.get(file)?.hunks ?? [];
  }

  changedLines(file: string): readonly number[] {
    return this.#files.get(file)?.changed ?? [];
  }

  row(file: string, line: number): Row | undefined {
    return this.#files.get(file)?.rows.get(line);
  }

  /** Whether one hunk holds all of the lines. */
  shows({ file, line, endLine }: Lines): boolean {
    return this.hunks(file).some((hunk) => hunk.line <= line && endLine <= hunk.endLine);
  }

  /** GitHub cannot commit a suggestion that has a deleted row inside it. */
  takesSuggestion(lines: Lines): boolean {
    const inner = lineNumbers(lines).slice(1);
    return this.shows(lines) && !inner.some((line) => this.row(lines.file, line)?.followsDeletion);
  }
}

export function lineNumbers({ line, endLine }: Lines): number[] {
  return Array.from({ length: endLine - line + 1 }, (_, index) => line + index);
}

function readPatch(file: string, patch: string): FileDiff {
  const diff: FileDiff = { hunks: [], rows: new Map(), changed: [] };
  for (const hunk of patch.split(/\n(?=@@ )/)) {
    const [header = "", ...rows] = hunk.split("\n");
    const first = Number(/^@@ -\S+ \+(\d+)/.exec(header)?.[1]);
    let line = first;
    let followsDeletion = false;
    for (const row of rows) {
      if (row.startsWith("-")) followsDeletion = true;
      if (!/^[+ ]/.test(row)) continue;
      const isAdded = row.startsWith("+");
      diff.rows.set(line, { text: row.slice(1).replace(/^\uFEFF|\r$/g, ""), isAdded, followsDeletion });
      if (isAdded || followsDeletion) diff.changed.push(line);
      followsDeletion = false;
      line++;
    }
    if (!(line > first)) continue;
    if (followsDeletion && diff.changed.at(-1) !== line - 1) diff.changed.push(line - 1);
    diff.hunks.push({ file, line: first, endLine: line - 1 });
  }
  return diff;
}
