import { statSync } from "node:fs";
import { LimitError } from "../src/limits.ts";
import { folderWorkspace } from "../src/workspace/folder.ts";
import { filesBelow } from "../src/workspace/workspace.ts";
import type { Files } from "../stand-in/git.ts";

const NEVER_COMMITTED = [".terraform", ".terragrunt-cache", "node_modules"];

/** A folder's files, as a commit would hold them. */
export function filesOf(folder: string): Files {
  if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory()) throw new Error(`${folder} is not a folder.`);
  const workspace = folderWorkspace(folder);
  const paths = [...filesBelow(workspace, ".", (name) => !NEVER_COMMITTED.includes(name))];
  if (!paths.some((path) => /\.(tf|tofu)(\.json)?$/.test(path))) throw new Error(`${folder} holds no Terraform.`);
  const read = (path: string): Buffer | null => {
    try {
      return workspace.read(path) ?? null;
    } catch (error) {
      if (error instanceof LimitError) return null;
      throw error;
    }
  };
  return Object.fromEntries(paths.map((path) => [path, path.includes(".tfstate") ? null : read(path)]));
}
