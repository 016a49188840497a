// The OpenAPI checks on a custom resource.

import { isDeepStrictEqual } from "node:util";
import { goPattern } from "../../go-pattern.ts";
import { counted } from "../../report/phrase.ts";
import { isJsonObject, jsonAt } from "../../value/path.ts";
import { hasMarker } from "../../value/unknown.ts";
import type { Json, JsonObject, Path } from "../../value/value.ts";
import type { Problem } from "../problem.ts";
import { type Schema, schemaBelow } from "../schema/schema.ts";
import { BASE64 } from "./formats.ts";
import { fitsShape, holdsUnknown, invalidValue, missingField, notAMember, wrongType } from "./shape.ts";

export function checkConstraints(json: Json, schema: Schema, path: Path): Problem[] {
  if (json === null && schema.nullable) return [];
  if (!fitsShape(json, schema)) return [wrongType(path, schema)];
  if (json === null || (typeof json === "string" && hasMarker(json))) return [];
  if (schema.enum && !holdsUnknown(json) && !schema.enum.some((member) => isDeepStrictEqual(member, json))) {
    return [notAMember(path, schema, schema.enum)];
  }
  const needs = ownNeeds(json, schema) ?? alternativeNeeds(json, schema, path);
  return [
    ...(needs ? [invalidValue(path, schema, needs)] : []),
    ...(schema.allOf ?? []).flatMap((part) => checkConstraints(json, part, path)),
    ...(isJsonObject(json) ? checkEntries(json, schema, path) : []),
    ...(Array.isArray(json) ? checkItems(json, schema, path) : []),
  ];
}

/** Items that repeat an earlier one, in a list that is declared a set or a map. */
export function repeatedItems(items: readonly Json[], schema: Schema, path: Path): Problem[] {
  const { uniqueBy } = schema;
  if (!uniqueBy) return [];
  const needs = uniqueBy.length > 0 ? `a ${uniqueBy.join(" and ")} that no other item has` : "no item twice";
  const seen = new Set<string>();
  return items.flatMap((item, index) => {
    const parts = uniqueBy.length > 0 ? uniqueBy.map((key) => jsonAt(item, [key])) : [item];
    const identity = JSON.stringify(parts);
    const isRepeat = seen.has(identity) && parts[0] !== undefined && !hasMarker(identity);
    seen.add(identity);
    return isRepeat ? [invalidValue([...path, index, ...uniqueBy.slice(0, 1)], {}, needs)] : [];
  });
}

function checkItems(items: readonly Json[], schema: Schema, path: Path): Problem[] {
  const inner = items.flatMap((item, index) => checkConstraints(item, schema.items ?? {}, [...path, index]));
  return [...inner, ...repeatedItems(items, schema, path)];
}

function checkEntries(json: JsonObject, schema: Schema, path: Path): Problem[] {
  const schemaOf = (key: string) => schemaBelow(schema, key) ?? {};
  const known = Object.entries(json).filter(([key]) => !hasMarker(key));
  const required = known.length === Object.keys(json).length ? (schema.required ?? []) : [];
  return [
    ...required.filter((key) => !Object.hasOwn(json, key)).map((key) => missingField([...path, key], schemaOf(key))),
    ...known.flatMap(([key, value]) => checkConstraints(value, schemaOf(key), [...path, key])),
  ];
}

function ownNeeds(json: Json, schema: Schema): string | undefined {
  if (typeof json === "number") return numberNeeds(json, schema);
  if (typeof json === "string") return textNeeds(json, schema);
  if (Array.isArray(json)) return sizeNeeds(json.length, schema.minItems, schema.maxItems, "item");
  if (!isJsonObject(json) || Object.keys(json).some(hasMarker)) return undefined;
  return sizeNeeds(Object.keys(json).length, schema.minProperties, schema.maxProperties, "field");
}

function numberNeeds(number: number, schema: Schema): string | undefined {
  const { minimum = -Infinity, maximum = Infinity, multipleOf = Number.NaN } = schema;
  if (schema.exclusiveMinimum && number <= minimum) return `a number above ${minimum}`;
  if (schema.exclusiveMaximum && number >= maximum) return `a number below ${maximum}`;
  if (Number.isInteger(multipleOf) && number % multipleOf) return `a multiple of ${multipleOf}`;
  if (number < minimum) return `a number that is at least ${minimum}`;
  return number > maximum ? `a number that is at most ${maximum}` : undefined;
}

function textNeeds(text: string, schema: Schema): string | undefined {
  // For a pattern that Go refuses, the server would refuse the CRD, not the object.
  if (schema.pattern && goPattern(schema.pattern)?.matcher(text).find() === false)
    return `text that matches ${schema.pattern}`;
  if (schema.format === "byte" && !BASE64.accepts(text)) return BASE64.needs;
  return sizeNeeds([...text].length, schema.minLength, schema.maxLength, "character");
}

function sizeNeeds(size: number, least: number | undefined, most: number | undefined, unit: string) {
  if (least !== undefined && size < least) return `at least ${counted(least, unit)}`;
  return most !== undefined && size > most ? `at most ${counted(most, unit)}` : undefined;
}

function alternativeNeeds(json: Json, schema: Schema, path: Path): string | undefined {
  const { anyOf = [], oneOf = [], not } = schema;
  if (anyOf.length + oneOf.length === 0 && !not) return undefined;
  const mayFit = (alternative: Schema) => checkConstraints(json, alternative, path).length === 0;
  const surelyFits = (alternative: Schema) => isFullyChecked(alternative) && mayFit(alternative) && !holdsUnknown(json);
  const fitsNone = [anyOf, oneOf].some((alternatives) => alternatives.length > 0 && !alternatives.some(mayFit));
  const fitsTooMany = oneOf.filter(surelyFits).length > 1 || (not && surelyFits(not));
  return fitsNone || fitsTooMany ? "one of the forms that its CRD allows" : undefined;
}

/** A `format` is not checked, so a value may only seem to fit a schema that has one. */
function isFullyChecked(schema: Schema): boolean {
  const { properties, items, not, allOf = [], anyOf = [], oneOf = [] } = schema;
  const inner = [...(properties?.values() ?? []), items, not, ...allOf, ...anyOf, ...oneOf];
  return schema.format === undefined && inner.every((part) => !part || isFullyChecked(part));
}
