import { posix } from "node:path";
import { HELMIGNORE, type IsIgnored, isLeftOut, readHelmignore } from "../../helm/helmignore.ts";
import { LIMITS, LimitError } from "../../limits.ts";
import { childPath, isWithin, submodulesOf, type Workspace } from "../../workspace/workspace.ts";
import { SourceError, shown } from "../error.ts";
import type { Quota } from "../quota.ts";

export interface ChartFolder {
  /** By their paths in the chart. */
  readonly files: Map<string, Buffer>;
  /** Absent if Helm loads no chart under its .helmignore. `files` is then only what makes helm say why. */
  readonly isIgnored?: IsIgnored;
}

/** The files that Helm loads from a chart's folder. What it ignores is neither read nor counted. */
export async function readFolder(workspace: Workspace, folder: string, quota: Quota): Promise<ChartFolder> {
  const isIgnored = readHelmignore(await readRules(workspace, childPath(folder, HELMIGNORE)));
  if (!isIgnored || isIgnored("Chart.yaml", "file")) {
    const paths = new Map([HELMIGNORE, "Chart.yaml"].map((name) => [name, childPath(folder, name)]));
    return { files: await readAll(workspace, paths, quota) };
  }
  return { files: await readAll(workspace, pathsIn(workspace, folder, isIgnored, quota), quota), isIgnored };
}

async function readRules(workspace: Workspace, path: string): Promise<Buffer | undefined> {
  const kind = workspace.kind(path);
  if (!kind) return undefined;
  if (kind === "folder") throw new SourceError(`its ${HELMIGNORE} is a folder`);
  await workspace.prefetch([path]);
  const rules = workspace.read(path);
  // Every rule is tried on every file.
  if (rules && rules.length > LIMITS.configBytes) {
    throw new LimitError(`its ${HELMIGNORE} is larger than the limit of ${LIMITS.configBytes / 1024} KiB`);
  }
  return rules;
}

/**
 * From each file's path in the chart to its path in the workspace. Like Helm, it follows links to folders too, and
 * follows a link before it asks whether that is ignored.
 * A chart with a part out of sight is refused, since what it renders without that part proves nothing.
 */
function pathsIn(workspace: Workspace, folder: string, isIgnored: IsIgnored, quota: Quota): Map<string, string> {
  const paths = new Map<string, string>();
  const absent = submodulesOf(workspace).filter((submodule) => workspace.list(submodule).length === 0);
  const visit = (path: string, inner: string, ancestors: readonly string[]): void => {
    const real = workspace.realPath(path) ?? path;
    if (ancestors.includes(real)) throw new SourceError(`the link ${shown(path)} leads back to a folder above it`);
    const [link] = workspace.deadLinks(real);
    if (link) throw new SourceError(`the link ${shown(childPath(path, link))} leads to nothing in the repository`);
    const submodule = absent.find(
      (each) => isWithin(real, each) && !isLeftOut(isIgnored, posix.join(inner, posix.relative(real, each)), "folder"),
    );
    if (submodule) throw new SourceError(`its folder ${shown(submodule)} is a submodule, whose files are not here`);
    for (const { name, kind } of workspace.list(real)) {
      if (isIgnored(childPath(inner, name), kind)) continue;
      quota.addFile(0);
      if (kind === "file") paths.set(childPath(inner, name), childPath(real, name));
      else if (name !== ".terraform") visit(childPath(real, name), childPath(inner, name), [...ancestors, real]);
    }
  };
  visit(folder, ".", []);
  return paths;
}

async function readAll(
  workspace: Workspace,
  paths: ReadonlyMap<string, string>,
  quota: Quota,
): Promise<Map<string, Buffer>> {
  await workspace.prefetch([...paths.values()]);
  const files = new Map<string, Buffer>();
  for (const [inner, path] of paths) {
    const content = workspace.read(path) ?? Buffer.alloc(0);
    quota.addBytes(content.length);
    files.set(inner, content);
  }
  return files;
}
