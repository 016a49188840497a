import { availableParallelism } from "node:os";
import pLimit from "p-limit";
import { distinctBy } from "../collections.ts";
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
import type { Sources } from "../sources/sources.ts";
import type { ClusterFacts } from "../terraform/clusters/model.ts";
import { evaluateRoot } from "../terraform/evaluate-root.ts";
import type { HelmSyntax } from "../terraform/helm-syntax/breaks.ts";
import type { Environment, Evaluation, ModuleFetcher, Root } from "../terraform/model.ts";
import { findLayout, findRoots } from "../terraform/roots.ts";
import { overlay } from "../workspace/edit.ts";
import { Watch } from "../workspace/watch.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { asInBranch } from "./branches.ts";
import { ResultCache } from "./cache/results.ts";
import type { Question, Trace } from "./cache/trace.ts";
import { Tracer } from "./cache/tracer.ts";
import type { Vault } from "./cache/vault.ts";
import type { VerdictCache } from "./cache/verdicts.ts";
import { asPlanned } from "./change/planned.ts";
import { CrdFiles } from "./cluster/crd-files.ts";
import { ClusterDefinitions } from "./cluster/definitions.ts";
import type { History } from "./cluster/members.ts";
import { KubeVersions } from "./cluster/versions.ts";
import type { Checked } from "./occurrence.ts";
import { Readers } from "./readers.ts";
import type { AnalysisRequest } from "./request.ts";
import { switchesOf } from "./scope.ts";
import { asIfSwitchedOn, withOpenDefaults, withoutOpenDefaults } from "./unset-inputs.ts";

/** A root module in one environment. */
export interface Deployment extends Omit<Evaluation, "resources" | "files" | "alternatives"> {
  readonly root: Root;
  readonly environment: Environment;
  readonly files: SourceFiles;
  readonly targets: readonly Target[];
  readonly clusterFacts?: ClusterFacts;
  readonly helmSyntax: HelmSyntax;
}

/** What other root modules need to know of one, as plain data. */
interface Outline extends ReturnType<typeof switchesOf> {
  /** The files that it reads as it is written. */
  readonly reads: readonly string[];
}

/** What a root module is evaluated with. */
interface Inputs {
  readonly workspace: Workspace;
  readonly fetchModule: ModuleFetcher;
}

export interface Tools extends Pick<Context, "config" | "renders"> {
  readonly sources: Sources;
  readonly verdicts: VerdictCache;
  /** Where results are kept for a later run. */
  readonly vault?: Promise<Vault | undefined>;
}

/** The revision that a fix is laid over, and the new text of each file that it edits. */
interface Underlay {
  readonly revision: Revision;
  readonly texts: ReadonlyMap<string, string>;
}

/** One state of the repository: the head, the base, or the head with a fix laid over it. Each part is worked out once. */
export class Revision {
  readonly workspace: Workspace;
  readonly context: Context;
  readonly crdFiles: CrdFiles;
  readonly kubeVersions: KubeVersions;
  readonly verdicts: VerdictCache;
  readonly tracer: Tracer;
  readonly results: ResultCache;
  readonly readers = new Readers(this);
  /** Enough checks at once to keep every processor rendering, and few enough to bound the memory. */
  readonly slots = pLimit(2 * availableParallelism() + 2);
  /** Set once it is known what the change from a base reaches. */
  history?: History;
  readonly #definitions: ClusterDefinitions;
  readonly #options: AnalysisRequest;
  readonly #under: Underlay | undefined;
  readonly #inputs = new Memo<Inputs>();
  readonly #progress = { done: 0, total: 0 };
  readonly #tools: Tools;
  readonly #deployments = new Memo<Promise<Deployment>>();
  readonly #diagnosed = new Memo<Promise<Diagnosed>, Target>(new WeakMap());
  readonly #firstOfItsKind = new Map<string, Promise<Diagnosed>>();
  readonly #layout = once(() => findLayout(this.workspace, this.#options));

  /** A fix is checked in the clusters of the revision that it is laid over. */
  constructor(workspace: Workspace, options: AnalysisRequest, tools: Tools, underlay?: Underlay) {
    const { config, renders, sources, verdicts, vault } = tools;
    const under = underlay?.revision;
    const watch = new Watch(workspace);
    const answerTo = (question: Question) => this.#answerTo(question);
    const isSettled = (trace: Trace) => this.tracer.isSettled(trace);
    this.workspace = workspace;
    this.#options = options;
    this.#tools = tools;
    this.#under = underlay;
    this.verdicts = verdicts;
    this.history = under?.history;
    this.tracer = under?.tracer ?? new Tracer(sources, renders.troubledCharts, vault && watch);
    this.results = under?.results ?? new ResultCache(vault && { vault, watch, answerTo, isSettled });
    this.crdFiles = under?.crdFiles ?? new CrdFiles(workspace, config.crds);
    this.kubeVersions = under?.kubeVersions ?? this.#ownKubeVersions();
    this.#definitions = under ? under.#definitions : new ClusterDefinitions(this);
    this.context = under?.context ?? {
      config,
      renders,
      definitions: this.#definitions,
      sources: {
        chart: (request) => this.tracer.chart(request, request.askingRoot),
        cataloguedCrd: (apiVersion, kind) => sources.cataloguedCrd(apiVersion, kind),
      },
    };
  }

