// What a schema lacks may be in another version of it. These are the signs that it is a slip in any version.

import { distance } from "fastest-levenshtein";
import { oncePer } from "../memo.ts";
import { nearNames } from "../report/near-names.ts";
import { isJsonObject, jsonAt } from "../value/path.ts";
import type { Json, JsonObject, Path } from "../value/value.ts";
import { isWhollyUnknown } from "./api-server/shape.ts";
import { type Schema, schemaAt } from "./schema/schema.ts";

/** Whether an unknown field is a known one that is misspelt, or is written one level too high or too low. */
export function isSlipOfField(object: JsonObject, root: Schema, path: Path): boolean {
  const [parent, key, value] = [path.slice(0, -1), String(path.at(-1)), jsonAt(object, path)];
  const siblings = [...(schemaAt(root, parent)?.properties?.keys() ?? [])];
  const isFree = (place: Path): boolean => schemaAt(root, place) !== undefined && jsonAt(object, place) === undefined;
  const suits = (place: Path): boolean => isFree(place) && looksLike(value, schemaAt(root, place) ?? {});
  const isLacked = (place: Path): boolean =>
    isFree(place) &&
    isJsonObject(jsonAt(object, place.slice(0, -1))) &&
    (schemaAt(root, place.slice(0, -1))?.required ?? []).includes(String(place.at(-1)));

  if (nearNames(key, siblings).some((name) => isMisspelling(key, name) && suits([...parent, name]))) return true;
  const above = typeof parent.at(-1) === "string" ? [[...parent.slice(0, -1), key]] : [];
  const moved = [...above, ...siblings.map((name) => [...parent, name, key])];
  if (moved.some(isLacked)) return true;
  // A name that a schema uses in several places, such as `namespace`, is often added to one more.
  return moved.some(suits) && (parent.length === 0 || usesOfNames(root).get(key) === 1);
}

/** Enums often gain the same word in another case, a longer one (`grpcs`), or another number. */
export function isSlipOfMember(value: Json | undefined, members: readonly Json[]): boolean {
  if (typeof value !== "string" || /\d/.test(value)) return false;
  const own = value.toLowerCase();
  const words = members.filter((member) => typeof member === "string").map((member) => member.toLowerCase());
  if (words.includes(own)) return false;
  return nearNames(own, words).some((word) => isOneSlip(own, word) && !own.startsWith(word) && word !== `${own}s`);
}

/** Versions rename a field for its acronym (`proxyURL`) or to mend an odd name, and add opposites (`min`, `max`). */
function isMisspelling(key: string, name: string): boolean {
  if (!/^[a-z][a-zA-Z\d]*$/.test(name)) return false;
  const [own, known] = [key.toLowerCase().replace(/[-_\s]/g, ""), name.toLowerCase()];
  if (own !== known) return isOneSlip(own, known);
  return !/[A-Z]/.test(key) || !/[A-Z]{2}/.test(`${key} ${name}`);
}

/** One letter too many, too few or wrong, or two that have changed places. */
function isOneSlip(a: string, b: string): boolean {
  const edits = distance(a, b);
  return edits === 1 || (edits === 2 && [...a].sort().join() === [...b].sort().join());
}

/** A list beside a field for one item, as `sources` is beside `source`, is a new field. */
function looksLike(value: Json | undefined, { type, items = {}, properties }: Schema): boolean {
  if (!type || value === null || value === undefined || isWhollyUnknown(value)) return true;
  if (Array.isArray(value)) return type === "array" && looksLike(value[0], items);
  if (!isJsonObject(value)) return type !== "array" && type !== "object";
  const keys = Object.keys(value);
  return type === "object" && (!properties || keys.length === 0 || keys.some((key) => properties.has(key)));
}

const usesOfNames = oncePer((root: Schema) => {
  const uses = new Map<string, number>();
  const count = ({ properties, items, values }: Schema): void => {
    for (const [name, inner] of properties ?? []) {
      uses.set(name, (uses.get(name) ?? 0) + 1);
      count(inner);
    }
    for (const inner of [items, values]) if (inner) count(inner);
  };
  for (const [name, inner] of root.properties ?? []) if (name !== "status") count(inner);
  return uses;
});
