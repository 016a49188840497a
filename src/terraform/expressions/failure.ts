import { LimitError } from "../../limits.ts";
import { written } from "../../value/build.ts";
import type { Type } from "../../value/type.ts";
import { unknown } from "../../value/unknown.ts";
import type { Value } from "../../value/value.ts";
import type { Span } from "../../workspace/span.ts";
import { DOUBTS } from "../doubts.ts";
import { EvaluationError } from "../error.ts";
import type { EvaluationFailure } from "../model.ts";
import { Failures } from "./failures.ts";
import { type Scope, unknownAt } from "./scope.ts";

/** Outside `try` and `can`, turns a failure into an unknown, so that what lies around it is still checked. */
export function tolerate(span: Span, scope: Scope, compute: () => Value, type?: Type): Value {
  if (scope.strict) return compute();
  try {
    return compute();
  } catch (error) {
    if (!(error instanceof EvaluationError)) throw error;
    return failed(error, span, scope, type);
  }
}

/** Like `tolerate`, for a whole argument: a limit stops here too, with a notice. */
export function withinLimits(span: Span, scope: Scope, compute: () => Value): Value {
  try {
    return tolerate(span, scope, compute);
  } catch (error) {
    if (!(error instanceof LimitError)) throw error;
    scope.run.files.notice("limit", span, error.message);
    // With no budget left, the unknown cannot be named by its text.
    const value = unknown(`${scope.identity}:limit`, written(span));
    scope.failures.add(value.marker, { span, message: `${error.message}.`, doubt: DOUBTS.limit });
    return value;
  }
}

export function failed(error: EvaluationError, span: Span, scope: Scope, type?: Type): Value {
  const value = unknownAt(span, scope, type);
  scope.failures.add(value.marker, failureIn(scope, error));
  return value;
}

/** Adds the doubts of the place. They come first, since that of a missing file must stand for no other. */
export function failureIn(scope: Scope, { failure }: EvaluationError): EvaluationFailure {
  const isJson = /\.(tf|tofu)\.json$/.test(failure.span.file);
  const doubt = scope.doubt ?? scope.failures.guess ?? (isJson ? DOUBTS.json : failure.doubt);
  return doubt === undefined ? failure : { ...failure, doubt };
}

/** For what Terraform may skip or forgive: every failure in it gets the doubt. */
export function doubting<Result>(doubt: string, scope: Scope, compute: (scope: Scope) => Result): Result {
  try {
    return compute({ ...scope, doubt: scope.doubt ?? doubt });
  } catch (error) {
    throw error instanceof EvaluationError ? error.with({ doubt }) : error;
  }
}

type Outcome = { readonly value: Value; readonly failures: Failures } | LimitError | "running";

/** Named values, such as locals, each computed when it is first asked for. */
export class LazyValues {
  readonly #outcomes = new Map<string, Outcome>();

  /** `home` is the scope that the values are written in. No `try` around a reference reaches into it. */
  constructor(readonly home: Scope) {}

  get(name: string, span: Span, reader: Scope, compute: (scope: Scope) => Value): Value {
    const outcome = this.#outcomes.get(name) ?? this.#compute(name, span, compute);
    if (outcome === "running") {
      return failed(new EvaluationError("This value depends on itself.", span, { doubt: DOUBTS.cycle }), span, reader);
    }
    if (outcome instanceof LimitError) throw outcome;
    reader.failures.adopt(outcome.failures);
    return outcome.value;
  }

  #compute(name: string, span: Span, compute: (scope: Scope) => Value): Outcome {
    const scope: Scope = { ...this.home, failures: new Failures() };
    this.#outcomes.set(name, "running");
    let outcome: Outcome;
    try {
      outcome = { value: tolerate(span, scope, () => compute(scope)), failures: scope.failures };
    } catch (error) {
      if (!(error instanceof LimitError)) throw error;
      outcome = error;
    }
    this.#outcomes.set(name, outcome);
    return outcome;
  }
}
