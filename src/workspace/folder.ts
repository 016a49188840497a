import { type Dirent, lstatSync, readdirSync, readFileSync, readlinkSync } from "node:fs";
import { join } from "node:path";
import { type NodeKind, type Tree, TreeWorkspace } from "./tree.ts";
import type { Workspace } from "./workspace.ts";

export function folderWorkspace(root: string): Workspace {
  return new TreeWorkspace(folderTree(root));
}

/** A folder on disk. `.git` is left out, since it can hold credentials that `file()` must not reach. */
function folderTree(root: string): Tree {
  return {
    children: (folder) =>
      new Map(
        readdirSync(join(root, folder), { withFileTypes: true }).flatMap((entry) => {
          const kind = kindOf(entry);
          return kind && entry.name !== ".git" ? [[entry.name, kind]] : [];
        }),
      ),
    size: (path) => lstatSync(join(root, path)).size,
    content: (path) => {
      const file = join(root, path);
      return lstatSync(file).isSymbolicLink() ? readlinkSync(file, "buffer") : readFileSync(file);
    },
  };
}

function kindOf(entry: Dirent): NodeKind | undefined {
  if (entry.isSymbolicLink()) return "link";
  if (entry.isDirectory()) return "folder";
  return entry.isFile() ? "file" : undefined;
}
