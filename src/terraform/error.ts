import type { Span } from "../workspace/span.ts";
import type { EvaluationFailure } from "./model.ts";

/** Terraform itself would stop here. The message names the cause, and never quotes a value. */
export class EvaluationError extends Error {
  override readonly name = "EvaluationError";
  readonly span: Span;
  readonly yaml?: EvaluationFailure["yaml"];
  interpolation?: EvaluationFailure["interpolation"];

  constructor(message: string, span: Span, yaml?: EvaluationFailure["yaml"]) {
    super(message);
    this.span = span;
    this.yaml = yaml;
  }
}
