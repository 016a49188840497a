import type { Block } from "../../hcl/syntax.ts";
import { attributeOf } from "../../hcl/walk.ts";
import type { Value } from "../../value/value.ts";
import { EvaluationError } from "../error.ts";
import { evaluate, evaluatePart } from "../expressions/evaluate.ts";
import { tolerate } from "../expressions/failure.ts";
import { markedLike, NO_NAMES, type Scope } from "../expressions/scope.ts";
import { applyConstraint, readConstraint } from "../types/constraint.ts";
import { markedAsDeclared } from "./variables.ts";

/** The value of an `output` block, converted to its `type` as a variable's is. */
export function outputValue(output: Block, scope: Scope): Value {
  const { body, header, labels } = output;
  const expression = attributeOf(body, "value");
  if (!expression) throw new EvaluationError("This output has no value.", header);
  const given = evaluatePart(expression, scope);
  const type = attributeOf(body, "type");
  if (!type) return markedAsDeclared(given, output);
  const constraint = readConstraint(type, (inner) => evaluate(inner, { ...scope, names: NO_NAMES }));
  const typed = (): Value => {
    try {
      return applyConstraint(scope.run.budget.admit(given), constraint, type.span, undefined, "output");
    } catch (error) {
      if (!(error instanceof EvaluationError)) throw error;
      const message = `The type of the output "${labels[0]}" does not accept this value. ${error.message}`;
      throw new EvaluationError(message, expression.span, { doubt: error.details.doubt });
    }
  };
  return markedAsDeclared(markedLike(tolerate(header, scope, typed, constraint), given), output);
}
