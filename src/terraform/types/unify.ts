import { ANY, type Type } from "../../value/type.ts";
import type { Constraint } from "./constraint.ts";
import { pairedParts, partsOf, sameType } from "./type-of.ts";

/** The one type that Terraform converts all of these to, if there is one. */
export function unify(types: readonly Type[]): Type | undefined {
  const [first] = types;
  if (!first || types.every((type) => sameType(type, first))) return first;
  const kinds = new Set(types.map((type) => type.kind));
  const hasAny = kinds.delete("any");
  if (kinds.size === 1 && !types.some(isPrimitive)) return hasAny ? ANY : unifyOneKind(first, types);
  if (kinds.has("object") && kinds.has("tuple")) return undefined;
  if (kinds.size === 2 && !hasAny) {
    const unified =
      (kinds.has("map") && kinds.has("object") && unifyAsCollections("map", types)) ||
      (kinds.has("list") && kinds.has("tuple") && unifyAsCollections("list", types));
    if (unified) return unified;
  }
  return byPreference(types).find((candidate) => types.every((type) => canConvert(type, candidate)));
}

/** Whether some value of the first type converts to the second. */
export function canConvert(from: Type, to: Constraint): boolean {
  if (from.kind === "any" || to.kind === "any") return true;
  if (isPrimitive(from) || isPrimitive(to)) {
    return isPrimitive(from) && isPrimitive(to) && (from.kind === to.kind || [from.kind, to.kind].includes("string"));
  }
  if (isKeyed(from) !== isKeyed(to)) return false;
  if ("element" in to) return canCollect(from, to.kind, to.element);
  if (to.kind !== "object") {
    return from.kind === "tuple" && (pairedParts(from, to)?.every(([a, b]) => canConvert(a, b)) ?? false);
  }
  return [...to.attributes].every(([name, wanted]) => {
    const isOptional = to.optional?.has(name) ?? false;
    if (from.kind === "map") return isOptional || canConvert(from.element, wanted);
    const given = from.kind === "object" ? from.attributes.get(name) : undefined;
    return given ? canConvert(given, wanted) : isOptional;
  });
}

export function isPrimitive({ kind }: Type): boolean {
  return kind === "string" || kind === "number" || kind === "bool";
}

function isKeyed({ kind }: Type): boolean {
  return kind === "map" || kind === "object";
}

function canCollect(from: Type, kind: "list" | "set" | "map", element: Type): boolean {
  const parts = partsOf(from);
  if (element.kind !== "any" || parts.length === 0) return parts.every((part) => canConvert(part, element));
  const unified = unify(parts);
  return unified?.kind === "any" && kind !== "map" ? parts.every((part) => part.kind === "any") : unified !== undefined;
}

/** Objects with the same attributes and tuples of one length keep their kind. Others become maps and lists. */
function unifyOneKind(first: Type, types: readonly Type[]): Type | undefined {
  if ("element" in first) return collectionOf(first.kind, types);
  const rows = types.map((type) => pairedParts(first, type));
  if (rows.includes(undefined)) return collectionOf(first.kind === "object" ? "map" : "list", types);
  const columns: Type[] = [];
  for (const index of partsOf(first).keys()) {
    const column = unify(rows.map((row) => row?.[index]?.[1] ?? ANY));
    if (!column) return undefined;
    columns.push(column);
  }
  if (first.kind !== "object") return { kind: "tuple", elements: columns };
  const names = [...first.attributes.keys()];
  return { kind: "object", attributes: new Map(names.map((name, index) => [name, columns[index] ?? ANY])) };
}

function collectionOf(kind: "list" | "set" | "map", types: readonly Type[]): Type | undefined {
  const element = unify(types.flatMap(partsOf));
  return element && types.every((type) => canConvert(type, { kind, element })) ? { kind, element } : undefined;
}

/** The objects among maps, or the tuples among lists, must first agree with each other. */
function unifyAsCollections(kind: "list" | "map", types: readonly Type[]): Type | undefined {
  const structures = types.filter((type) => type.kind !== kind);
  const collected = collectionOf(kind, structures);
  return collected && unify(types.map((type) => (type.kind === kind ? type : collected)));
}

const PREFERENCE: readonly Type["kind"][] = [
  "string",
  "number",
  "bool",
  "list",
  "tuple",
  "set",
  "map",
  "object",
  "any",
];

/** The most general type first. */
function byPreference(types: readonly Type[]): Type[] {
  const primitives = new Map(types.filter(isPrimitive).map((type) => [type.kind, type]));
  return [...primitives.values(), ...types.filter((type) => !isPrimitive(type))].sort(compareTypes);
}

function compareTypes(a: Type, b: Type): number {
  if (a.kind !== b.kind) return PREFERENCE.indexOf(a.kind) - PREFERENCE.indexOf(b.kind);
  const orders = pairedParts(a, b)?.map(([left, right]) => compareTypes(left, right)) ?? [];
  return Number(orders.some((order) => order > 0)) - Number(orders.some((order) => order < 0));
}
