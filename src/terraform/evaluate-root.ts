import { posix } from "node:path";
import { once } from "../once.ts";
import { hasMarker } from "../value/unknown.ts";
import { childPath, type Workspace } from "../workspace/workspace.ts";
import { Budget } from "./expressions/budget.ts";
import { Files } from "./files.ts";
import { rootInputs } from "./layout/inputs.ts";
import { isExample, isLibrary } from "./layout/library.ts";
import { TerragruntFile } from "./layout/terragrunt.ts";
import { terragruntSource } from "./layout/terragrunt-paths.ts";
import type { Environment, Evaluation, ModuleFetcher, Root } from "./model.ts";
import { ModuleInstance } from "./modules/instance.ts";
import { OpenDefaults } from "./modules/open-defaults.ts";
import { helmProviderMajor } from "./modules/provider-major.ts";
import { resourcesOf } from "./modules/resources.ts";
import { ModuleLoader } from "./modules/tree.ts";
import { unreadCallsOf } from "./modules/unread-calls.ts";

const LOCK_FILE = ".terraform.lock.hcl";

export interface EvaluationOptions {
  readonly fetchModule: ModuleFetcher;
  /** Puts an unknown in the place of each placeholder default, and of each empty default of a library module. */
  readonly openDefaults?: boolean;
}

/** The resources to check that a root module has in one environment. Only what they need is evaluated. */
export async function evaluateRoot(
  workspace: Workspace,
  root: Root,
  environment: Environment,
  { fetchModule, openDefaults = false }: EvaluationOptions,
): Promise<Evaluation> {
  const files = new Files(workspace);
  const lockFiles = [posix.dirname(environment.terragrunt ?? childPath(root.folder, LOCK_FILE)), root.folder].map(
    (folder) => childPath(folder, LOCK_FILE),
  );
  await workspace.prefetch([...environment.varFiles, ...lockFiles]);
  const loader = new ModuleLoader(files, fetchModule);
  const unit = environment.terragrunt === undefined ? undefined : TerragruntFile.ofUnit(files, environment.terragrunt);
  const folder = (unit && (await fetchedFolder(unit, loader))) ?? root.folder;
  const node = await loader.load(folder);
  const inputs = rootInputs(files, { ...environment, environment: unit?.inputs() });
  const run = { files, budget: new Budget(), folder, isTerragrunt: unit !== undefined };
  let library: boolean | undefined;
  const deployment = {
    run,
    workspace: environment.workspace,
    hasGeneratedFiles: unit !== undefined,
    moduleInstances: 0,
    defaults: new OpenDefaults(openDefaults),
    isExample: isExample(node.module, environment),
    isLibrary: () => (library ??= isLibrary(files.workspace, node.module, environment)),
  };
  const lockFile = lockFiles.find((path) => files.find(path));
  const helmProvider = helmProviderMajor(lockFile === undefined ? undefined : files.parse(lockFile), loader.modules);
  const instance = new ModuleInstance(deployment, node, inputs);
  const resources = resourcesOf(instance).map((each) => ({
    ...each,
    helmProvider,
  }));
  const hasOpenDefaults = deployment.defaults.wasRead;
  const notices = [...files.notices];
  // Made apart, and only where it is needed, since it keeps the whole evaluation in memory.
  const unreadCalls = notices.some(({ kind }) => kind === "module") ? lazyUnreadCalls(instance) : NO_UNREAD_CALLS;
  return { resources, notices, files: files.workspace, reads: files.reads, hasOpenDefaults, unreadCalls };
}

const NO_UNREAD_CALLS: Evaluation["unreadCalls"] = () => [];

function lazyUnreadCalls(root: ModuleInstance): Evaluation["unreadCalls"] {
  return once(() => unreadCallsOf(root));
}

/** Where a Terragrunt unit's module lies, if it comes from another host. */
async function fetchedFolder(unit: TerragruntFile, loader: ModuleLoader): Promise<string | undefined> {
  const source = unit.source();
  const target = source === undefined ? undefined : terragruntSource(source, unit.folders.unit);
  if (!target || "folder" in target) return undefined;
  const place = hasMarker(source ?? "")
    ? { reason: "Its source is known only when Terragrunt runs." }
    : await loader.fetch(target.source, target.version);
  if ("folder" in place) return place.folder;
  loader.files.notice(
    "module",
    { file: unit.path, start: 0, end: 0 },
    `The unit's module was not read. ${place.reason}`,
  );
  return undefined;
}
