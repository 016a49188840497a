import { availableParallelism } from "node:os";
import pLimit from "p-limit";
import { diagnose } from "../diagnose/diagnose.ts";
import type { Diagnosed, Diagnosis } from "../diagnose/diagnosis.ts";
import { Memo } from "../memo.ts";
import { codeDigestOf, inputDigestOf } from "../resources/inputs.ts";
import { type OutsideKind, uncheckedAfter } from "../resources/model.ts";
import { openResource } from "../resources/registry.ts";
import { outsideKindOf } from "../resources/stages/definitions.ts";
import type { Context, Target } from "../resources/target.ts";
import type { Tracer } from "./cache/tracer.ts";
import type { VerdictCache } from "./cache/verdicts.ts";
import { asPlanned } from "./change/planned.ts";
import type { ClusterDefinitions } from "./cluster/definitions.ts";
import { asInBranch } from "./inputs/branches.ts";
import { asIfSwitchedOn, withOpenDefaults, withoutOpenDefaults } from "./inputs/unset.ts";
import type { Checked } from "./occurrence.ts";
import type { AnalysisRequest } from "./request.ts";

/** Runs the search on the resources of one revision: once for each, and not at all where one is known to be clean. */
export class Checks {
  /** Enough checks at once to keep every processor rendering, and few enough to bound the memory. */
  readonly slots = pLimit(2 * availableParallelism() + 2);
  readonly #context: Context;
  readonly #verdicts: VerdictCache;
  readonly #definitions: ClusterDefinitions;
  readonly #tracer: Tracer;
  readonly #onProgress: AnalysisRequest["onProgress"];
  readonly #progress = { done: 0, total: 0 };
  readonly #diagnosed = new Memo<Promise<Diagnosed>, Target>(new WeakMap());
  readonly #firstOfItsKind = new Map<string, Promise<Diagnosed>>();

  constructor(
    context: Context,
    verdicts: VerdictCache,
    definitions: ClusterDefinitions,
    tracer: Tracer,
    onProgress: AnalysisRequest["onProgress"],
  ) {
    this.#context = context;
    this.#verdicts = verdicts;
    this.#definitions = definitions;
    this.#tracer = tracer;
    this.#onProgress = onProgress;
  }

  ofAll(targets: readonly Target[]): Promise<Checked[]> {
    const progress = this.#progress;
    progress.total += targets.length;
    return this.slots.map(targets, async (target) => {
      const diagnosed = await this.of(target);
      progress.done += 1;
      this.#onProgress?.(progress.done, progress.total);
      return { target, diagnosed };
    });
  }

  /** `known` are the diagnoses that the resource had before a fix. */
  of(target: Target, known?: readonly Diagnosis[]): Promise<Diagnosed> {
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
    if ((await diagnosed).unchecked?.code === "internal-error") this.#tracer.ofCode(target.root).hasFailed = true;
    return diagnosed;
  }

  async #hasSameDefinitions({ outsideKinds = [] }: Diagnosed, target: Target): Promise<boolean> {
    const { definitions } = this.#context;
    const reach = openResource(target, this.#context).objectType ? "anywhere" : "nearby";
    for (const [apiVersion, kind, digest] of outsideKinds) {
      const type = { apiVersion, kind };
      if (outsideKindOf(type, await definitions[reach](type, target))[2] !== digest) return false;
    }
    return true;
  }

  async #diagnose(target: Target, known?: readonly Diagnosis[]): Promise<Diagnosed> {
    const [context, verdicts] = [this.#context, this.#verdicts];
    const subject = openResource(target, context);
    const search = () => diagnose(subject, known);
    const terms = {
      isCompared: target.isCompared === true,
      stampOf: (kinds: readonly OutsideKind[]) => this.#definitions.stampOf(kinds, target),
      isSettled: () => this.#tracer.isSettled(this.#tracer.ofCheck(target.root)),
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
}
