import type { ErrorObject } from "ajv";
import { hasMarker } from "../../value/unknown.ts";

/** The key that is missing or not allowed, if the error is about one. */
export function keyOf({ params }: ErrorObject): string | undefined {
  return params.missingProperty ?? params.additionalProperty ?? params.unevaluatedProperty ?? params.propertyName;
}

export function typesOf({ keyword, params }: ErrorObject): string[] {
  return keyword === "type" ? [...new Set(String(params.type).split(","))] : [];
}

export function allowedOf({ keyword, params, parentSchema }: ErrorObject): unknown[] {
  if (keyword === "additionalProperties") return Object.keys(parentSchema?.properties ?? {});
  return keyword === "const" ? [params.allowedValue] : (params.allowedValues ?? []);
}

export function holdsMarker(data: unknown): boolean {
  return hasMarker(JSON.stringify(data));
}
