import { bool, nullValue, number, string } from "../../value/build.ts";
import { ANY, type Type } from "../../value/type.ts";
import { hasMarker, isMarker, markerFor, unknown } from "../../value/unknown.ts";
import type { Converter, Entry, Mapping, Origin, Sequence, Value } from "../../value/value.ts";
import type { Span } from "../../workspace/span.ts";
import { DOUBTS } from "../doubts.ts";
import { EvaluationError } from "../error.ts";
import type { Constraint } from "./constraint.ts";
import { hasSureKind, hasSureType, holdsUntyped, isUntyped, withDoubt } from "./doubt.ts";
import { numberText, parseNumber } from "./number.ts";
import { inSetOrder } from "./order.ts";
import { describeKind, elementsOf, sameType, typeOf } from "./type-of.ts";
import { canConvert, unify } from "./unify.ts";

export interface ConversionSite {
  readonly span: Span;
  readonly by: Converter;
  /** The type was unified from values, not declared. A conditional's always is. */
  readonly inferred?: boolean;
}

type ConstraintOf<Kind extends Constraint["kind"]> = Constraint & { readonly kind: Kind };

const BOOLS = new Map(Object.entries({ true: true, 1: true, false: false, 0: false }));

/** Terraform's conversion. Whatever changes its kind, at any depth, gets a `converted` step. */
export function convert(value: Value, type: Constraint, site: ConversionSite): Value {
  if (type.kind === "any") return value;
  if (value.kind === "null" || value.kind === "unknown") {
    if (!canConvert(value.type, type)) throw mismatch(value.type, type, site, DOUBTS.type);
    const staysUntyped = isUntyped(value) && isInferred(site) && type.kind !== "string";
    return staysUntyped ? value : { ...value, type: resolveAny(value.type, type) };
  }
  if ("items" in value) {
    if (type.kind === "list" || type.kind === "set") return toCollection(value, type, site);
    if (type.kind === "tuple" && value.kind === "tuple") return toTuple(value, type, site);
  } else if ("entries" in value) {
    if (type.kind === "map") return toCollection(value, type, site);
    if (type.kind === "object") return toObject(value, type, site);
  } else {
    const converted = value.kind === type.kind ? value : toPrimitive(value, type, originAfter(value, type, site));
    if (converted) return converted;
  }
  const isSure = hasSureKind(value) && !isInferred(site) && !("items" in value && type.kind === "tuple");
  throw mismatch(value, type, site, isSure ? undefined : DOUBTS.type);
}

function toPrimitive(value: Value, type: Type, origin: Origin): Value | undefined {
  const { sensitive } = value;
  if (type.kind === "string" && (value.kind === "bool" || value.kind === "number")) {
    const text = value.kind === "bool" ? String(value.value) : numberText(value.value);
    return {
      ...string(text, origin),
      sensitive,
      pieces: [{ kind: "computed", length: text.length, origin, sensitive }],
    };
  }
  if (value.kind !== "string" || (type.kind !== "bool" && type.kind !== "number")) return undefined;
  if (hasMarker(value.value)) {
    const marker = isMarker(value.value) ? value.value : markerFor(value.value);
    return { kind: "unknown", type, marker, origin, sensitive };
  }
  const read = type.kind === "bool" ? BOOLS.get(value.value) : parseNumber(value.value);
  if (read === undefined) return undefined;
  return { ...(typeof read === "boolean" ? bool(read, origin) : number(read, origin)), sensitive };
}

function toTuple(value: Sequence, type: ConstraintOf<"tuple">, site: ConversionSite): Value {
  if (value.items.length !== type.elements.length) {
    throw new EvaluationError(`A tuple of length ${type.elements.length} is required.`, site.span);
  }
  return { ...value, items: value.items.map((item, index) => convert(item, type.elements[index] ?? ANY, site)) };
}

