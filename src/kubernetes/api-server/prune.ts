import { isJsonObject } from "../../value/path.ts";
import { hasMarker } from "../../value/unknown.ts";
import type { Json, Path } from "../../value/value.ts";
import type { Problem } from "../problem.ts";
import { type Schema, schemaBelow } from "../schema/schema.ts";
import { unknownField } from "./shape.ts";

const RESOURCE_FIELDS = ["apiVersion", "kind", "metadata"];

/** A custom resource as it is validated: without unknown fields and nulls, and with its defaults. */
export function prune(json: Json, schema: Schema, path: Path, problems: Problem[]): Json {
  const { items } = schema;
  if (Array.isArray(json) && items) {
    const inner = { ...items, keepsUnknownFields: items.keepsUnknownFields || schema.keepsUnknownFields };
    return json.map((item, index) => prune(item ?? items.default ?? null, inner, [...path, index], problems));
  }
  if (!isJsonObject(json) || (schema.type !== "object" && !schema.properties)) return json;
  const entries = new Map<string, Json>();
  for (const [key, value] of Object.entries(json)) {
    const inner = schemaBelow(schema, key);
    const isResourceField = (schema.embedsResource || path.length === 0) && RESOURCE_FIELDS.includes(key);
    if (isResourceField || hasMarker(key) || (!inner && schema.keepsUnknownFields)) entries.set(key, value);
    else if (inner && (value !== null || inner.nullable))
      entries.set(key, prune(value, inner, [...path, key], problems));
    else if (value !== null) problems.push(unknownField([...path, key], schema));
  }
  // A key that is unknown may be that of any field.
  for (const [key, inner] of Object.keys(json).some(hasMarker) ? [] : (schema.properties ?? [])) {
    if (inner.default !== undefined && !entries.has(key)) entries.set(key, prune(inner.default, inner, [key], []));
  }
  return Object.fromEntries(entries);
}
