import type { Config } from "../config/config.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { Files, resolvePath } from "./files.ts";
import { findEnvironments } from "./layout/environments.ts";
import { ModuleGraph } from "./layout/module-graph.ts";
import { selectRoots } from "./layout/selection.ts";
import { survey } from "./layout/survey.ts";
import { findUnits } from "./layout/units.ts";
import { automaticVarFiles, VarFiles } from "./layout/var-files.ts";
import type { Environment, Root } from "./model.ts";

export interface RootOptions {
  /** Only the roots that these folders or files are a part of, or are called from. */
  readonly paths?: readonly string[];
  readonly config: Config;
  /** Either replaces the environments that would be found. */
  readonly varFiles?: readonly string[];
  readonly variables?: Readonly<Record<string, string>>;
}

/** The root modules that may hold a resource to check, each with its environments. */
export async function findRoots(workspace: Workspace, options: RootOptions): Promise<Root[]> {
  const found = survey(workspace);
  await workspace.prefetch([...[...found.modules.values()].flat(), ...found.terragruntFiles]);
  const graph = new ModuleGraph(workspace, found.modules);
  const units = findUnits(new Files(workspace), found.terragruntFiles);
  const varFiles = new VarFiles(new Files(workspace), found);
  const selection = selectRoots(graph, units, options.paths);
  const unitsOf = (folder: string) => selection.units.filter((unit) => unit.folder === folder);
  const folders = selection.folders.filter(
    (folder) => graph.mayReachResources(folder) || unitsOf(folder).some((unit) => unit.isRemote),
  );
  await workspace.prefetch([...new Set(folders.flatMap((folder) => varFiles.candidates(folder)))]);
  const roots: Root[] = [];
  for (const folder of folders) {
    const environments =
      (await requestedEnvironments(workspace, folder, options)) ??
      nonEmpty(unitsOf(folder).map((unit) => unit.environment)) ??
      findEnvironments(new Files(workspace), folder, varFiles, graph.outline(folder).usesWorkspace);
    roots.push({ folder, environments });
  }
  return roots;
}

/** Those that the command line or the settings give. */
async function requestedEnvironments(
  workspace: Workspace,
  folder: string,
  { config, varFiles = [], variables = {} }: RootOptions,
): Promise<Environment[] | undefined> {
  const automatic = automaticVarFiles(folder, workspace.list(folder));
  if (varFiles.length > 0 || Object.keys(variables).length > 0) {
    return [{ name: "", varFiles: [...automatic, ...varFiles], variables }];
  }
  if (config.environments.length === 0) return undefined;
  const { default: picomatch } = await import("picomatch");
  const settings = config.environments.filter(({ roots }) =>
    roots.some(
      (glob) => glob === "**" || resolvePath(".", glob) === folder || picomatch.isMatch(folder, glob, { dot: true }),
    ),
  );
  return nonEmpty(
    settings.map((setting) => ({
      name: setting.name,
      varFiles: [...automatic, ...setting.varFiles.map((path) => resolvePath(folder, path))],
      workspace: setting.workspace,
    })),
  );
}

function nonEmpty<Item>(items: Item[]): Item[] | undefined {
  return items.length > 0 ? items : undefined;
}
