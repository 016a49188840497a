import type { ExpressionOf } from "../../hcl/syntax.ts";
import { constantText, dottedName } from "../../hcl/walk.ts";
import { nearestName } from "../../report/near-names.ts";
import type { Type } from "../../value/type.ts";
import type { Value } from "../../value/value.ts";
import { DOUBTS } from "../doubts.ts";
import { EvaluationError } from "../error.ts";
import { hasSureKind } from "../types/doubt.ts";
import { describeKind } from "../types/type-of.ts";
import type { Scope } from "./scope.ts";

/** One `.name` or `[key]` of a traversal. */
export type Step = ExpressionOf<"member" | "index">;

/** The failure of a step that finds nothing. It names a key only as the source has it, since a computed one is a value. */
export function missingElement(outer: Value, step: Step, scope: Scope): EvaluationError {
  const shape = outer.kind === "unknown" ? outer.type : outer;
  const span = { ...step.span, start: Math.max(step.span.start, Math.min(step.target.span.end, step.span.end - 1)) };
  const subject = step.target.kind === "template" ? undefined : dottedName(step.target);
  const key = writtenKey(step);
  if (shape.kind === "object" || shape.kind === "map") {
    const noun = shape.kind === "map" ? "key" : "attribute";
    const hint = key === undefined || outer.sensitive ? "" : nearNameHint(key, () => keysOf(shape), scope);
    const what = key === undefined ? `such ${noun}` : `${noun} "${key}"`;
    return new EvaluationError(`${subject ?? `This ${shape.kind}`} has no ${what}.${hint}`, span);
  }
  if ((shape.kind === "list" || shape.kind === "tuple") && step.kind === "index") {
    const what = key === undefined ? "such index" : `index ${key}`;
    return new EvaluationError(`${subject ?? `This ${shape.kind}`} has no ${what}.`, span);
  }
  const what = step.kind === "member" ? `the attribute "${key}"` : "an element";
  const of = subject === undefined ? describeKind(shape) : `${subject}, which is ${describeKind(shape)}`;
  const doubt = hasSureKind(outer) ? undefined : DOUBTS.type;
  return new EvaluationError(`Terraform cannot take ${what} of ${of}.`, span, { doubt });
}

function writtenKey(step: Step): string | undefined {
  if (step.kind === "member") return step.name;
  return step.key.kind === "number" ? step.key.digits : constantText(step.key);
}

function keysOf(shape: Value | Type): Iterable<string> {
  if ("entries" in shape) return [...shape.entries].flatMap(([name, { key }]) => (key.sensitive ? [] : [name]));
  return "attributes" in shape ? shape.attributes.keys() : [];
}

/** A sentence to append to a message, if a known name is near. Any two very short names are. */
export function nearNameHint(name: string, known: () => Iterable<string>, scope: Scope): string {
  // Sound code fails inside `try` all the time, and nobody reads those messages.
  if (scope.strict || name.length <= 2) return "";
  const names = [...known()];
  scope.run.budget.spend(names.length);
  const near = nearestName(name, names);
  return near === undefined ? "" : ` Did you mean "${near}"?`;
}
