import { isJsonObject, jsonAt } from "../../value/path.ts";
import type { Json, JsonObject, Path } from "../../value/value.ts";
import { isWhollyUnknown } from "../api-server/shape.ts";
import type { Problem } from "../problem.ts";
import type { Schema } from "../schema/schema.ts";
import { schemaBelow } from "../schema/schema.ts";

const IDENTITY = [["apiVersion"], ["kind"], ["metadata", "name"], ["metadata", "namespace"]];

/** In a custom resource, server-side apply turns an object that loses all its fields into a null, and refuses that. */
export function emptiedObjects(before: JsonObject, after: JsonObject, schema: Schema): Problem[] {
  const isReplaced = IDENTITY.some((path) => jsonAt(before, path) !== jsonAt(after, path));
  return isReplaced ? [] : emptiedBelow({ ...before, metadata: null }, after, schema, []);
}

function emptiedBelow(before: Json | undefined, after: Json, schema: Schema, path: Path): Problem[] {
  if (!isJsonObject(before) || !isJsonObject(after) || schema.atomic) return [];
  const entries = Object.entries(after);
  if (entries.length > 0) {
    return entries.flatMap(([key, value]) => {
      const inner = schemaBelow(schema, key) ?? {};
      return emptiedBelow(jsonAt(before, [key]), value, inner, [...path, key]);
    });
  }
  const wasFilled = Object.values(before).some((value) => !isWhollyUnknown(value));
  const keepsADefault = [...(schema.properties?.values() ?? [])].some((inner) => inner.default !== undefined);
  if (!wasFilled || keepsADefault || schema.nullable || schema.default) return [];
  const needs = "the field left out, as an update cannot empty an object";
  return [{ code: "emptied-object", outcome: "fails", path, needs, shapes: ["map"] }];
}
