import { diagnose } from "../diagnose/diagnose.ts";
import type { Diagnosed, Diagnosis } from "../diagnose/diagnosis.ts";
import { SourceFiles } from "../edits/source-files.ts";
import { Memo, once } from "../memo.ts";
import { codeDigestOf, inputDigestOf } from "../resources/inputs.ts";
import type { OutsideKind } from "../resources/model.ts";
import { uncheckedAfter } from "../resources/model.ts";
import { openResource } from "../resources/registry.ts";
import { outsideKindOf } from "../resources/stages/definitions.ts";
import type { Context, Target } from "../resources/target.ts";
import { installedFirst } from "../sources/modules/installed.ts";
import type { ClusterFacts } from "../terraform/clusters/model.ts";
import { evaluateRoot } from "../terraform/evaluate-root.ts";
import type { HelmSyntax } from "../terraform/helm-syntax/breaks.ts";
import type { Environment, Evaluation, ModuleFetcher, Root } from "../terraform/model.ts";
import { findLayout, findRoots, type RootOptions } from "../terraform/roots.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { asInBranch } from "./branches.ts";
import { CrdFiles } from "./cluster/crd-files.ts";
import { ClusterDefinitions } from "./cluster/definitions.ts";
import type { History } from "./cluster/members.ts";
import { KubeVersions } from "./cluster/versions.ts";
import type { AnalysisRequest } from "./request.ts";
import { asIfSwitchedOn, withOpenDefaults, withoutOpenDefaults } from "./unset-inputs.ts";
import type { VerdictCache } from "./verdict-cache.ts";

/** A root module in one environment. */
export interface Deployment extends Omit<Evaluation, "resources" | "files" | "alternatives"> {
  readonly root: Root;
  readonly environment: Environment;
  readonly files: SourceFiles;
  readonly targets: readonly Target[];
  readonly clusterFacts?: ClusterFacts;
  readonly helmSyntax: HelmSyntax;
}

type Options = RootOptions & Pick<AnalysisRequest, "base" | "workspace">;

export type Tools = Omit<Context, "definitions" | "fetchModule"> & { readonly verdicts: VerdictCache };

/** One state of the repository: the head, the base, or the head with a fix laid over it. Each part is worked out once. */
export class Revision {
  readonly workspace: Workspace;
  readonly context: Context;
  readonly crdFiles: CrdFiles;
  readonly kubeVersions: KubeVersions;
  readonly verdicts: VerdictCache;
  /** Set once it is known what the change from a base reaches. */
  history?: History;
  readonly #definitions: ClusterDefinitions;
  readonly #options: Options;
  readonly #tools: Tools;
  readonly #deployments = new Memo<Promise<Deployment>>();
  readonly #diagnosed = new Memo<Promise<Diagnosed>, Target>(new WeakMap());
  readonly #firstOfItsKind = new Map<string, Promise<Diagnosed>>();
  readonly #layout = once(() => findLayout(this.workspace, this.#options));

