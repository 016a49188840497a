import type { Config } from "../config/config.ts";
import { foldersAbove, isWithin, listWithDeadLinks, type Workspace } from "../workspace/workspace.ts";
import { Files, resolvePath } from "./files.ts";
import { addComputedCalls, withComputedCalls } from "./layout/computed-calls.ts";
import { findEnvironments } from "./layout/environments.ts";
import { ModuleGraph } from "./layout/module-graph.ts";
import { survey } from "./layout/survey.ts";
import type { Unit } from "./layout/units.ts";
import { findUnits } from "./layout/units.ts";
import { automaticVarFiles, VarFiles } from "./layout/var-files.ts";
import type { Environment, Root } from "./model.ts";
import { readModule } from "./modules/module.ts";

export interface RootOptions {
  /** Only the roots that these folders or files are a part of, or are called from. */
  readonly paths?: readonly string[];
  readonly config: Config;
  /** What `terraform init` has fetched into it is no code of the repository. */
  readonly dataFolder?: string;
  /** Also the roots that hold nothing to check. */
  readonly withoutResources?: boolean;
  /** Either replaces the environments that would be found. */
  readonly varFiles?: readonly string[];
  readonly variables?: Readonly<Record<string, string>>;
  /** `TF_VAR_` variables, which count in every environment. */
  readonly exported?: Readonly<Record<string, string>>;
  /** The root module and environment of a plan. No other is then asked about. */
  readonly plan?: Root;
}

export interface Layout {
  /** The root modules that may hold a resource to check, each with its environments. */
  readonly roots: Root[];
  /** Those that may make a cluster, whatever was asked about. */
  readonly clusterRoots: () => Promise<Root[]>;
}

export async function findRoots(workspace: Workspace, options: RootOptions): Promise<Root[]> {
  return (await findLayout(workspace, options)).roots;
}

export async function findLayout(workspace: Workspace, options: RootOptions): Promise<Layout> {
  const found = survey(workspace, options.dataFolder);
  await workspace.prefetch([...[...found.modules.values()].flat(), ...found.terragruntFiles]);
  const graph = new ModuleGraph(workspace, found.modules);
  const units = findUnits(workspace, found.terragruntFiles);
  const varFiles = new VarFiles(new Files(workspace), found);
  const rootsAt = async (folders: readonly string[], chosen: readonly Unit[], asked = options): Promise<Root[]> => {
    await workspace.prefetch([...new Set(folders.flatMap((folder) => varFiles.candidates(folder)))]);
    const roots: Root[] = [];
    for (const folder of folders) {
      const environments =
        (await requestedEnvironments(workspace, folder, asked)) ??
        nonEmpty(chosen.filter((unit) => unit.folder === folder).map((unit) => unit.environment));
      const root = environments ? { folder, environments } : rootByLayout(graph, folder, varFiles);
      roots.push(withExported(root, workspace, options));
    }
    return roots;
  };
  await addComputedCalls(graph, await rootsAt(withComputedCalls(graph, units), units));
  const selection = selectRoots(graph, units, options.paths);
  const opaque = new Set(selection.units.filter((unit) => unit.mayHoldAnything).map((unit) => unit.folder));
  const folders = selection.folders.filter((folder) => graph.mayReachResources(folder) || opaque.has(folder));
  const clusterRoots = async (): Promise<Root[]> => {
    const byUnits = new Set(units.filter((unit) => unit.mayMakeCluster).map((unit) => unit.folder));
    const mayMake = (folder: string): boolean => byUnits.has(folder) || graph.mayMakeCluster(folder);
    if (byUnits.size === 0 && ![...graph.modules.keys()].some((folder) => graph.outline(folder).mayMakeCluster))
      return [];
    const all = selectRoots(graph, units).folders.filter(mayMake);
    const isAsked = (folder: string): boolean => selection.folders.includes(folder);
    // Var files and variables that are given with some paths are not meant for the others.
    const others = all.filter((folder) => !isAsked(folder));
    return [
      ...(await rootsAt(all.filter(isAsked), units)),
      ...(await rootsAt(others, units, { config: options.config })),
    ];
  };
  return {
    roots: options.plan
      ? [options.plan]
      : await rootsAt(options.withoutResources ? selection.folders : folders, selection.units),
    clusterRoots,
  };
}

function rootByLayout(graph: ModuleGraph, folder: string, varFiles: VarFiles): Root {
  const files = new Files(graph.workspace);
  const environments = findEnvironments(files, folder, varFiles, graph.outline(folder).usesWorkspace);
  const notices = [...files.notices.filter(({ kind }) => kind === "limit"), ...varFiles.unread(folder)];
  return { folder, environments, ...(notices.length > 0 && { notices }) };
}

/** A variable that a root does not declare changes nothing. A Terragrunt unit's module may not have been fetched yet. */
function withExported(root: Root, workspace: Workspace, { exported }: RootOptions): Root {
  if (!exported) return root;
  const { blocks } = readModule(new Files(workspace), root.folder);
  const environments = root.environments.map((environment) => {
    const own = Object.entries(exported).filter(([name]) => environment.terragrunt || blocks.has(`variable.${name}`));
    return own.length > 0 ? { ...environment, exported: Object.fromEntries(own) } : environment;
  });
  return { ...root, environments };
}

/** Those that the command line or the settings give. */
async function requestedEnvironments(
  workspace: Workspace,
  folder: string,
  { config, varFiles = [], variables = {} }: RootOptions,
): Promise<Environment[] | undefined> {
  const automatic = automaticVarFiles(folder, listWithDeadLinks(workspace, folder));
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

interface Selection {
  readonly folders: readonly string[];
  readonly units: readonly Unit[];
}

/** The roots that paths ask for. A module is checked through its callers in the paths, or else through all of them. */
function selectRoots(graph: ModuleGraph, units: readonly Unit[], paths: readonly string[] = ["."]): Selection {
  const places = new Set([...graph.modules.keys(), ...units.map((unit) => unit.home)]);
  const wanted = new Set(
    paths.flatMap((given) => {
      const path = graph.workspace.realPath(given) ?? given;
      const inside = [...places].filter((folder) => isWithin(path, folder));
      return inside.length > 0 ? inside : (foldersAbove(path).find((folder) => places.has(folder)) ?? []);
    }),
  );
  const roots = [...new Set([...graph.roots(), ...units.map((unit) => unit.folder)])].sort();
  const wantedUnits = units.filter((unit) => wanted.has(unit.home));
  const direct = new Set([...roots.filter((root) => wanted.has(root)), ...wantedUnits.map((unit) => unit.folder)]);
  const covered = graph.reachedFrom(direct);
  const isCaller = (root: string) =>
    [...graph.reachedFrom([root])].some((each) => wanted.has(each) && !covered.has(each));
  return {
    folders: roots.filter((root) => direct.has(root) || isCaller(root)),
    units: units.filter(({ home, folder }) => wanted.has(home) || wanted.has(folder) || !direct.has(folder)),
  };
}