  withEdits(texts: ReadonlyMap<string, string>): Revision {
    return new Revision(overlay(this.workspace, texts), this.#options, this.#tools, { revision: this, texts });
  }

  /** All that is read through them goes into the root's trace. */
  inputsOf(root: Root): Inputs {
    return this.#inputs.get(root.folder, () => {
      if (!this.#under) return this.#tracedInputs(this.tracer.ofCode(root.folder));
      const { workspace, fetchModule } = this.#under.revision.inputsOf(root);
      return { workspace: overlay(workspace, this.#under.texts), fetchModule };
    });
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
  readonly everyRoot = once(async (): Promise<Root[]> => {
    const { config, paths, varFiles, variables, exported, plan } = this.#options;
    const unasked =
      paths || varFiles || variables || exported || plan ? await findRoots(this.workspace, { config }) : [];
    return distinctBy([...(await this.roots()), ...unasked], (root) => JSON.stringify(root));
  });

  async everyDeployment(): Promise<Deployment[]> {
    return [...new Set(await this.deployments(await this.everyRoot()))];
  }

  outlineOf(root: Root): Promise<Outline> {
    return this.results.of({
      name: ["outline", root],
      trace: this.tracer.ofCode(root.folder),
      run: async () => {
        const deployments = await this.deployments([root]);
        return { ...switchesOf(deployments), reads: [...new Set(deployments.flatMap(({ reads }) => [...reads]))] };
      },
    });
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
  readonly rootsOfAnyPath = once(async (): Promise<Root[]> => {
    const { paths, plan, ...options } = this.#options;
    const found = await (paths || plan ? findRoots(this.workspace, options) : this.roots());
    return plan ? [plan, ...found.filter(({ folder }) => folder !== plan.folder)] : found;
  });

  checkAll(targets: readonly Target[]): Promise<Checked[]> {
    const progress = this.#progress;
    progress.total += targets.length;
    return this.slots.map(targets, async (target) => {
      const diagnosed = await this.check(target);
      progress.done += 1;
      this.#options.onProgress?.(progress.done, progress.total);
      return { target, diagnosed };
    });
  }

  /** `known` are the diagnoses that the resource had before a fix. */
  check(target: Target, known?: readonly Diagnosis[]): Promise<Diagnosed> {
    return this.#diagnosed.get(target, () => this.#checkOnce(target, known));
  }

  /** Most environments give a block the same arguments. A fault is traced in each, since its line may be another. */
  async #checkOnce(target: Target, known?: readonly Diagnosis[]): Promise<Diagnosed> {
    const { resource, base } = target;
    const key = JSON.stringify([
      target.root,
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
    if ((await diagnosed).unchecked?.code === "internal-error") this.tracer.ofCode(target.root).hasFailed = true;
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
      isSettled: () => this.tracer.isSettled(this.tracer.ofCheck(target.root)),
    };
    const isBranch = target.resource.branch !== undefined;
    const weighing = { context, diagnose, settled: known ?? [], isQuiet: isBranch || known !== undefined };
    const weighed = (all: Diagnosed) =>
      withoutOpenDefaults(asPlanned(asIfSwitchedOn(all, target), target), target, weighing);
    if (!isBranch) return weighed(await (target.conflicts ? search() : verdicts.unlessClean(subject, terms, search)));

    const searchBranch = async () => weighed(asInBranch(await search(), target));
    if (known) return searchBranch();
    const { twin } = withOpenDefaults(target);
    return twin
      ? verdicts.unlessClean(subject, { ...terms, branch: codeDigestOf(twin) }, searchBranch)
      : searchBranch();
  }

  async #evaluate(root: Root, environment: Environment): Promise<Deployment> {
    const { workspace, fetchModule } = this.inputsOf(root);
    const {
      resources,
      files: mounted,
      alternatives,
      ...rest
    } = await evaluateRoot(workspace, root, environment, { fetchModule });
    const files = new SourceFiles(mounted);
    const versions = await this.kubeVersions.of(rest.clusterFacts);
    const targets = resources.map((resource) => ({
      resource,
      root: root.folder,
      environment: environment.name,
      files,
      parsed: rest.parsed,
      charts: mounted,
      isCompared: this.#options.base !== undefined || environment.plan !== undefined,
      alternatives,
      kubeVersion: versions.get(resource.connection),
    }));
    return { ...rest, root, environment, files, targets };
  }

  #tracedInputs(trace: Trace): Inputs {
    const { workspace, dataFolder } = this.#options;
    const fetchModule = this.tracer.modules(trace);
    const installed = dataFolder !== undefined && {
      workspace: this.tracer.files(workspace, trace),
      dataFolder,
      underAnyName: this.workspace !== workspace,
    };
    return {
      workspace: this.tracer.files(this.workspace, trace),
      fetchModule: installed ? installedFirst(installed, fetchModule) : fetchModule,
    };
  }

  #ownKubeVersions(): KubeVersions {
    const trace = this.tracer.clusters;
    const { workspace, fetchModule } = this.#tracedInputs(trace);
    const clusterRoots = (): Promise<Root[]> => {
      trace.ask({ about: "cluster roots" });
      return this.#clusterRoots();
    };
    return new KubeVersions(workspace, clusterRoots, { config: this.#tools.config, fetchModule });
  }

  readonly #clusterRoots = once(async () => (await this.#layout()).clusterRoots());

  #answerTo(question: Question): Promise<unknown> {
    if (question.about === "cluster roots") return this.#clusterRoots();
    return "type" in question ? this.#definitions.outside.answerTo(question) : this.tracer.answerTo(question);
  }
}
