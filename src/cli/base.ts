import { structuredPatch } from "diff";
import type { Base, FileChange } from "../analysis/request.ts";
import { unlessPastLimit } from "../limits.ts";
import { gitWorkspace } from "../workspace/git.ts";
import { type ChangedPath, changesSince, mergeBase } from "../workspace/git-changes.ts";
import { fieldsOf, git } from "../workspace/git-command.ts";
import { readText, submodulesOf, type Workspace } from "../workspace/workspace.ts";
import type { Checkout } from "./checkout.ts";

/** What `--base` compares the working tree with: the same commit that a pull request would be compared with. */
export function baseAt(checkout: Checkout, revision: string, head: Workspace): Base {
  if (!checkout.isRepository) {
    throw new Error(`Comparing with "${revision}" needs a git repository, and ${checkout.root} is not in one.`);
  }
  const commit = mergeBase(checkout.root, revision);
  const changes = changesSince(checkout.root, commit);
  const workspace = checkout.withVarFiles(gitWorkspace(checkout.root, commit, changes));
  const submodules = movedSubmodules(checkout.root, commit, [workspace, head].flatMap(submodulesOf));
  return { workspace, changes: changes.map((change) => withHunks(change, workspace, head)), submodules };
}

/** By the index, as a commit would record them: a checkout's submodules are often just out of date. */
function movedSubmodules(root: string, commit: string, folders: readonly string[]): string[] {
  if (folders.length === 0) return [];
  const flags = ["--cached", "--name-only", "-z", "--ignore-submodules=none"];
  return fieldsOf(git(root, ["diff-index", ...flags, commit, "--"])).filter((path) => folders.includes(path));
}

/** Few of the changed files ever get a fix, so hunks are worked out on first use. */
function withHunks(change: ChangedPath, base: Workspace, head: Workspace): FileChange {
  let hunks: FileChange["hunks"];
  return {
    ...change,
    get hunks() {
      hunks ??= hunksOf(change, base, head);
      return hunks;
    },
  };
}

function hunksOf({ path, previousPath = path }: ChangedPath, base: Workspace, head: Workspace): FileChange["hunks"] {
  return unlessPastLimit(() => {
    const [before, after] = [readText(base, previousPath) ?? "", readText(head, path) ?? ""];
    const patch = structuredPatch("", "", before, after, "", "", {
      context: 3,
      stripTrailingCr: true,
      maxEditLength: 2000,
    });
    return patch?.hunks
      .filter(({ newLines }) => newLines > 0)
      .map(({ newStart, newLines }) => ({ line: newStart, endLine: newStart + newLines - 1 }));
  });
}
