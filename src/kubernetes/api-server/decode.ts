import { isJsonObject } from "../../value/path.ts";
import { hasMarker, markerFor } from "../../value/unknown.ts";
import type { Json, JsonObject, Path } from "../../value/value.ts";
import type { Problem } from "../problem.ts";
import { parseQuantity } from "../quantity.ts";
import type { Schema } from "../schema/schema.ts";
import { BASE64, TIME } from "./formats.ts";
import { fitsShape, invalidValue, shapesOf, unknownField, wrongType } from "./shape.ts";

/** Stands in for a value that was refused, so that no later check reports it again. */
export const REFUSED = markerFor("a refused value");

const ZEROS = { string: "", integer: 0, number: 0, boolean: false, array: [], object: {} };

/** Reads JSON as the server reads it into its Go types. The result has no nulls and no unknown fields. */
export function decode(json: Json, schema: Schema, path: Path, problems: Problem[]): Json {
  const isFreeForm = !schema.type || (schema.type === "object" && !schema.properties && !schema.values);
  if (isFreeForm) return json;
  if (json === null) return decodeNull(schema, path, problems);
  const problem = fitsShape(json, schema) ? formatProblem(json, schema, path) : wrongType(path, schema);
  if (problem) {
    problems.push(problem);
    return REFUSED;
  }
  if (Array.isArray(json)) return json.map((item, at) => decode(item, schema.items ?? {}, [...path, at], problems));
  return isJsonObject(json) ? decodeEntries(json, schema, path, problems) : json;
}

function decodeEntries(json: JsonObject, schema: Schema, path: Path, problems: Problem[]): JsonObject {
  const entries: [string, Json][] = [];
  for (const [key, value] of Object.entries(json)) {
    const inner = schema.values ?? schema.properties?.get(key);
    if (hasMarker(key)) entries.push([key, REFUSED]);
    else if (value === null && !schema.values) continue;
    else if (inner) entries.push([key, decode(value, inner, [...path, key], problems)]);
    else problems.push(unknownField([...path, key], schema));
  }
  return Object.fromEntries(entries);
}

/** A null in a list or a map becomes the zero value of its type. */
function decodeNull(schema: Schema, path: Path, problems: Problem[]): Json {
  const stored = schema.format === "quantity" ? "0" : ZEROS[schema.type ?? "object"];
  problems.push({ code: "null-value", outcome: "silent", path, needs: "a value", shapes: shapesOf(schema), stored });
  return stored;
}

function formatProblem(json: Json, schema: Schema, path: Path): Problem | undefined {
  const needs = typeof json === "number" ? numberNeeds(json, schema) : textNeeds(json, schema);
  return needs ? invalidValue(path, schema, needs) : undefined;
}

function numberNeeds(number: number, { format }: Schema): string | undefined {
  if (format === "int64") return Math.abs(number) > 2 ** 63 ? "an integer that fits 64 bits" : undefined;
  const is32Bits = format === "int32" || format === "int-or-string";
  return is32Bits && (number | 0) !== number ? "an integer that fits 32 bits" : undefined;
}

function textNeeds(text: Json, { format }: Schema): string | undefined {
  if (typeof text !== "string" || hasMarker(text)) return undefined;
  if (format === "quantity") return parseQuantity(text) ? undefined : "a quantity, such as 500m or 1Gi";
  const content = format === "byte" ? BASE64 : format === "date-time" ? TIME : undefined;
  return content?.accepts(text) === false ? content.needs : undefined;
}
