import { posix } from "node:path";
import { once } from "../memo.ts";
import { childPath, filesBelow, type Workspace } from "../workspace/workspace.ts";
import { clusterFactsOf } from "./clusters/facts.ts";
import { publicModule } from "./clusters/kinds.ts";
import type { ClusterFacts } from "./clusters/model.ts";
import { Budget } from "./expressions/budget.ts";
import { Files } from "./files.ts";
import { type HelmSyntax, helmSyntaxOf } from "./helm-syntax/breaks.ts";
import { Alternatives } from "./inputs/alternatives.ts";
import { Premises } from "./inputs/premises.ts";
import type { Instantiate } from "./inputs/trials.ts";
import { isExample, isLibrary } from "./layout/library.ts";
import { isSurveyed } from "./layout/survey.ts";
import { type LoadedRoot, loadRoot } from "./load-root.ts";
import type { Environment, Evaluation, EvaluationNotice, ModuleFetcher, ResourceInstance, Root } from "./model.ts";
import { failuresOf } from "./modules/body.ts";
import { waitsFor } from "./modules/dependencies.ts";
import { ModuleInstance } from "./modules/instance.ts";
import { namedObjectsOf } from "./modules/named-objects.ts";
import { allowedHelms, helmProviderPin, lockPin } from "./modules/provider-major.ts";
import { resourcesOf } from "./modules/resources.ts";
import { unreadCallsOf } from "./modules/unread-calls.ts";
import { plannedResources } from "./plan/resources.ts";

const LOCK_FILE = ".terraform.lock.hcl";

export interface EvaluationOptions {
  readonly fetchModule: ModuleFetcher;
  /** May evaluate more than the resources need. What it reads is added to `reads`. */
  readonly inspect?: (root: ModuleInstance) => void;
}

/** The resources to check that a root module has in one environment. Only what they need is evaluated. */
export async function evaluateRoot(
  workspace: Workspace,
  root: Root,
  environment: Environment,
  { fetchModule, inspect }: EvaluationOptions,
): Promise<Evaluation & { readonly clusterFacts?: ClusterFacts; readonly helmSyntax: HelmSyntax }> {
  const files = new Files(workspace);
  const lockFiles = [posix.dirname(environment.terragrunt ?? childPath(root.folder, LOCK_FILE)), root.folder].map(
    (folder) => childPath(folder, LOCK_FILE),
  );
  await workspace.prefetch([...environment.varFiles, ...lockFiles]);
  const loaded = await loadRoot(files, root.folder, environment, fetchModule);
  const { nodes, unit } = loaded;
  const modules = nodes.map(({ module }) => module);
  const lockFile = lockFiles.find((path) => files.find(path));
  const lock = lockFile === undefined ? undefined : files.parse(lockFile);
  const [pin, helms] = [helmProviderPin(lock, modules), allowedHelms(lock, modules)];
  const instantiate = instantiatorOf(loaded, files, environment);
  const premises = new Premises();
  const instance = instantiate(premises, new Budget());
  inspect?.(instance);
  const evaluated = resourcesOf(instance, instantiate).map((each) => ({
    ...each,
    helmProvider: pin?.major,
    helms,
  }));
  const planned =
    environment.plan && plannedResources(evaluated, environment.plan, loaded.node, environment.terragrunt);
  const resources = planned?.resources ?? evaluated;
  const alternatives = new Alternatives(instantiate, {
    openDefaults: premises.journal.whole.openDefaults.length > 0,
    forks: !planned && premises.journal.whole.forks.length > 0,
  });
  for (const { kind, span, message, cutsCode } of root.notices ?? []) files.notice(kind, span, message, cutsCode);
  const notices = [...weighed(files.notices, resources), ...(planned?.notices ?? [])];
  if (notices.some(({ cutsCode }) => cutsCode)) {
    for (const file of filesBelow(workspace, ".", isSurveyed)) files.reads.add(file);
  }
  // Made apart, and only where it is needed, since it keeps the whole evaluation in memory.
  const unreadCalls = notices.some(({ kind }) => kind === "module") ? lazyUnreadCalls(instance) : NO_UNREAD_CALLS;
  const namedObjects = namedObjectsOf(instance);
  // Last, since what it runs into is no notice and no open default of any resource.
  const clusterFacts =
    resources.length > 0 ? clusterFactsOf({ folder: root.folder, environment, instance, unit }, resources) : undefined;
  const { reads, parsed } = files;
  return {
    resources,
    namedObjects,
    prior: planned?.prior,
    waitsFor: waitsFor.bind(undefined, loaded.node),
    clusterFacts,
    helmSyntax: helmSyntaxOf(loaded.node, pin, lockPin(lock)),
    notices,
    files: files.workspace,
    reads,
    parsed,
    alternatives,
    unreadCalls,
  };
}

/** The clusters that a root module makes in one environment. Nothing else is evaluated. */
export async function evaluateClusters(
  workspace: Workspace,
  { folder }: Root,
  environment: Environment,
  fetchModule: ModuleFetcher,
): Promise<ClusterFacts> {
  const files = new Files(workspace);
  const loaded = await loadRoot(files, folder, environment, async (source, version, call) =>
    publicModule(source) ? { ok: false, reason: "Its inputs are enough." } : fetchModule(source, version, call),
  );
  const instance = instantiatorOf(loaded, files, environment)(new Premises(), new Budget());
  return clusterFactsOf({ folder, environment, instance, unit: loaded.unit }, []);
}

function instantiatorOf({ node, inputs, unit }: LoadedRoot, files: Files, environment: Environment): Instantiate {
  const isTerragrunt = unit !== undefined;
  const facts = {
    workspace: environment.workspace,
    plan: environment.plan,
    hasGeneratedFiles: isTerragrunt,
    isExample: !environment.plan && isExample(node.module, environment),
    isLibrary: once(() => !environment.plan && isLibrary(files.workspace, node.module, environment)),
  };
  return (premises, budget) => {
    const { forks, journal, terms } = premises;
    const run = {
      files,
      budget,
      folder: node.module.folder,
      isTerragrunt,
      forks,
      journal,
      switchesOn: terms.switchesOn,
    };
    return new ModuleInstance({ ...facts, run, premises, moduleInstances: 0 }, node, inputs);
  };
}

/** A limit that one value passes is as grave as any other, if that has cost a resource more than a detail. */
function weighed(notices: readonly EvaluationNotice[], resources: readonly ResourceInstance[]): EvaluationNotice[] {
  const isGrave = resources.flatMap(failuresOf).some(({ isLimit }) => isLimit);
  return notices.map((notice) => (isGrave && notice.kind === "limit" ? { ...notice, cutsCode: true } : notice));
}

const NO_UNREAD_CALLS: Evaluation["unreadCalls"] = () => [];

function lazyUnreadCalls(root: ModuleInstance): Evaluation["unreadCalls"] {
  return once(() => unreadCallsOf(root));
}
