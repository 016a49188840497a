import type { Expression, ExpressionOf } from "../../hcl/syntax.ts";
import { passed, string, tuple, written } from "../../value/build.ts";
import { scalarText } from "../../value/text.ts";
import { ANY, NUMBER, type Type } from "../../value/type.ts";
import { hasMarker, isKnown, unknown } from "../../value/unknown.ts";
import type { Mapping, Sequence, Value } from "../../value/value.ts";
import type { Span } from "../../workspace/span.ts";
import { EvaluationError } from "../error.ts";
import { describeKind, typeOf } from "../types/type-of.ts";
import { evaluate } from "./evaluate.ts";
import { turnScope } from "./loop.ts";
import { missingElement, nearNameHint, type Step } from "./missing-element.ts";
import { operand, textOf } from "./operand.ts";
import { bind, markedLike, type Reference, type Resolved, type Scope, unknownAt } from "./scope.ts";

/** No identifier is spelt like this. */
const SPLAT_ITEM = "*";

/** Evaluates all of `a.b[c].d` as one step of a value's journey. */
export function evaluateTraversal(expression: Expression, scope: Scope): Value {
  const { span } = expression;
  const steps: { step: Step; key: Value }[] = [];
  let start = expression;
  for (; start.kind === "member" || start.kind === "index"; start = start.target) {
    const key = start.kind === "member" ? string(start.name, written(span)) : evaluate(start.key, scope);
    steps.unshift({ step: start, key });
  }
  const keys = steps.map(({ key }) => key);
  const { value, used } =
    start.kind === "variable" || start.kind === "splat-item"
      ? resolve({ name: start.kind === "variable" ? start.name : SPLAT_ITEM, keys, span }, scope)
      : { value: evaluate(start, scope), used: 0 };
  if (scope.strict) scope.run.forks?.asks(value, keys.slice(used));
  const found = steps
    .slice(used)
    .reduce((outer, { step, key }) => markedLike(elementAt(outer, key, step, span, scope), outer, key), value);
  return passed(found, span);
}

export function evaluateSplat({ target, each, span }: ExpressionOf<"splat">, scope: Scope): Value {
  const source = evaluate(target, scope);
  if (source.kind === "unknown") return markedLike(unknownAt(span, scope), source);
  if (source.kind === "null" && ["list", "set", "tuple"].includes(source.type.kind)) {
    throw new EvaluationError("A splat cannot be applied to a list that is null.", span);
  }
  const sources = "items" in source ? source.items : source.kind === "null" ? [] : [source];
  const items = sources.map((item, index) => {
    const turn = turnScope(scope, string(String(index), item.origin));
    return evaluate(each, bind(turn, SPLAT_ITEM, item));
  });
  const result = markedLike(tuple(items, written(span)), source);
  if (source.kind !== "list" && source.kind !== "set") return result;
  const whole = each.kind === "splat-item" ? source.element : undefined;
  return { ...result, kind: "list", element: items[0] ? typeOf(items[0]) : (whole ?? ANY) };
}

function resolve(reference: Reference, scope: Scope): Resolved {
  for (let binding = scope.bindings; binding; binding = binding.outer) {
    if (binding.name === reference.name) return { value: binding.value, used: 0 };
  }
  const resolved = scope.names.resolve(reference, scope);
  if (resolved) return resolved;
  const { name, span } = reference;
  throw new EvaluationError(
    `There is no variable named ${name}.${nearNameHint(name, () => scope.names.known?.() ?? [], scope)}`,
    span,
  );
}

function elementAt(outer: Value, key: Value, step: Step, span: Span, scope: Scope): Value {
  const name = scalarText(key);
  if (name === undefined) throw new EvaluationError(`An index cannot be ${describeKind(key)}.`, span);
  if (outer.kind === "unknown") {
    const type = elementType(outer.type, name);
    if (!type) throw missingElement(outer, step, scope);
    return unknown(`${outer.marker}.${name}`, written(span), type);
  }
  if (outer.kind === "set" || !("items" in outer || "entries" in outer)) throw missingElement(outer, step, scope);
  if ("items" in outer && step.kind === "member") throw missingElement(outer, step, scope);
  if (step.kind === "index") scope.run.forks?.indexes(outer, key);
  const found = "items" in outer ? itemAt(outer, key, span) : outer.entries.get(textOf(key, span).value)?.value;
  // A sensitive key marks a copy of all that it finds.
  if (found) return key.sensitive ? scope.run.budget.admit(found) : found;
  if (!isKnown(key) || hasUnknownKeys(outer, scope)) return unknownAt(span, scope, outer.element);
  throw missingElement(outer, step, scope);
}

function itemAt(sequence: Sequence, key: Value, span: Span): Value | undefined {
  const index = operand(key, NUMBER, span);
  return index.kind === "number" ? sequence.items[index.value.toNumber()] : undefined;
}

function hasUnknownKeys(collection: Sequence | Mapping, scope: Scope): boolean {
  if ("items" in collection) return false;
  scope.run.budget.charge(collection.entries.size);
  return [...collection.entries.keys()].some(hasMarker);
}

function elementType(type: Type, name: string): Type | undefined {
  if (type.kind === "any" || hasMarker(name)) return "element" in type ? type.element : ANY;
  if (type.kind === "list" || type.kind === "map") return type.element;
  if (type.kind === "tuple") return type.elements[Number(name)];
  if (type.kind !== "object") return undefined;
  return type.attributes.get(name) ?? ([...type.attributes.keys()].some(hasMarker) ? ANY : undefined);
}
