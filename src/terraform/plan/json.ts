// A plan's JSON is taken as it comes: a field of another shape counts as absent.
import { isJsonObject, jsonAt, jsonText } from "../../value/path.ts";
import type { Json, Path } from "../../value/value.ts";

/** No attribute has this name. */
const DIGITS = "\0digits";
const LONG_NUMBER = /[:,[]\s*-?[\d.]{16}/;
/** A pattern for a whole string would run out of stack in a long one. */
const TOKEN = /\\.|"|-?\d[\d.eE+-]{15,}/g;

/** `JSON.parse` rounds a number to a double, so each longer one is wrapped as text. The JSON must be valid. */
export function withLongNumbersKept(text: string): string {
  if (!LONG_NUMBER.test(text)) return text;
  const parts: string[] = [];
  let [isInString, done] = [false, 0];
  for (const { 0: token, index } of text.matchAll(TOKEN)) {
    if (token === '"') isInString = !isInString;
    if (token === '"' || isInString) continue;
    parts.push(text.slice(done, index), JSON.stringify({ [DIGITS]: token }));
    done = index + token.length;
  }
  return parts.join("") + text.slice(done);
}

export function digitsOf(json: Json): string | undefined {
  const digits = typeof json === "number" ? String(json) : jsonText(jsonAt(json, [DIGITS]));
  return digits !== undefined && Number.isFinite(Number(digits)) ? digits : undefined;
}

export function keysAt(json: Json | undefined, ...path: Path): string[] {
  const found = jsonAt(json, path);
  return isJsonObject(found) ? Object.keys(found) : [];
}