function toObject(value: Mapping, type: ConstraintOf<"object">, site: ConversionSite): Value {
  const entries = new Map<string, Entry>();
  for (const [name, entry] of value.entries) {
    const wanted = type.attributes.get(name);
    if (wanted) entries.set(name, { key: entry.key, value: convert(entry.value, wanted, site) });
  }
  const unknownKey = [...value.entries.keys()].find(hasMarker);
  const origin: Origin = { step: "written", span: site.span };
  for (const [name, wanted] of type.attributes) {
    if (entries.has(name)) continue;
    if (!unknownKey && !type.optional?.has(name)) {
      throw new EvaluationError(`The attribute "${name}" is required.`, site.span);
    }
    const absent = unknownKey ? unknown(`${unknownKey}.${name}`, origin, wanted) : nullValue(origin, wanted);
    entries.set(name, { key: string(name, origin), value: absent });
  }
  return { kind: "object", entries, origin: originAfter(value, type, site), sensitive: value.sensitive };
}

function toCollection(
  value: Sequence | Mapping,
  type: ConstraintOf<"list" | "set" | "map">,
  site: ConversionSite,
): Value {
  const declared = elementsOf(value).map((item) => convert(item, type.element, site));
  const { items, element } = unifyElements(withDoubt(declared), type, site);
  const common = {
    element: element ?? resolveAny(value.element ?? ANY, type.element),
    origin: originAfter(value, type, site),
    sensitive: value.sensitive,
  };
  if ("items" in value) {
    return type.kind === "set"
      ? { kind: "set", items: inSetOrder(items), ...common }
      : { kind: "list", items, ...common };
  }
  const entries = Array.from(
    value.entries,
    ([name, { key, value }], at) => [name, { key, value: items[at] ?? value }] as const,
  );
  return { kind: "map", entries: new Map(entries), ...common };
}

/** Where the element type holds an `any`, the elements can still differ, and must now agree. */
function unifyElements(given: Value[], type: Type, site: ConversionSite): { items: Value[]; element?: Type } {
  let items = given;
  // The first round can end in a type such as set(any), which the second narrows. Sets get only one.
  const rounds = type.kind === "set" ? 1 : 2;
  for (let round = 0; round < rounds && !haveOneType(items); round += 1) {
    const element = unify(items.map(typeOf));
    if (element) items = items.map((item) => convert(item, element, { ...site, inferred: true }));
  }
  // An element of no type fits beside any other in a map, but not beside a collection in a list or set.
  const typed = items.filter((item) => typeOf(item).kind !== "any");
  if (haveOneType(type.kind === "map" ? typed : items)) {
    const model = typed[0] ?? items[0];
    const element = model && typeOf(model);
    return {
      items: items.map((item) => (item.kind === "null" && element ? { ...item, type: element } : item)),
      element,
    };
  }
  // Terraform knows the type of a resource's attribute, and may find that the elements agree.
  if (items.some(holdsUntyped)) return { items, element: ANY };
  const doubt = items.every(hasSureType) ? undefined : DOUBTS.type;
  throw new EvaluationError(`All elements of ${describeKind(type)} must have the same type.`, site.span, { doubt });
}

function haveOneType(items: readonly Value[]): boolean {
  const [first = ANY, ...rest] = items.map(typeOf);
  return rest.every((type) => sameType(type, first));
}

/** The wanted type, with each `any` replaced by what the given type has in its place. */
function resolveAny(given: Type, wanted: Type): Type {
  if (wanted.kind === "any") return given;
  if ("element" in wanted && "element" in given) {
    return { kind: wanted.kind, element: resolveAny(given.element, wanted.element) };
  }
  if (wanted.kind !== "object" || given.kind !== "object") return wanted;
  const attributes = Array.from(
    wanted.attributes,
    ([name, type]) => [name, resolveAny(given.attributes.get(name) ?? ANY, type)] as const,
  );
  return { kind: "object", attributes: new Map(attributes) };
}

function isInferred(site: ConversionSite): boolean {
  return site.inferred ?? site.by === "conditional";
}

function originAfter(value: Value, type: Type, { span, by }: ConversionSite): Origin {
  return value.kind === type.kind ? value.origin : { step: "converted", by, span, was: value, from: value.origin };
}

function mismatch(given: Type | Value, wanted: Type, site: ConversionSite, doubt?: string): EvaluationError {
  return new EvaluationError(`Terraform cannot convert this ${given.kind} to ${describeKind(wanted)}.`, site.span, {
    doubt,
  });
}
