import { childrenOf } from "../../value/tree.ts";
import { hasMarker, isKnown } from "../../value/unknown.ts";
import type { Json, JsonObject, Mapping, Value } from "../../value/value.ts";
import { REFUSED } from "../api-server/decode.ts";
import type { Schema } from "../schema/schema.ts";
import { type Place, placeBelow, report } from "./place.ts";
import { checkPrecision, reportDropped } from "./reply.ts";
import { isIntOrString } from "./scalars.ts";

/** Whether the provider has no type for the node, and so converts nothing in it. */
export function isFreeForm(schema: Schema): boolean {
  if (schema.type === "object") return !schema.properties && !schema.values;
  return !schema.type && !isIntOrString(schema);
}

export function holdsFreeForm(schema: Schema): boolean {
  const inner = [...(schema.properties?.values() ?? []), schema.values, schema.items];
  return isFreeForm(schema) || inner.some((part) => part !== undefined && holdsFreeForm(part));
}

/** The reply is read as tuples and objects without nulls, and must have the very type that was planned. */
export function convertFreeForm(value: Value, place: Place, isInTyped = false): Json | undefined {
  if (value.kind === "unknown") return value.marker;
  if (value.kind === "null") {
    report(place, "null-vanishes", "the key left out, as a null is never sent");
    return undefined;
  }
  if (value.kind === "number") checkPrecision(value, place);
  if ("value" in value) return value.kind === "number" ? value.value.toNumber() : value.value;

  const isTyped = value.kind !== "tuple" && value.kind !== "object";
  if (isTyped && !isInTyped) {
    const needs = "items" in value ? `a tuple, not a ${value.kind}` : "an object, not a map";
    report(place, "typed-collection", needs, { shapes: ["items" in value ? "list" : "map"] });
  }
  const isEmpty = ("items" in value ? value.items.length : value.entries.size) === 0;
  const isMetadataField = place.path.length === 2 && place.path[0] === "metadata";
  const isLost = value.kind === "object" && !place.isFound && !place.isComputed;
  if (isEmpty && (isMetadataField || isLost)) reportDropped(place);

  const convert = (inner: Value, step: string | number) =>
    convertFreeForm(inner, placeBelow(place, step, {}), isInTyped || isTyped);
  if ("items" in value) return value.items.map((item, index) => convert(item, index) ?? REFUSED);
  return convertEntries(value, (key, inner) => convert(inner, key));
}

/** `convertEntry` gives undefined for what is left out. */
export function convertEntries(
  mapping: Mapping,
  convertEntry: (key: string, value: Value) => Json | undefined,
): JsonObject {
  return Object.fromEntries(
    [...mapping.entries].flatMap(([key, { value }]) => {
      const sent = hasMarker(key) ? REFUSED : convertEntry(key, value);
      return sent === undefined ? [] : [[key, sent]];
    }),
  );
}

/** A Terraform map holds values of one type, and the provider makes one even of values with free-form parts. */
export function checkOneType(map: Mapping, place: Place): void {
  const schema = place.schema.values ?? {};
  const known = [...map.entries].filter(([, { value }]) => value.kind !== "null" && isKnown(value));
  const types = known.map(([, { value }]) => freeFormTypes(value, schema).sort().join());
  const odd = known.find((_, index) => types[index] !== types[0]);
  if (odd) report(placeBelow(place, odd[0], {}), "wrong-type", "the same type as the other values of this map");
}

/** The part of a converted value's type that the schema does not settle, as a list of paths and types. */
function freeFormTypes(value: Value, schema: Schema): string[] {
  const isFree = isFreeForm(schema);
  if (value.kind === "null" || schema.values || !holdsFreeForm(schema)) return [];
  const below = childrenOf({ path: [], value }).flatMap(({ path: [step], value: inner }) => {
    const innerSchema = isFree ? {} : (schema.items ?? schema.properties?.get(String(step)));
    return innerSchema ? freeFormTypes(inner, innerSchema).map((type) => `${step}.${type}`) : [];
  });
  return isFree ? [value.kind, ...below] : below;
}
