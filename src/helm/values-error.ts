import type { ValuesFailure } from "./model.ts";

/** Carries a failure out of the recursion that computes values. */
export class ValuesError extends Error {
  override readonly name = "ValuesError";
  readonly failure: ValuesFailure;

  constructor(failure: ValuesFailure) {
    super(failure.message);
    this.failure = failure;
  }
}
