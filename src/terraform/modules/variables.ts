import type { Block } from "../../hcl/syntax.ts";
import { attributeOf, isSetTo } from "../../hcl/walk.ts";
import { isDeclaredSensitive } from "../../secrets/in-source.ts";
import { withSensitivity, written } from "../../value/build.ts";
import { ANY } from "../../value/type.ts";
import { unknown } from "../../value/unknown.ts";
import type { Value } from "../../value/value.ts";
import { DOUBTS } from "../doubts.ts";
import { EvaluationError } from "../error.ts";
import { evaluate, evaluatePart } from "../expressions/evaluate.ts";
import { tolerate } from "../expressions/failure.ts";
import { markedLike, NO_NAMES, type Scope } from "../expressions/scope.ts";
import type { Premises, Variable } from "../inputs/premises.ts";
import { applyConstraint, readConstraint, type Unset } from "../types/constraint.ts";

/** What a variable is given, by a module call or an environment. Failures go to the scope. */
export type Inputs = (variable: Block, scope: Scope) => Value | undefined;

/** The module instance that a variable belongs to. */
export interface Owner extends Pick<Variable, "module" | "openness"> {
  readonly inputs: Inputs;
  readonly premises?: Premises;
}

/** The value of `var.NAME`. With neither an input nor a default it is unknown, and of its declared type. */
export function variableValue(block: Block, { inputs, premises, ...owner }: Owner, scope: Scope): Value {
  const { body, header, labels } = block;
  const constants: Scope = { ...scope, names: NO_NAMES };
  const type = attributeOf(body, "type");
  const constraint = type ? readConstraint(type, (inner) => evaluate(inner, constants)) : ANY;
  const input = inputs(block, scope);
  const fallback = attributeOf(body, "default");
  const usesDefault = !input || (input.kind === "null" && isSetTo(body, "nullable", false));
  const given = usesDefault && fallback ? evaluatePart(fallback, constants) : input;
  const variable: Variable = {
    ...owner,
    block,
    type: constraint,
    isDefault: !input && fallback !== undefined,
    isUnset: !input,
  };
  const unset: Unset = (name, wanted, inner) => premises?.unset(variable, name, wanted, inner, type?.span ?? header);
  const retype = (value: Value): Value =>
    type ? applyConstraint(scope.run.budget.admit(value), constraint, type.span, unset) : value;
  const typed = (value: Value): Value => {
    try {
      if (usesDefault && !fallback) throw new EvaluationError("It is not nullable.", header);
      return retype(value);
    } catch (error) {
      throw error instanceof EvaluationError ? refusal(block, value, error, scope) : error;
    }
  };
  const own = given
    ? tolerate(header, scope, () => typed(given), constraint)
    : unknown(`${scope.identity}:var.${labels[0]}`, written(header), constraint);
  return markedAsDeclared(markedLike(premises?.settle(variable, own, retype) ?? own, given ?? own), block);
}

/** Points at the value, which is what the author can change. */
function refusal({ labels }: Block, given: Value, error: EvaluationError, scope: Scope): EvaluationError {
  // Terragrunt hands a root its inputs as text, which Terraform parses again.
  const doubt = scope.run.isTerragrunt && scope.identity === "" ? DOUBTS.type : error.details.doubt;
  const message = `The variable "${labels[0]}" does not accept this value. ${error.message}`;
  return new EvaluationError(message, given.origin.span, { doubt });
}

function markedAsDeclared(value: Value, block: Block): Value {
  return isDeclaredSensitive(block) ? withSensitivity(value, true) : value;
}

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
