import { posix } from "node:path";
import { hasMarker } from "../../value/unknown.ts";
import { foldersAbove } from "../../workspace/workspace.ts";
import { absolutePath, type Files, relativePath, resolvePath } from "../files.ts";

/** The folders that Terragrunt's path functions speak of. */
export interface TerragruntFolders {
  /** Where Terragrunt was started. */
  readonly original: string;
  /** The unit that the file is evaluated for. A file that `read_terragrunt_config` reads is its own unit. */
  readonly unit: string;
  /** Where the included file lies. */
  readonly parent: string;
}

export const PATH_FUNCTIONS = new Map<string, (folders: TerragruntFolders) => string>([
  ["get_terragrunt_dir", ({ unit }) => absolutePath(unit)],
  ["get_original_terragrunt_dir", ({ original }) => absolutePath(original)],
  ["get_parent_terragrunt_dir", ({ parent }) => absolutePath(parent)],
  ["get_repo_root", () => absolutePath(".")],
  ["get_path_to_repo_root", ({ unit }) => relativePath(unit, ".")],
  ["get_path_from_repo_root", ({ unit }) => unit],
  ["path_relative_to_include", ({ parent, unit }) => relativePath(parent, unit)],
  ["path_relative_from_include", ({ parent, unit }) => relativePath(unit, parent)],
]);

export function findInParentFolders(files: Files, unit: string, name: string): string | undefined {
  const path = foldersAbove(unit)
    .map((folder) => posix.join(folder, name))
    .find((candidate) => files.find(candidate));
  return path && absolutePath(path);
}

/** Where a `terraform.source` leads: a folder of the repository, or a module to fetch, which may hold markers. */
export function terragruntSource(
  source: string,
  unit: string,
): { readonly folder: string } | { readonly source: string; readonly version?: string } {
  if (hasMarker(source)) return { source };
  if (/^(\.\.?(\/|$)|\/)/.test(source)) return { folder: resolvePath(unit, source) };
  const [, address, version] = /^tfr:\/\/\/?([^?]+)(?:\?version=(.*))?$/.exec(source) ?? [];
  return address ? { source: address, version } : { source };
}
