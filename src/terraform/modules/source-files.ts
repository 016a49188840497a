import { isCodeFile } from "../../hcl/file-names.ts";
import { childPath, type FolderEntry } from "../../workspace/workspace.ts";

/** The files that make up a folder's module. As in OpenTofu, `x.tofu` takes the place of `x.tf`. */
export function sourceFiles(folder: string, entries: readonly FolderEntry[]): string[] {
  const names = new Set(
    entries
      .filter(({ kind, name }) => kind === "file" && !name.startsWith(".") && isCodeFile(name))
      .map(({ name }) => name),
  );
  const isReplaced = (name: string) =>
    /\.tf(\.json)?$/.test(name) && names.has(name.replace(/\.tf(\.json)?$/, ".tofu$1"));
  return [...names].filter((name) => !isReplaced(name)).map((name) => childPath(folder, name));
}

export function isOverrideFile(path: string): boolean {
  return /(^|[/_])override\.(tf|tofu)(\.json)?$/.test(path);
}

export function isLocalSource(source: string): boolean {
  return /^\.\.?[/\\]/.test(source) || source === "." || source === "..";
}

/** For `.terraform/modules/NAME/sub`, which is where `terraform init` puts the package of the module called NAME. */
export function installedModule(path: string): { readonly name: string; readonly folder: string } | undefined {
  const [, name, folder = "."] = /(?:^|\/)\.terraform\/modules\/([^/]+)(?:\/(.*))?$/.exec(path) ?? [];
  return name === undefined ? undefined : { name, folder };
}
