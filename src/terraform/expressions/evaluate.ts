import type { Expression, ExpressionOf } from "../../hcl/syntax.ts";
import { bool, nullValue, number, written } from "../../value/build.ts";
import type { Value } from "../../value/value.ts";
import { withinLimit } from "../types/number.ts";
import { evaluateCall } from "./call.ts";
import { evaluateFor, evaluateObject, evaluateTuple } from "./collections.ts";
import { evaluateConditional } from "./conditional.ts";
import { tolerate } from "./failure.ts";
import { evaluateBinary, evaluateUnary } from "./operators.ts";
import type { Scope } from "./scope.ts";
import { evaluateTemplate, writtenText } from "./template.ts";
import { evaluateSplat, evaluateTraversal } from "./traversal.ts";

/** Throws an EvaluationError where Terraform would stop, and a LimitError past a limit. */
export function evaluate(expression: Expression, scope: Scope): Value {
  const { budget } = scope.run;
  const value = budget.nested(() => evaluateKind(expression, scope));
  // Whatever takes a string searches it for markers.
  return value.kind === "string" ? budget.admit(value) : value;
}

/** For a part of something larger: if it fails, it alone becomes unknown. */
export function evaluatePart(expression: Expression, scope: Scope): Value {
  return tolerate(expression.span, scope, () => evaluate(expression, scope));
}

function evaluateKind(expression: Expression, scope: Scope): Value {
  const { budget } = scope.run;
  switch (expression.kind) {
    case "literal":
      return evaluateLiteral(expression);
    case "number": {
      const value = number(expression.digits, written(expression.span));
      withinLimit(value.value);
      return value;
    }
    case "template":
      return evaluateTemplate(expression, scope);
    case "tuple":
      return budget.admit(evaluateTuple(expression, scope));
    case "object":
      return budget.admit(evaluateObject(expression, scope));
    case "for":
      return budget.admit(evaluateFor(expression, scope));
    case "variable":
    case "member":
    case "index":
    case "splat-item":
      return evaluateTraversal(expression, scope);
    case "splat":
      return budget.admit(evaluateSplat(expression, scope));
    case "call":
      return evaluateCall(expression, scope);
    case "unary":
      return evaluateUnary(expression, scope);
    case "binary":
      return evaluateBinary(expression, scope);
    case "conditional":
      return evaluateConditional(expression, scope);
    case "parentheses":
      return evaluate(expression.inner, scope);
  }
}

function evaluateLiteral({ value, span }: ExpressionOf<"literal">): Value {
  if (value === null) return nullValue(written(span));
  return typeof value === "boolean" ? bool(value, written(span)) : writtenText(value, span, "quoted");
}
