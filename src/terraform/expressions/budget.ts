import { LIMITS, LimitError } from "../../limits.ts";
import { Memo } from "../../memo.ts";
import type { Value } from "../../value/value.ts";
import { elementsOf } from "../types/type-of.ts";

/** What one value counts as, beside its text. */
const NODE_BYTES = 16;
/** How much of a value can be copied or walked in about the time of one expression. */
const BYTES_PER_STEP = 128;

/** Throwing a failure, hashing an identity or computing at 512 bits takes about as long as this many expressions. */
export const SLOW_STEP = 10;

/** No step is left for anything else either, so to give up one value does not help. */
export class OutOfSteps extends LimitError {}

/** Bounds the work of one root module, so that code written to explode ends with a LimitError. */
export class Budget {
  #rootSteps = 0;
  #resourceSteps = 0;
  #valueSteps = 0;
  #depth = 0;

  get isSpent(): boolean {
    return this.#rootSteps > LIMITS.stepsPerRoot;
  }

  /** Each resource gets steps of its own, so that one bomb leaves the others their share. */
  startResource(): void {
    this.#resourceSteps = 0;
    this.#valueSteps = 0;
  }

  /**
   * Counts a value's steps apart from those of what holds it, so that the one that passes the limit is the dear one.
   * Returns what `endValue` takes. A callback would cost stack at each level of an expression.
   */
  startValue(): number {
    const outer = this.#valueSteps;
    this.#valueSteps = 0;
    return outer;
  }

  endValue(outer: number): void {
    this.#valueSteps = outer;
  }

  spend(steps: number): void {
    this.#rootSteps += steps;
    this.#resourceSteps += steps;
    this.#valueSteps += steps;
    const { stepsPerValue, stepsPerResource, stepsPerRoot } = LIMITS;
    if (this.#resourceSteps > stepsPerResource) throw new OutOfSteps(tooLong(stepsPerResource, "resource"));
    if (this.#rootSteps > stepsPerRoot) throw new OutOfSteps(tooLong(stepsPerRoot, "root module"));
    if (this.#valueSteps > stepsPerValue) throw new LimitError(tooLong(stepsPerValue, "value"));
  }

  /** Pays for making or walking this much of a value. */
  charge(bytes: number): void {
    if (!(bytes <= LIMITS.valueBytes)) {
      throw new LimitError(`A value is larger than the limit of ${LIMITS.valueBytes / 2 ** 20} MiB`);
    }
    this.spend(bytes / BYTES_PER_STEP);
  }

  /** Pays for a value in full, also where its parts are shared: `[a, a]` takes twice as long to walk as `a`. */
  admit<V extends Value>(value: V): V {
    const { bytes, depth } = measure(value);
    if (depth > LIMITS.syntaxNesting) {
      throw new LimitError(`A value is nested deeper than the limit of ${LIMITS.syntaxNesting} levels`);
    }
    this.charge(bytes);
    return value;
  }

  /** Runs one expression inside another, or one that another refers to. */
  nested<Result>(evaluate: () => Result): Result {
    this.spend(1);
    if (this.#depth >= LIMITS.evaluationDepth) {
      throw new LimitError(
        `Expressions depend on each other deeper than the limit of ${LIMITS.evaluationDepth} levels`,
      );
    }
    this.#depth += 1;
    try {
      return evaluate();
    } finally {
      this.#depth -= 1;
    }
  }
}

function tooLong(limit: number, unit: string): string {
  return `Evaluation takes more than the limit of ${limit} steps for one ${unit}`;
}

interface Size {
  readonly bytes: number;
  readonly depth: number;
}

// Keyed by a collection's contents, which its copies with other origins share.
const sizes = new Memo<Size, object>(new WeakMap());

function measure(value: Value): Size {
  if (value.kind === "string") return { bytes: NODE_BYTES * (1 + value.pieces.length) + value.value.length, depth: 0 };
  if (!("items" in value || "entries" in value)) return { bytes: NODE_BYTES, depth: 0 };
  return sizes.get("items" in value ? value.items : value.entries, () => {
    const size = { bytes: NODE_BYTES, depth: 1 };
    for (const part of elementsOf(value).map(measure)) {
      size.bytes += part.bytes;
      size.depth = Math.max(size.depth, part.depth + 1);
    }
    if ("entries" in value) for (const name of value.entries.keys()) size.bytes += name.length;
    return size;
  });
}
