import type { Expression, ExpressionOf } from "../../hcl/syntax.ts";
import { string, withSensitivity, written } from "../../value/build.ts";
import { ANY } from "../../value/type.ts";
import type { Converter, Entry, Mapping, Value } from "../../value/value.ts";
import type { Span } from "../../workspace/span.ts";
import { DOUBTS } from "../doubts.ts";
import { EvaluationError } from "../error.ts";
import { convert } from "./convert.ts";

/** A type whose objects may have optional attributes. Each of the two can be used as the other. */
export type Constraint =
  | { readonly kind: "any" | "string" | "number" | "bool" }
  | { readonly kind: "list" | "set" | "map"; readonly element: Constraint }
  | { readonly kind: "tuple"; readonly elements: readonly Constraint[] }
  | {
      readonly kind: "object";
      readonly attributes: ReadonlyMap<string, Constraint>;
      /** The optional attributes, each with its default if it has one. */
      readonly optional?: ReadonlyMap<string, Entry | undefined>;
    };

/** May give a value to an optional attribute that is not set, in the place of its default. */
export type Unset = (name: string, type: Constraint, fallback: Value | undefined) => Value | undefined;

type Evaluate = (expression: Expression) => Value;

/** Reads the `type` of a variable. `evaluate` gives the defaults in `optional()`. */
export function readConstraint(expression: Expression, evaluate: Evaluate): Constraint {
  if (expression.kind === "parentheses") return readConstraint(expression.inner, evaluate);
  if (expression.kind === "variable") {
    const { name } = expression;
    if (name === "any" || name === "string" || name === "number" || name === "bool") return { kind: name };
    if (name === "list" || name === "map") return { kind: name, element: ANY };
  }
  if (expression.kind === "call" && expression.arguments.length === 1) {
    const { name } = expression;
    const [inner] = expression.arguments;
    if (inner && (name === "list" || name === "set" || name === "map")) {
      return { kind: name, element: readConstraint(inner, evaluate) };
    }
    if (name === "tuple" && inner?.kind === "tuple") {
      return { kind: "tuple", elements: inner.items.map((item) => readConstraint(item, evaluate)) };
    }
    if (name === "object" && inner?.kind === "object") return readObject(inner, evaluate);
  }
  throw new EvaluationError("This is not a valid type constraint.", expression.span, { doubt: DOUBTS.version });
}

/** Fills in the defaults and converts, as Terraform does with a variable's value. `span` is the variable's `type`. */
export function applyConstraint(
  value: Value,
  constraint: Constraint,
  span: Span,
  unset?: Unset,
  by: Converter = "variable",
): Value {
  return convert(withDefaults(value, constraint, unset), constraint, { span, by });
}

function readObject(expression: ExpressionOf<"object">, evaluate: Evaluate): Constraint {
  const attributes = new Map<string, Constraint>();
  const optional = new Map<string, Entry | undefined>();
  for (const { key, value } of expression.items) {
    if (key.kind !== "literal") throw new EvaluationError("An attribute's name must be a bare word.", key.span);
    const name = String(key.value);
    const isOptional = value.kind === "call" && value.name === "optional";
    const [type = value, fallback] = isOptional ? value.arguments : [];
    attributes.set(name, readConstraint(type, evaluate));
    if (isOptional) optional.set(name, fallback && { key: string(name, written(key.span)), value: evaluate(fallback) });
  }
  return { kind: "object", attributes, optional };
}

function withDefaults(value: Value, constraint: Constraint | undefined, unset?: Unset): Value {
  if (!constraint || !("element" in constraint || "elements" in constraint || "attributes" in constraint)) return value;
  const element = "element" in constraint ? constraint.element : undefined;
  if ("items" in value) {
    const elements = constraint.kind === "tuple" ? constraint.elements : [];
    return { ...value, items: value.items.map((item, index) => withDefaults(item, element ?? elements[index], unset)) };
  }
  if (!("entries" in value)) return value;
  const attributes = constraint.kind === "object" ? constraint.attributes : undefined;
  const entries = filledEntries(value, constraint, unset);
  for (const [name, entry] of entries) {
    entries.set(name, { key: entry.key, value: withDefaults(entry.value, element ?? attributes?.get(name), unset) });
  }
  return { ...value, entries };
}

/** A default also replaces an explicit null. */
function filledEntries(value: Mapping, constraint: Constraint, unset?: Unset): Map<string, Entry> {
  const entries = new Map(value.entries);
  if (constraint.kind !== "object") return entries;
  for (const [name, fallback] of constraint.optional ?? []) {
    const other = entries.has(name)
      ? undefined
      : unset?.(name, constraint.attributes.get(name) ?? ANY, fallback?.value);
    if (other) entries.set(name, { key: string(name, other.origin), value: other });
    if (!fallback || (entries.get(name)?.value.kind ?? "null") !== "null") continue;
    entries.set(name, value.sensitive ? { ...fallback, value: withSensitivity(fallback.value, true) } : fallback);
  }
  return entries;
}
