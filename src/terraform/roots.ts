import { posix } from "node:path";
import type { Config } from "../config/config.ts";
import { isWithin, type Workspace } from "../workspace/workspace.ts";
import { Files, foldersAbove, resolvePath } from "./files.ts";
import { findEnvironments } from "./layout/environments.ts";
import { ModuleGraph } from "./layout/module-graph.ts";
import { survey } from "./layout/survey.ts";
import { findUnits, type Unit } from "./layout/units.ts";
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
  const all = new Set([...graph.roots(), ...units.map((unit) => unit.folder)]);
  const unitsOf = (folder: string) => units.filter((unit) => unit.folder === folder);
  const folders = selected([...all].sort(), options.paths, graph, units).filter(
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

/** A module that lies in the paths is checked through its callers there, or if it has none there, through all of them. */
function selected(
  roots: string[],
  paths: readonly string[] | undefined,
  graph: ModuleGraph,
  units: readonly Unit[],
): string[] {
  if (!paths) return roots;
  const places = [
    ...graph.modules.keys(),
    ...units.map(({ environment }) => posix.dirname(environment.terragrunt ?? "")),
  ];
  const wanted = new Set(
    paths.flatMap((given) => {
      const path = graph.workspace.realPath(given) ?? given;
      const inside = places.filter((folder) => isWithin(path, folder));
      return inside.length > 0 ? inside : (foldersAbove(path).find((folder) => places.includes(folder)) ?? []);
    }),
  );
  for (const { folder, environment } of units)
    if (wanted.has(posix.dirname(environment.terragrunt ?? ""))) wanted.add(folder);
  const covered = graph.reachedFrom(roots.filter((root) => wanted.has(root)));
  const isCaller = (root: string) =>
    [...graph.reachedFrom([root])].some((folder) => wanted.has(folder) && !covered.has(folder));
  return roots.filter((root) => wanted.has(root) || isCaller(root));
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
