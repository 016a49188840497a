import { effectOf } from "../../resources/differences.ts";
import type { Simulation } from "../../resources/model.ts";
import { openResource } from "../../resources/registry.ts";
import type { Context, Target } from "../../resources/target.ts";
import { overlay } from "../../workspace/edit.ts";
import { childPath, foldersAbove, type Workspace } from "../../workspace/workspace.ts";

export function liesInChart(files: readonly string[], workspace: Workspace): boolean {
  return files
    .flatMap((path) => foldersAbove(path))
    .some((folder) => workspace.kind(childPath(folder, "Chart.yaml")) === "file");
}

/** A values file that lies in a chart may be a part of it too. Whether these releases then deploy what they did. */
export async function sparesCharts(
  texts: ReadonlyMap<string, string>,
  workspace: Workspace,
  targets: readonly Target[],
  context: Context,
): Promise<boolean> {
  if (!liesInChart([...texts.keys()], workspace)) return true;
  const failuresOf = ({ failures }: Simulation): string => String(failures.map(({ key }) => key));
  for (const target of targets) {
    const before = openResource(target, context);
    const after = openResource({ ...target, charts: overlay(target.charts, texts) }, context);
    if ((await before.localChart?.()) === (await after.localChart?.())) continue;
    const [was, is] = await Promise.all([before.simulate([]), after.simulate([])]);
    if (failuresOf(was) !== failuresOf(is) || (await effectOf(was, is)).length > 0) return false;
  }
  return true;
}
