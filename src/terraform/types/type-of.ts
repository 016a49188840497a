import { ANY, type Type } from "../../value/type.ts";
import type { Mapping, Sequence, Value } from "../../value/value.ts";

export function typeOf(value: Value): Type {
  switch (value.kind) {
    case "null":
    case "unknown":
      return value.type;
    case "list":
    case "set":
    case "map":
      return { kind: value.kind, element: value.element ?? ANY };
    case "tuple":
      return { kind: "tuple", elements: value.items.map(typeOf) };
    case "object":
      return {
        kind: "object",
        attributes: new Map(Array.from(value.entries, ([name, entry]) => [name, typeOf(entry.value)])),
      };
    default:
      return { kind: value.kind };
  }
}

export function sameType(a: Type, b: Type): boolean {
  if (a === b) return true;
  if (a.kind !== b.kind) return false;
  return pairedParts(a, b)?.every(([left, right]) => sameType(left, right)) ?? false;
}

/** The types directly inside a type. */
export function partsOf(type: Type): readonly Type[] {
  if ("element" in type) return [type.element];
  if (type.kind === "tuple") return type.elements;
  return type.kind === "object" ? [...type.attributes.values()] : [];
}

/** The parts of two types of one kind, side by side. Undefined if their lengths or attribute names differ. */
export function pairedParts(a: Type, b: Type): [Type, Type][] | undefined {
  const left = partsOf(a);
  const right = partsOf(b);
  if (left.length !== right.length) return undefined;
  if (a.kind !== "object" || b.kind !== "object") return left.map((part, index) => [part, right[index] ?? ANY]);
  if ([...a.attributes.keys()].some((name) => !b.attributes.has(name))) return undefined;
  return Array.from(a.attributes, ([name, part]) => [part, b.attributes.get(name) ?? ANY]);
}

export function elementsOf(collection: Sequence | Mapping): readonly Value[] {
  return "items" in collection ? collection.items : Array.from(collection.entries.values(), (entry) => entry.value);
}

/** Such as "a list" or "an object", for messages. */
export function describeKind({ kind }: Type | Value): string {
  if (kind === "null") return "null";
  if (kind === "any" || kind === "unknown") return "a value";
  return kind === "object" ? "an object" : `a ${kind}`;
}
