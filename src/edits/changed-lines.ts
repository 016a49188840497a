import { diffArrays } from "diff";
import type { Span } from "../workspace/span.ts";

/** Finding the changes takes quadratic time, so beyond this many the whole text counts as changed. */
const MOST_EDITS = 4000;

/** Lines of an old text that give way to lines of a new one. Lines count from 0, and either list may be empty. */
export interface LineChange {
  readonly oldStart: number;
  readonly removed: readonly string[];
  /** The line of the new text that shows it: the first that it adds, or else the nearest that is not blank. */
  readonly span: Span | undefined;
  /** Those that are not blank. */
  readonly added: readonly Span[];
}

export function lineChanges(before: string, after: string, file: string): LineChange[] {
  const [old, now] = [before.split("\n"), after.split("\n")];
  const parts = diffArrays(old, now, { maxEditLength: MOST_EDITS }) ?? [
    { value: old, removed: true, added: false },
    { value: now, removed: false, added: true },
  ];
  const runs: { oldStart: number; start: number; removed: string[]; added: string[] }[] = [];
  const fresh = new Set<number>();
  let [oldStart, start, isOpen] = [0, 0, false];
  for (const { value, added, removed } of parts) {
    if ((added || removed) && !isOpen) runs.push({ oldStart, start, removed: [], added: [] });
    isOpen = added || removed;
    const run = runs.at(-1);
    if (run && isOpen) run[added ? "added" : "removed"] = value;
    if (added) for (const at of value.keys()) fresh.add(start + at);
    if (!added) oldStart += value.length;
    if (!removed) start += value.length;
  }
  const filled = filledLines(after, file);
  return runs.map(({ start, added, ...run }) => {
    const own = filled.filter(({ at }) => start <= at && at < start + added.length);
    const [previous, next] = [filled.findLast(({ at }) => at < start), filled.find(({ at }) => at >= start)];
    const beside = [next, previous].filter((line) => line !== undefined);
    return {
      ...run,
      added: own.map(({ span }) => span),
      span: (beside.find(({ at }) => fresh.has(at)) ?? beside[0])?.span,
    };
  });
}

/** The lines that are not blank, without their indentation. */
export function filledLines(text: string, file: string): { at: number; span: Span }[] {
  let offset = 0;
  return text.split("\n").flatMap((line, at) => {
    const span = { file, start: offset + line.length - line.trimStart().length, end: offset + line.trimEnd().length };
    offset += line.length + 1;
    return span.start < span.end ? { at, span } : [];
  });
}
