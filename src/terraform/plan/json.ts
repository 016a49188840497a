// A plan's JSON is taken as it comes: a field of another shape counts as absent.
import { isJsonObject, jsonAt } from "../../value/path.ts";
import type { Json, Path } from "../../value/value.ts";

/** No attribute has this name. */
const DIGITS = "\0digits";
const LONG_NUMBER = /[:,[]\s*-?[\d.]{16}/;
const STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g;

/** `JSON.parse` rounds a number to a double, so each longer one is wrapped as text. The JSON must be valid. */
export function withLongNumbersKept(text: string): string {
  if (!LONG_NUMBER.test(text)) return text;
  return text.replace(STRING_OR_NUMBER, (token) =>
    token.length < 16 || token.startsWith('"') ? token : JSON.stringify({ [DIGITS]: token }),
  );
}

export function digitsOf(json: Json): string | undefined {
  const digits = typeof json === "number" ? String(json) : textAt(json, DIGITS);
  return digits !== undefined && Number.isFinite(Number(digits)) ? digits : undefined;
}

export function textAt(json: Json | undefined, ...path: Path): string | undefined {
  const found = jsonAt(json, path);
  return typeof found === "string" ? found : undefined;
}

export function itemsAt(json: Json | undefined, ...path: Path): readonly Json[] {
  const found = jsonAt(json, path);
  return Array.isArray(found) ? found : [];
}

export function keysAt(json: Json | undefined, ...path: Path): string[] {
  const found = jsonAt(json, path);
  return isJsonObject(found) ? Object.keys(found) : [];
}
