import { posix } from "node:path";
import type { SourceFiles } from "../../edits/source-files.ts";
import { parseFile } from "../../hcl/parse.ts";
import type { Block, Body } from "../../hcl/syntax.ts";
import { unlessPastLimit } from "../../limits.ts";
import { Memo, oncePer } from "../../memo.ts";
import type { ResourceInstance } from "../../terraform/model.ts";
import { sourceFiles } from "../../terraform/modules/source-files.ts";

/** Where an instance stands in its root module. */
export type Standing = Pick<ResourceInstance, "address" | "block" | "calls" | "enabled" | "keys">;

const byFolder = oncePer((_: SourceFiles) => new Memo<readonly Block[]>());

export function blocksAt(files: SourceFiles, folder: string): readonly Block[] {
  return byFolder(files).get(folder, () =>
    sourceFiles(folder, files.workspace.list(folder)).flatMap((file) => bodyOf(files, file)?.blocks ?? []),
  );
}

/** A file that cannot be read has its notice from the evaluation. */
export function bodyOf(files: SourceFiles, file: string): Body | undefined {
  return unlessPastLimit(() => parseFile(file, files.text(file)).node);
}

/** The module calls that lead to it, and then its own block. */
export function chainOf({ calls, block }: Pick<Standing, "calls" | "block">): Block[] {
  return [...calls, block];
}

export function folderOf({ span }: Block): string {
  return posix.dirname(span.file);
}
