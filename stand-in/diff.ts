import { diffArrays, type StructuredPatchHunk, structuredPatch } from "diff";
import type { Commit, Entry, Git } from "./git.ts";

/** GitHub sends no patch for a file with a larger diff. The real figure is not documented. */
const MOST_PATCH_LINES = 3000;
const MOST_RENAME_CANDIDATES = 100;

export interface FileDiff {
  readonly path: string;
  readonly previousPath?: string;
  readonly status: "added" | "removed" | "modified" | "renamed";
  readonly sha: string;
  /** Empty for a binary file, a very large diff and a plain rename. */
  readonly hunks: readonly StructuredPatchHunk[];
}

export function diffCommits(git: Git, base: Commit, head: Commit): FileDiff[] {
  const removed = new Map([...base.files].filter(([path]) => !head.files.has(path)));
  const changed = [...head.files].flatMap(([path, entry]): FileDiff[] => {
    const before = base.files.get(path);
    if (before?.sha === entry.sha && before.mode === entry.mode) return [];
    if (before) return [{ path, status: "modified", sha: entry.sha, hunks: hunksOf(git, before, entry) }];
    const candidates = [...removed].slice(0, MOST_RENAME_CANDIDATES);
    const [previousPath, source] = candidates.find(([, old]) => isSimilar(git, old, entry)) ?? [];
    const hunks = hunksOf(git, source, entry);
    if (previousPath === undefined) return [{ path, status: "added", sha: entry.sha, hunks }];
    removed.delete(previousPath);
    return [{ path, previousPath, status: "renamed", sha: entry.sha, hunks }];
  });
  const deletions = [...removed].map(
    ([path, entry]): FileDiff => ({ path, status: "removed", sha: entry.sha, hunks: hunksOf(git, entry, undefined) }),
  );
  return [...changed, ...deletions].sort((a, b) => (a.path < b.path ? -1 : 1));
}

export function patchText({ hunks }: FileDiff): string | undefined {
  const range = (start: number, count: number): string => `${count === 0 ? start - 1 : start},${count}`;
  const texts = hunks.map(({ oldStart, oldLines, newStart, newLines, lines }) =>
    [`@@ -${range(oldStart, oldLines)} +${range(newStart, newLines)} @@`, ...lines].join("\n"),
  );
  return texts.join("\n") || undefined;
}

/** The diff's rows from one line of the new file to another, or undefined unless one hunk holds both. */
export function rowsBetween({ hunks }: FileDiff, first: number, last: number): string[] | undefined {
  const hunk = hunks.find(({ newStart, newLines }) => newStart <= first && last < newStart + newLines);
  if (!hunk) return undefined;
  const positions = hunk.lines.flatMap((row, index) => (/^[+ ]/.test(row) ? index : []));
  return hunk.lines.slice(positions[first - hunk.newStart], (positions[last - hunk.newStart] ?? 0) + 1);
}

/** How far a range of lines has moved between two texts, or undefined if any of them has changed. */
export function shiftOf(before: string, after: string, first: number, last: number): number | undefined {
  let [oldLine, newLine] = [1, 1];
  for (const { added, removed, count } of diffArrays(before.split("\n"), after.split("\n"))) {
    if (!added && !removed && oldLine <= first && last < oldLine + count) return newLine - oldLine;
    if (!added) oldLine += count;
    if (!removed) newLine += count;
  }
  return undefined;
}

function hunksOf(git: Git, before: Entry | undefined, after: Entry | undefined): StructuredPatchHunk[] {
  const [old = "", now = ""] = [before, after].map((entry) => entry && git.bytes(entry).toString());
  if (old.includes("\0") || now.includes("\0")) return [];
  return structuredPatch("", "", old, now, "", "", { context: 3, maxEditLength: MOST_PATCH_LINES })?.hunks ?? [];
}

function isSimilar(git: Git, a: Entry, b: Entry): boolean {
  const old = new Set(git.bytes(a).toString().split("\n"));
  const lines = git.bytes(b).toString().split("\n").filter(Boolean);
  return a.sha === b.sha || lines.filter((line) => old.has(line)).length * 2 > Math.max(lines.length, old.size);
}
