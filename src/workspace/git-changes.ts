import { cpSync, existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { askGit, fieldsOf, git } from "./git-command.ts";

export interface ChangedPath {
  readonly path: string;
  readonly previousPath?: string;
}

/** The commit at which HEAD parted from the revision. */
export function mergeBase(root: string, revision: string): string {
  const commit = askGit(root, ["rev-parse", "--verify", "--quiet", "--end-of-options", `${revision}^{commit}`]);
  if (!commit || !/^[0-9a-f]+$/.test(commit))
    throw new Error(`git has no commit named "${revision}" in this repository.`);
  const base = askGit(root, ["merge-base", commit, "HEAD"]);
  if (base) return base;
  throw new Error(
    `"${revision}" and HEAD share no history here; if the clone is shallow, run \`git fetch --unshallow\`.`,
  );
}

/** How the working tree differs from a commit. Untracked files count, and ignored ones do not. */
export function changesSince(root: string, commit: string): ChangedPath[] {
  const scratch = mkdtempSync(join(tmpdir(), "helmproof-index-"));
  try {
    const settings = { ...filtersOff(root), "core.splitIndex": "false", "diff.autoRefreshIndex": "true" };
    const options = { settings, env: { GIT_INDEX_FILE: copyIndex(root, scratch) } };
    // git sees a rename only between files of the index. It reads these from the disk, so any object id will do.
    const input = untrackedFiles(root)
      .map((path) => `100644 ${commit}\t${path}\0`)
      .join("");
    git(root, ["update-index", "-z", "--index-info"], { ...options, input });
    const flags = ["--name-status", "-z", "--find-renames", "--no-ext-diff", "--no-textconv", "--ignore-submodules"];
    return [...parseNameStatus(fieldsOf(git(root, ["diff", ...flags, commit, "--"], options)))];
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

function copyIndex(root: string, folder: string): string {
  const index = resolve(root, git(root, ["rev-parse", "--git-path", "index"]).toString().trim());
  const copy = join(folder, "index");
  // By the index's own time, git knows which files may have changed within the same clock tick.
  if (existsSync(index)) cpSync(index, copy, { preserveTimestamps: true });
  return copy;
}

function untrackedFiles(root: string): string[] {
  const isNestedRepository = (path: string): boolean => path.endsWith("/");
  return fieldsOf(git(root, ["ls-files", "-z", "--others", "--exclude-standard"])).filter(
    (path) => !isNestedRepository(path),
  );
}

/** git has no switch for its filters, so each is emptied by name. */
function filtersOff(root: string): Record<string, string> {
  const keys = askGit(root, ["config", "-z", "--name-only", "--get-regexp", "^filter\\."]) ?? "";
  return Object.fromEntries(fieldsOf(keys).map((key) => [key, ""]));
}

function* parseNameStatus(fields: string[]): Generator<ChangedPath> {
  for (let at = 0; at < fields.length; ) {
    const [status = "", first = "", second = ""] = fields.slice(at, at + 3);
    const isRename = status.startsWith("R");
    yield isRename ? { path: second, previousPath: first } : { path: first };
    at += isRename ? 3 : 2;
  }
}
