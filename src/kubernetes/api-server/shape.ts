import { isJsonObject } from "../../value/path.ts";
import type { Shape } from "../../value/shape.ts";
import { hasMarker, replaceMarkers } from "../../value/unknown.ts";
import type { Json, Path } from "../../value/value.ts";
import type { Problem } from "../problem.ts";
import type { Schema } from "../schema/schema.ts";

const SHAPE_NAMES: Record<Shape, string> = {
  string: "a string",
  integer: "an integer",
  number: "a number",
  boolean: "a boolean",
  list: "a list",
  map: "a map",
};

/** Empty where anything fits. */
export function shapesOf(schema: Schema): Shape[] {
  if (schema.intOrString || schema.format === "int-or-string") return ["integer", "string"];
  if (schema.format === "quantity") return ["string", "number"];
  if (schema.type === "array") return ["list"];
  if (schema.type === "object") return ["map"];
  return schema.type ? [schema.type] : [];
}

export function fitsShape(json: Json, schema: Schema): boolean {
  if (schema.type === "string" && typeof json === "string") return true;
  const shapes = shapesOf(schema);
  return shapes.length === 0 || shapes.some((shape) => hasShape(json, shape));
}

/** Whether the text is nothing but markers, and so may stand for a value of any type. */
export function isWhollyUnknown(json: Json | undefined): boolean {
  return typeof json === "string" && hasMarker(json) && replaceMarkers(json, () => "").trim() === "";
}

export function holdsUnknown(json: Json | undefined): boolean {
  return hasMarker(JSON.stringify(json ?? null));
}

export function wrongType(path: Path, schema: Schema): Problem {
  const shapes = shapesOf(schema);
  const needs = shapes.map((shape) => SHAPE_NAMES[shape]).join(" or ");
  return { code: "wrong-type", outcome: "fails", path, needs, shapes, allowed: schema.enum };
}

export function invalidValue(path: Path, schema: Schema, needs: string): Problem {
  return { code: "invalid-value", outcome: "fails", path, needs, shapes: shapesOf(schema) };
}

export function notAMember(path: Path, schema: Schema, allowed: readonly Json[]): Problem {
  const names = allowed.map((member) => (typeof member === "string" && member ? member : JSON.stringify(member)));
  return { ...invalidValue(path, schema, `one of ${names.join(", ")}`), allowed };
}

export function missingField(path: Path, schema: Schema, needs = "a value"): Problem {
  return { code: "missing-field", outcome: "fails", path, needs, shapes: shapesOf(schema) };
}

export function unknownField(path: Path, parent: Schema): Problem {
  const allowed = [...(parent.properties?.keys() ?? [])];
  return { code: "unknown-field", outcome: "silent", path, needs: "a field that it knows", allowed };
}

function hasShape(json: Json, shape: Shape): boolean {
  if (isWhollyUnknown(json)) return true;
  if (shape === "list") return Array.isArray(json);
  if (shape === "map") return isJsonObject(json);
  if (shape === "string" || shape === "boolean") return typeof json === shape;
  // Unquoted, `${a}000` is read as a number.
  if (typeof json === "string") return hasMarker(json) && !Number.isNaN(Number(replaceMarkers(json, () => "1")));
  return shape === "integer" ? Number.isInteger(json) : typeof json === "number";
}
