import { distinctBy } from "../collections.ts";
import { SourceFiles } from "../edits/source-files.ts";
import { Memo, once } from "../memo.ts";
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
import { ResultCache } from "./cache/results.ts";
import type { Question, Trace } from "./cache/trace.ts";
import { Tracer } from "./cache/tracer.ts";
import type { Vault } from "./cache/vault.ts";
import type { VerdictCache } from "./cache/verdicts.ts";
import { Checks } from "./checks.ts";
import { CrdFiles } from "./cluster/crd-files.ts";
import { ClusterDefinitions } from "./cluster/definitions.ts";
import type { History } from "./cluster/members.ts";
import { KubeVersions } from "./cluster/versions.ts";
import { Readers } from "./fixing/readers.ts";
import type { AnalysisRequest } from "./request.ts";
import { switchesOf } from "./scope.ts";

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
  readonly checks: Checks;
  readonly tracer: Tracer;
  readonly results: ResultCache;
  readonly readers = new Readers(this);
  /** Set once it is known what the change from a base reaches. */
  history?: History;
  readonly #definitions: ClusterDefinitions;
  readonly #options: AnalysisRequest;
  readonly #under: Underlay | undefined;
  readonly #inputs = new Memo<Inputs>();
  readonly #tools: Tools;
  readonly #deployments = new Memo<Promise<Deployment>>();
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
    this.checks = new Checks(this.context, verdicts, this.#definitions, this.tracer, options.onProgress);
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
  async deploymentOf({
    root: folder,
    environment: name,
  }: Pick<Target, "root" | "environment">): Promise<Deployment | undefined> {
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
