import { childPath, isWithin, submodulesOf, type Workspace } from "../../workspace/workspace.ts";
import { SourceError, shown } from "../error.ts";
import type { Quota } from "../quota.ts";

/**
 * Every file of a chart, by its path in the chart. Like Helm, it follows links to folders too.
 * A chart with a part out of sight is refused, since what it renders without that part proves nothing.
 */
export async function readFolder(workspace: Workspace, folder: string, quota: Quota): Promise<Map<string, Buffer>> {
  const paths = new Map<string, string>();
  const absent = submodulesOf(workspace).filter((submodule) => workspace.list(submodule).length === 0);
  const visit = (path: string, inner: string, ancestors: readonly string[]): void => {
    const real = workspace.realPath(path) ?? path;
    if (ancestors.includes(real)) throw new SourceError(`the link ${shown(path)} leads back to a folder above it`);
    const [link] = workspace.deadLinks(real);
    if (link) throw new SourceError(`the link ${shown(childPath(path, link))} leads to nothing in the repository`);
    const submodule = absent.find((each) => isWithin(real, each));
    if (submodule) throw new SourceError(`its folder ${shown(submodule)} is a submodule, whose files are not here`);
    for (const { name, kind } of workspace.list(real)) {
      quota.addFile(0);
      if (kind === "file") paths.set(childPath(inner, name), childPath(real, name));
      else if (name !== ".terraform") visit(childPath(real, name), childPath(inner, name), [...ancestors, real]);
    }
  };
  visit(folder, ".", []);

  await workspace.prefetch([...paths.values()]);
  const files = new Map<string, Buffer>();
  for (const [inner, path] of paths) {
    const content = workspace.read(path) ?? Buffer.alloc(0);
    quota.addBytes(content.length);
    files.set(inner, content);
  }
  return files;
}
