import { SourceFiles } from "../edits/source-files.ts";
import { evaluateRoot } from "../terraform/evaluate-root.ts";
import type { Environment, Evaluation, Root } from "../terraform/model.ts";
import { findRoots, type RootOptions } from "../terraform/roots.ts";
import { isEmpty } from "../value/shape.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { inputsOf } from "./change/inputs.ts";
import type { Context, Target } from "./context.ts";
import { CrdCatalogue } from "./crd-catalogue.ts";
import { installedDefinition } from "./installed-definitions.ts";
import { checkManifestResource } from "./manifest/check-manifest.ts";
import { canonical, type Fault, gapAfter, type Outcome } from "./outcome.ts";
import { checkRelease } from "./release/check-release.ts";

/** A root module in one environment. */
export interface Deployment extends Pick<Evaluation, "notices" | "reads"> {
  readonly root: Root;
  readonly environment: Environment;
  readonly files: SourceFiles;
  readonly targets: readonly Target[];
}

export type Tools = Omit<Context, "crds">;

/** One state of the repository: the head, the base, or the head with a fix laid over it. Each part is worked out once. */
export class Revision {
  readonly workspace: Workspace;
  readonly context: Context;
  readonly #options: RootOptions;
  readonly #deployments = new Map<string, Promise<Deployment>>();
  readonly #outcomes = new WeakMap<Target, Promise<Outcome>>();
  readonly #firstOutcomes = new Map<string, Promise<Outcome>>();
  #roots: Promise<Root[]> | undefined;
  #everyTarget: Promise<Target[]> | undefined;

  constructor(workspace: Workspace, options: RootOptions, tools: Tools, crds?: CrdCatalogue) {
    this.workspace = workspace;
    this.#options = options;
    const installed = async (apiVersion: string, kind: string, rootFolder: string) => {
      this.#everyTarget ??= this.#findEveryTarget();
      return installedDefinition(await this.#everyTarget, apiVersion, kind, rootFolder, this.context);
    };
    this.context = { ...tools, crds: crds ?? new CrdCatalogue(workspace, tools.config.crds, installed) };
  }

  withFiles(workspace: Workspace): Revision {
    return new Revision(workspace, this.#options, this.context, this.context.crds);
  }

  roots(): Promise<Root[]> {
    this.#roots ??= findRoots(this.workspace, this.#options);
    return this.#roots;
  }

  async deployments(roots?: readonly Root[]): Promise<Deployment[]> {
    const wanted = roots ?? (await this.roots());
    return Promise.all(
      wanted.flatMap((root) => root.environments.map((environment) => this.deployment(root, environment))),
    );
  }

  deployment(root: Root, environment: Environment): Promise<Deployment> {
    const key = JSON.stringify([root.folder, environment]);
    const deployment = this.#deployments.get(key) ?? this.#evaluate(root, environment);
    this.#deployments.set(key, deployment);
    return deployment;
  }

  check(target: Target): Promise<Outcome> {
    const outcome = this.#outcomes.get(target) ?? this.#checkOnce(target);
    this.#outcomes.set(target, outcome);
    return outcome;
  }

  /** Most environments give a block the same arguments. A fault is traced in each, since its line may be another. */
  async #checkOnce(target: Target): Promise<Outcome> {
    const { resource, previous } = target;
    const key = JSON.stringify([
      resource.rootFolder,
      resource.address,
      inputsOf(resource),
      previous && canonical(previous),
    ]);
    const earlier = this.#firstOutcomes.get(key);
    if (earlier && (await earlier).faults.length === 0) return earlier;
    const check = resource.type === "helm_release" ? checkRelease : checkManifestResource;
    const outcome = check(target, this.context).then(
      (found) => ({
        ...found,
        faults: found.faults.filter((fault) => resource.enabled !== "off" || !comesFromBeingOff(fault)),
      }),
      (error: unknown): Outcome => ({ identity: resource.address, faults: [], gap: gapAfter(error), method: "" }),
    );
    this.#firstOutcomes.set(key, outcome);
    return outcome;
  }

  async #evaluate(root: Root, environment: Environment): Promise<Deployment> {
    const {
      resources,
      notices,
      reads,
      files: mounted,
    } = await evaluateRoot(this.workspace, root, environment, { fetchModule: this.context.sources.module });
    const files = new SourceFiles(mounted);
    const targets = resources.map((resource) => ({ resource, environment: environment.name, files, charts: mounted }));
    return { root, environment, notices, reads, files, targets };
  }

  /** A CRD may be installed by a folder that was not asked about. */
  async #findEveryTarget(): Promise<Target[]> {
    const roots = this.#options.paths
      ? await findRoots(this.workspace, { ...this.#options, paths: undefined })
      : undefined;
    return (await this.deployments(roots)).flatMap(({ targets }) => targets);
  }
}

/** A resource that is off mostly has inputs that are null or empty, and that whoever switches it on fills in. */
function comesFromBeingOff({ suspect }: Fault): boolean {
  return isEmpty(suspect.subject) || (suspect.rule === "invalid-value" && !suspect.fixes);
}
