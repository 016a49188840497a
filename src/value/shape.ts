import { isJsonObject } from "./path.ts";
import type { Json, Value } from "./value.ts";

export type Shape = "string" | "integer" | "number" | "boolean" | "list" | "map";

export function shapeOfJson(json: Json | undefined): Shape | undefined {
  if (json === null || json === undefined) return undefined;
  if (typeof json === "object") return isJsonObject(json) ? "map" : "list";
  return typeof json === "string" ? "string" : typeof json === "number" ? "number" : "boolean";
}

const SHAPES: Partial<Record<Value["kind"], Shape>> = { string: "string", number: "number", bool: "boolean" };

export function shapeOf(value: Value): Shape | undefined {
  return "items" in value ? "list" : "entries" in value ? "map" : SHAPES[value.kind];
}

export function isCollection(shape: Shape | undefined): boolean {
  return shape === "list" || shape === "map";
}

export function isEmpty(value: Value): boolean {
  if ("items" in value) return value.items.length === 0;
  if ("entries" in value) return value.entries.size === 0;
  return value.kind === "null" || (value.kind === "string" && value.value === "");
}
