import { posix } from "node:path";
import { missingDependencies } from "../../sources/charts/dependencies.ts";
import { isSourceFailure } from "../../sources/error.ts";
import { childPath, type Workspace } from "../../workspace/workspace.ts";

const METADATA = ["Chart.yaml", "requirements.yaml"];
const LOCAL = "file://";

/** Every path that a chart at this place is made from, through links and `file://` dependencies. Nothing is fetched. */
export async function chartPaths(workspace: Workspace, place: string): Promise<Set<string>> {
  const paths = new Set([place]);
  const charts = new Set([place]);
  for (const path of paths) {
    const real = workspace.realPath(path);
    if (real === undefined) continue;
    for (const { name } of workspace.list(real)) if (name !== ".terraform") paths.add(childPath(real, name));
    for (const dependency of charts.has(path) ? await localDependencies(workspace, real) : []) {
      paths.add(dependency);
      charts.add(dependency);
    }
  }
  return paths;
}

async function localDependencies(workspace: Workspace, chart: string): Promise<string[]> {
  try {
    const files = METADATA.flatMap((name) => {
      const content = workspace.read(childPath(chart, name));
      return content ? [[name, content] as const] : [];
    });
    const declared = await missingDependencies(new Map(files));
    return declared.flatMap(({ repository }) =>
      repository.startsWith(LOCAL) ? posix.join(chart, repository.slice(LOCAL.length), ".") : [],
    );
  } catch (error) {
    // Such a chart is refused whatever its dependencies hold.
    if (isSourceFailure(error)) return [];
    throw error;
  }
}