  /** A fix is checked in the clusters of the revision that it is laid over, which is `under`. */
  constructor(workspace: Workspace, options: Options, tools: Tools, under?: Revision) {
    this.workspace = workspace;
    this.#options = options;
    this.#tools = tools;
    const shared = { ...tools, fetchModule: under?.context.fetchModule ?? moduleFetcher(workspace, options, tools) };
    this.crdFiles = under?.crdFiles ?? new CrdFiles(workspace, tools.config.crds);
    this.kubeVersions =
      under?.kubeVersions ?? new KubeVersions(workspace, async () => (await this.#layout()).clusterRoots(), shared);
    this.history = under?.history;
    this.verdicts = tools.verdicts;
    this.#definitions = under ? under.#definitions : new ClusterDefinitions(this);
    this.context = { ...shared, definitions: this.#definitions };
  }

  withFiles(workspace: Workspace): Revision {
    return new Revision(workspace, this.#options, this.#tools, this);
  }

  async roots(): Promise<Root[]> {
    return (await this.#layout()).roots;
  }

  async deployments(roots?: readonly Root[]): Promise<Deployment[]> {
    const wanted = roots ?? (await this.roots());
    return Promise.all(
      wanted.flatMap((root) => root.environments.map((environment) => this.deployment(root, environment))),
    );
  }

  /** Those that were asked about, and those that the repository has with no path, var file or variable given. */
  async everyDeployment(): Promise<Deployment[]> {
    const { config, paths, varFiles, variables, exported } = this.#options;
    const unasked = paths || varFiles || variables || exported ? await findRoots(this.workspace, { config }) : [];
    return [...new Set(await this.deployments([...(await this.roots()), ...unasked]))];
  }

  deployment(root: Root, environment: Environment): Promise<Deployment> {
    const key = JSON.stringify([root.folder, environment]);
    return this.#deployments.get(key, () => this.#evaluate(root, environment));
  }

  /** The one that has a resource of this root module and environment, if it was asked about. */
  async deploymentOf({ root: folder, environment: name }: Target): Promise<Deployment | undefined> {
    const root = (await this.roots()).find((each) => each.folder === folder);
    const environment = root?.environments.find((each) => each.name === name);
    return root && environment && this.deployment(root, environment);
  }

  /** A CRD may be installed by a folder that was not asked about. */
  readonly everyTarget = once(async (): Promise<Target[]> => {
    const { paths, ...options } = this.#options;
    return (await this.deployments(paths && (await findRoots(this.workspace, options)))).flatMap(
      ({ targets }) => targets,
    );
  });

  /** `known` are the diagnoses that the resource had before a fix. */
  check(target: Target, known?: readonly Diagnosis[]): Promise<Diagnosed> {
    return this.#diagnosed.get(target, () => this.#checkOnce(target, known));
  }

  /** Most environments give a block the same arguments. A fault is traced in each, since its line may be another. */
  async #checkOnce(target: Target, known?: readonly Diagnosis[]): Promise<Diagnosed> {
    const { resource, base } = target;
    const key = JSON.stringify([
      resource.rootFolder,
      resource.address,
      inputDigestOf(target),
      base && inputDigestOf(base.target),
      target.conflicts,
      resource.branch,
    ]);
    const earlier = this.#firstOfItsKind.get(key);
    const same = earlier && (await earlier);
    const isClean = same?.diagnoses.length === 0 && same.unchecked?.code !== "unproven-failure";
    if (isClean && (await this.#hasSameDefinitions(same, target).catch(() => false))) return same;
    const diagnosed = this.#diagnose(target, known).catch(
      (error): Diagnosed => ({
        identity: resource.address,
        diagnoses: [],
        unchecked: uncheckedAfter(error),
        method: "",
      }),
    );
    this.#firstOfItsKind.set(key, diagnosed);
    return diagnosed;
  }

  async #hasSameDefinitions({ outsideKinds = [] }: Diagnosed, target: Target): Promise<boolean> {
    const { definitions } = this.context;
    const reach = openResource(target, this.context).objectType ? "anywhere" : "nearby";
    for (const [apiVersion, kind, digest] of outsideKinds) {
      const type = { apiVersion, kind };
      if (outsideKindOf(type, await definitions[reach](type, target))[2] !== digest) return false;
    }
    return true;
  }

  async #diagnose(target: Target, known?: readonly Diagnosis[]): Promise<Diagnosed> {
    const { context, verdicts } = this;
    const subject = openResource(target, context);
    const search = () => diagnose(subject, known);
    const terms = {
      isCompared: target.isCompared === true,
      stampOf: (kinds: readonly OutsideKind[]) => this.#definitions.stampOf(kinds, target),
    };
    const isBranch = target.resource.branch !== undefined;
    const weighing = { context, diagnose, settled: known ?? [], isQuiet: isBranch || known !== undefined };
    const weighed = (all: Diagnosed) => withoutOpenDefaults(asIfSwitchedOn(all, target), target, weighing);
    if (!isBranch) return weighed(await (target.conflicts ? search() : verdicts.unlessClean(subject, terms, search)));

    const searchBranch = async () => weighed(asInBranch(await search(), target));
    if (known) return searchBranch();
    const { twin } = withOpenDefaults(target);
    return twin
      ? verdicts.unlessClean(subject, { ...terms, branch: codeDigestOf(twin) }, searchBranch)
      : searchBranch();
  }

  async #evaluate(root: Root, environment: Environment): Promise<Deployment> {
    const options = { fetchModule: this.context.fetchModule };
    const {
      resources,
      files: mounted,
      alternatives,
      ...rest
    } = await evaluateRoot(this.workspace, root, environment, options);
    const files = new SourceFiles(mounted);
    const versions = await this.kubeVersions.of(rest.clusterFacts);
    const targets = resources.map((resource) => ({
      resource,
      root: root.folder,
      environment: environment.name,
      files,
      parsed: rest.parsed,
      charts: mounted,
      isCompared: this.#options.base !== undefined,
      alternatives,
      kubeVersion: versions.get(resource.connection),
    }));
    return { ...rest, root, environment, files, targets };
  }
}

function moduleFetcher(own: Workspace, { workspace, dataFolder }: Options, { sources }: Tools): ModuleFetcher {
  if (dataFolder === undefined) return sources.module;
  return installedFirst({ workspace, dataFolder, underAnyName: own !== workspace }, sources.module);
}
