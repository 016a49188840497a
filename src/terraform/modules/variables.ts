import type { Block, Expression } from "../../hcl/syntax.ts";
import { attributeOf, constantText } from "../../hcl/walk.ts";
import { withSensitivity, written } from "../../value/build.ts";
import { ANY } from "../../value/type.ts";
import { unknown } from "../../value/unknown.ts";
import type { Value } from "../../value/value.ts";
import { evaluate, evaluatePart } from "../expressions/evaluate.ts";
import { tolerate } from "../expressions/failure.ts";
import { markedLike, NO_NAMES, type Scope } from "../expressions/scope.ts";
import { applyConstraint, readConstraint } from "../types/constraint.ts";

/** What a variable is given, by a module call or an environment. Failures go to the scope. */
export type Inputs = (variable: Block, scope: Scope) => Value | undefined;

/** The value of `var.NAME`. With neither an input nor a default it is unknown, and of its declared type. */
export function variableValue(variable: Block, inputs: Inputs, scope: Scope): Value {
  const { body, header, labels } = variable;
  const constants: Scope = { ...scope, names: NO_NAMES };
  const type = attributeOf(body, "type");
  const constraint = type ? readConstraint(type, (inner) => evaluate(inner, constants)) : ANY;
  const input = inputs(variable, scope);
  const fallback = attributeOf(body, "default");
  const usesDefault = !input || (input.kind === "null" && isSetTo(attributeOf(body, "nullable"), false));
  const given = usesDefault && fallback ? evaluatePart(fallback, constants) : input;
  const typed = (value: Value) =>
    type ? applyConstraint(scope.run.budget.admit(value), constraint, type.span) : value;
  const value = given
    ? markedLike(
        tolerate(header, scope, () => typed(given), constraint),
        given,
      )
    : unknown(`${scope.identity}:var.${labels[0]}`, written(header), constraint);
  return markedAsDeclared(value, variable);
}

/** Ephemeral values are kept out of the state because they are secrets, so they count as sensitive. */
export function markedAsDeclared(value: Value, { body }: Block): Value {
  const isSecret = ["sensitive", "ephemeral"].some((name) => isSetTo(attributeOf(body, name), true));
  return isSecret ? withSensitivity(value, true) : value;
}

function isSetTo(expression: Expression | undefined, wanted: boolean): boolean {
  return expression?.kind === "literal" ? expression.value === wanted : constantText(expression) === String(wanted);
}
