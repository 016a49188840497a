import { halves } from "../collections.ts";
import { LIMITS } from "../limits.ts";
import { once } from "../memo.ts";
import { countOf, type Failure, type Simulation, type Stage, type Subject } from "../resources/model.ts";
import { changedPaths, type Patch } from "../resources/patch.ts";
import type { Hypothesis, RuleContext } from "../rules/rule.ts";
import { object, written } from "../value/build.ts";
import { valueAt } from "../value/tree.ts";
import type { Path, Value } from "../value/value.ts";
import { type Diagnosis, meaningOf } from "./diagnosis.ts";

/** How far the search of one resource has come: the diagnoses so far, and the simulation with all of their patches. */
export class Search {
  readonly diagnoses: Diagnosis[] = [];
  current: Simulation;
  readonly #known: ReadonlySet<string>;
  readonly #settled = new Set<string>();
  #patches: readonly Patch[] = [];
  #experiments = 0;
  #spares = 0;
  readonly #baseValues = once(() => this.subject.base?.read());

  /** `known` are diagnoses that held before a fix was laid over the code. They are tried first, and all at once. */
  constructor(
    readonly subject: Subject,
    readonly asWritten: Simulation,
    readonly base: Simulation | undefined,
    known: readonly Diagnosis[],
  ) {
    this.current = asWritten;
    this.#known = new Set(known.map(({ hypothesis }) => meaningOf(hypothesis)));
  }

  get context(): RuleContext {
    return this.contextOf(this.current);
  }

  contextOf({ values, chart }: Simulation): RuleContext {
    const { files, resource, isCompared = false } = this.subject.target;
    const { base } = this;
    return {
      files,
      resource,
      traits: this.subject.traits,
      root: values ?? object([], written(resource.block.header)),
      chart,
      base: base?.values && base.objects && { root: base.values, chart: base.chart },
      isChanged: (path) => isCompared && this.#differsFromBase(values, path),
      // Parsing a large chart's defaults is dear, and a release with few values never asks for them.
      get defaults() {
        return chart?.defaults;
      },
    };
  }

  #differsFromBase(values: Value | undefined, path: Path): boolean {
    if (!this.subject.base) return true;
    const old = this.#baseValues();
    const [was, is] = [old, values].map((root) => root && valueAt(root, path));
    return old !== undefined && changedPaths(was, is).length > 0;
  }

  /** The current failures that have no diagnosis yet. */
  get open(): Failure[] {
    return this.current.failures.filter((each) => !this.#settled.has(idOf(each)));
  }

  get isFull(): boolean {
    return this.diagnoses.length >= LIMITS.findingsPerResource;
  }

  /** Each diagnosis earns more experiments, so that their number grows in line with the faults. */
  get isExhausted(): boolean {
    return this.#experiments > this.#share;
  }

  get hasNoSpares(): boolean {
    return this.#spares > this.#share;
  }

  get #share(): number {
    return LIMITS.experimentsPerRelease + LIMITS.experimentsPerFinding * this.diagnoses.length;
  }

  isKnown(hypothesis: Hypothesis): boolean {
    return this.#known.has(meaningOf(hypothesis));
  }

  /** Simulates with more patches. For callers that bound their own number of calls. */
  simulate(patches: readonly Patch[]): Promise<Simulation> {
    return this.subject.simulate([...this.#patches, ...patches]);
  }

  /** Undefined once the resource has had its share. Only an experiment that takes a render counts. */
  async experiment(patches: readonly Patch[]): Promise<Simulation | undefined> {
    if (this.current.chart && this.current.values) this.#experiments += 1;
    return this.isExhausted ? undefined : this.simulate(patches);
  }

  /** An experiment that the verdict does not need. These have a share of their own, and running out of it is no gap. */
  async spare(patches: readonly Patch[]): Promise<Simulation | undefined> {
    this.#spares += 1;
    return this.hasNoSpares ? undefined : this.simulate(patches);
  }

  /**
   * Whether a simulation deploys, and runs into nothing that the current one does not. What an update refuses says
   * nothing about what was meant, so that is left to the verifier.
   */
  isNoWorse(after: Simulation): boolean {
    return after.objects !== undefined && this.addsNoFailure(after, (stage) => stage !== "update");
  }

  addsNoFailure(after: Simulation, counts: (stage: Stage) => boolean): boolean {
    return after.failures.every((each) => !counts(each.stage) || countOf(after, each) <= countOf(this.current, each));
  }

  /** For a diagnosis with no patch, whose failure therefore stays. */
  settle(failure: Failure, diagnosis: Diagnosis): void {
    this.diagnoses.push(diagnosis);
    this.#settled.add(idOf(failure));
  }

  /** Goes on from `after`, which was simulated with the patches. */
  advance(patches: readonly Patch[], after: Simulation, ...diagnoses: readonly Diagnosis[]): void {
    this.diagnoses.push(...diagnoses);
    this.#patches = [...this.#patches, ...patches];
    this.current = after;
  }
}

export function idOf(failure: Failure): string {
  return `${failure.key} ${"path" in failure ? failure.path : "span" in failure ? failure.span?.start : ""}`;
}

/** The smallest part of the items for which something still holds, found by taking away half at a time. */
export async function smallest<Item>(
  items: readonly Item[],
  holds: (some: readonly Item[]) => Promise<boolean>,
): Promise<readonly Item[]> {
  let kept = items;
  const takeAway = async (part: readonly Item[]): Promise<void> => {
    const rest = kept.filter((item) => !part.includes(item));
    if (await holds(rest)) kept = rest;
    else if (part.length > 1) for (const half of halves(part)) await takeAway(half);
  };
  if (items.length > 0) await takeAway(items);
  return kept;
}
