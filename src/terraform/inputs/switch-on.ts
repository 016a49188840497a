import { LIMITS } from "../../limits.ts";
import { Memo } from "../../memo.ts";
import type { ResourceInstance } from "../model.ts";
import { type Chain, instancesAlong } from "../modules/instances.ts";
import type { Reading } from "./journal.ts";
import { type Assumption, assumptionsKey, type Input, inputKey, isAssumed } from "./model.ts";
import { isBlank } from "./open-defaults.ts";
import { mapParts } from "./premises.ts";
import type { Trials } from "./trials.ts";

/** What an evaluation of a block's `count` or `for_each`, and its callers', gives with some inputs. */
interface Outcome {
  readonly isOn: boolean;
  /** The likeliest first. */
  readonly forks: readonly Assumption[];
  /** Inputs that were read, and that no condition compares with a value. */
  readonly untested: readonly Input[];
}

/** The inputs that give a block an instance. The root's own come first, since more hangs on them than on a module's. */
export function switchFor(chain: Chain, trials: Trials): ResourceInstance["switch"] {
  const search = new SwitchSearch(chain, trials);
  const found =
    search.among(({ module }) => module === "") ?? (chain.calls.length > 0 ? search.among(() => true) : undefined);
  if (found) return search.fewestOf(found);
  return search.isCutShort ? undefined : "none";
}

class SwitchSearch {
  isCutShort = false;
  readonly #outcomes = new Memo<Outcome | undefined>();

  constructor(
    readonly chain: Chain,
    readonly trials: Trials,
  ) {}

  /** Tries the values that the conditions name. Where none is enough, the other inputs that they read become unknown. */
  among(counts: (input: Input) => boolean): readonly Assumption[] | undefined {
    const tried = new Map<string, readonly Assumption[]>();
    const descend = (assumptions: readonly Assumption[]): readonly Assumption[] | undefined => {
      const key = assumptionsKey(assumptions);
      if (tried.has(key)) return undefined;
      if (tried.size >= LIMITS.trialsPerBlock) return this.#cutShort();
      tried.set(key, assumptions);
      const { isOn, forks = [] } = this.#outcomeOf(assumptions) ?? {};
      if (isOn) return assumptions;
      for (const fork of forks.filter(({ input }) => counts(input))) {
        const others = assumptions.filter(({ input }) => inputKey(input) !== inputKey(fork.input));
        const flipsBack = others.length < assumptions.length && isBoolean(fork);
        const found = flipsBack ? undefined : descend([...others, fork]);
        if (found) return found;
      }
      return undefined;
    };
    const withUnknowns = (assumptions: readonly Assumption[]): readonly Assumption[] => {
      const untested = this.#outcomeOf(assumptions)?.untested ?? [];
      const open = untested.filter((input) => counts(input) && !isAssumed(input, assumptions));
      return [...assumptions, ...open.map((input): Assumption => ({ input, is: "any" }))];
    };
    return descend([]) ?? [...tried.values()].map(withUnknowns).find((each) => this.#outcomeOf(each)?.isOn);
  }

  fewestOf(assumptions: readonly Assumption[]): readonly Assumption[] {
    return assumptions.slice(0, LIMITS.trialsPerBlock).reduce((kept, spare) => {
      const rest = kept.filter((each) => each !== spare);
      return this.#outcomeOf(rest)?.isOn ? rest : kept;
    }, assumptions);
  }

  #outcomeOf(assumptions: readonly Assumption[]): Outcome | undefined {
    return this.#outcomes.get(assumptionsKey(assumptions), () => this.#evaluate(assumptions) ?? this.#cutShort());
  }

  #evaluate(assumptions: readonly Assumption[]): Outcome | undefined {
    const outcome = this.trials.run({ assumptions, watchesAll: true }, (root, premises) => {
      const isOn = instancesAlong(root, this.chain).some(({ failure }) => !failure) && !premises.isRefused;
      const { whole } = premises.journal;
      const { forks } = whole;
      return { isOn, forks, untested: isOn ? [] : untestedIn(whole.readings(false), forks) };
    });
    if (!outcome?.isOn) return outcome && { ...outcome, forks: inOrder(outcome.forks) };
    const verdict = this.trials.allows(this.chain, assumptions);
    return verdict && { isOn: verdict.isAllowed, forks: inOrder(verdict.forks), untested: [] };
  }

  #cutShort(): undefined {
    this.isCutShort = true;
  }
}

/** The outermost module's first, and of those the one that was tested last, since that has settled the result. */
function inOrder(forks: readonly Assumption[]): Assumption[] {
  return forks.toReversed().sort((a, b) => a.input.module.length - b.input.module.length);
}

function isBoolean({ is }: Assumption): boolean {
  return typeof is !== "string" && typeof is.value === "boolean";
}

/** A whole variable, or only its blanks if some other part of it is tested. */
function untestedIn(readings: readonly Reading[], tested: readonly Assumption[]): Input[] {
  return readings.flatMap(({ input: whole, value }) => {
    if (!value) return [];
    if (!tested.some(({ input }) => input.module === whole.module && input.variable === whole.variable)) return [whole];
    const blanks: Input[] = [];
    mapParts(value, whole, (part, input) => {
      if (isBlank(part) && part.kind !== "string" && !isAssumed(input, tested)) blanks.push(input);
      return [part, true];
    });
    return blanks;
  });
}
