import type { Span } from "../workspace/span.ts";
import type { EvaluationFailure } from "./model.ts";

type Details = Omit<EvaluationFailure, "message" | "span">;

/** Terraform itself would stop here, unless there is a `doubt`. The message names the cause, and never quotes a value. */
export class EvaluationError extends Error {
  override readonly name = "EvaluationError";
  readonly span: Span;
  readonly details: Details;

  constructor(message: string, span: Span, details: Details = {}) {
    // Sound code fails inside `try` all the time, and the stack would be most of the cost.
    const { stackTraceLimit } = Error;
    Error.stackTraceLimit = 0;
    super(message);
    Error.stackTraceLimit = stackTraceLimit;
    this.span = span;
    this.details = details;
  }

  get failure(): EvaluationFailure {
    return { span: this.span, message: this.message, ...this.details };
  }

  with(details: Details): EvaluationError {
    return new EvaluationError(this.message, this.span, { ...this.details, ...details });
  }
}
