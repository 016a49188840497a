import { hasMarker } from "../value/unknown.ts";
import { Budget } from "./expressions/budget.ts";
import type { Files } from "./files.ts";
import { rootInputs } from "./layout/inputs.ts";
import { TerragruntFile } from "./layout/terragrunt.ts";
import { terragruntSource } from "./layout/terragrunt-paths.ts";
import type { Environment, ModuleFetcher } from "./model.ts";
import { ModuleInstance } from "./modules/instance.ts";
import { ModuleLoader, type ModuleNode } from "./modules/tree.ts";
import type { Inputs } from "./modules/variables.ts";

/** For an evaluation in which only the modules of the repository count. */
export const FETCH_NOTHING: ModuleFetcher = async () => ({ ok: false, reason: "It was not asked for." });

export interface LoadedRoot {
  readonly node: ModuleNode;
  /** The root's, and all below it. */
  readonly nodes: readonly ModuleNode[];
  readonly inputs: Inputs;
  readonly unit?: TerragruntFile;
  readonly hasUnknownSource: boolean;
}

/** The modules of a root in one environment, whose inputs may choose them. */
export async function loadRoot(
  files: Files,
  rootFolder: string,
  environment: Environment,
  fetchModule: ModuleFetcher,
): Promise<LoadedRoot> {
  await files.workspace.prefetch(environment.varFiles);
  const loader = new ModuleLoader(files, fetchModule);
  const unit = environment.terragrunt === undefined ? undefined : TerragruntFile.ofUnit(files, environment.terragrunt);
  const folder = (unit && (await fetchedFolder(unit, loader))) ?? rootFolder;
  const inputs = rootInputs(files, { ...environment, environment: unit?.inputs() });
  const isTerragrunt = unit !== undefined;
  const node = await loader.load(folder, (root) => {
    const run = { files, budget: new Budget(), folder, isTerragrunt };
    const deployment = { run, workspace: environment.workspace, hasGeneratedFiles: isTerragrunt, moduleInstances: 0 };
    return new ModuleInstance(deployment, root, inputs);
  });
  return { node, nodes: loader.nodes, inputs, unit, hasUnknownSource: loader.hasUnknownSource };
}

/** Where a Terragrunt unit's module lies, if it comes from another host. One that is out of reach gets a notice. */
async function fetchedFolder(unit: TerragruntFile, loader: ModuleLoader): Promise<string | undefined> {
  const source = unit.source();
  if (source === undefined) return undefined;
  const unread = (reason: string): undefined => {
    loader.files.notice("module", { file: unit.path, start: 0, end: 0 }, `The unit's module was not read. ${reason}`);
  };
  if (hasMarker(source)) return unread("Its source is known only when Terragrunt runs.");
  const target = terragruntSource(source, unit.folders.unit);
  if ("folder" in target) {
    return loader.files.find(target.folder) ? undefined : unread("Its folder does not exist in the repository.");
  }
  const place = await loader.fetch(target.source, target.version);
  return "folder" in place ? place.folder : unread(place.reason);
}
