import { randomUUID } from "node:crypto";
import { isJsonObject, jsonAt } from "../value/path.ts";
import { isMarker, markerFor, replaceMarkers } from "../value/unknown.ts";
import type { Json, JsonObject, Path } from "../value/value.ts";
import { secretsInText } from "./in-text.ts";
import { couldBeSecret, type Secrecy, secrecyBelow } from "./names.ts";
import { replaced } from "./ranges.ts";

export const SENSITIVE = "(sensitive)";
const UNKNOWN = "(known after apply)";

// One ordinary marker in 65,536 starts this way too, and then reads as sensitive: the safe side.
const SENSITIVE_PREFIX = "zqpkpk";
const BASE64_RUN = /[A-Za-z0-9+/]{16,}={0,2}/g;

/** A marker changes with its secret, so that a diff can say so. The salt keeps it from telling anything else. */
const SALT = randomUUID();

/** Stands in for a secret. Every check takes it for an unknown. */
export function sensitiveMarker(secret: string): string {
  return SENSITIVE_PREFIX + markerFor(`${SALT} ${secret}`).slice(SENSITIVE_PREFIX.length);
}

/** An object with a marker for each secret that its place gives away, such as the data of a Secret. */
export function maskedObject(object: JsonObject): JsonObject {
  return maskedEntries(object, "none");
}

/** Whether a path of an object leads to a place that holds a secret. */
export function isSecretPlace(object: JsonObject, path: Path): boolean {
  const below = (outer: Secrecy, key: string | number, depth: number): Secrecy =>
    secrecyBelow(outer, key, besideIn(jsonAt(object, path.slice(0, depth)) ?? null));
  return path.reduce(below, "none") !== "none";
}

/** Puts each marker in words, also one that a chart has put in base64. */
export function markersInWords(text: string): string {
  return replaceMarkers(text.replace(BASE64_RUN, encodedInWords), (marker) => wordsFor([marker]));
}

/** A copy with every key and string passed through `change`. */
export function mapTexts(json: Json, change: (text: string) => string): Json {
  if (Array.isArray(json)) return json.map((item) => mapTexts(item, change));
  if (!isJsonObject(json)) return typeof json === "string" ? change(json) : json;
  const entries = new Map<string, Json>();
  for (const [key, value] of Object.entries(json)) {
    let name = change(key);
    // Two hidden keys read alike.
    for (let count = 2; entries.has(name); count += 1) name = `${change(key)} ${count}`;
    entries.set(name, mapTexts(value, change));
  }
  return Object.fromEntries(entries);
}

/** What holds no secret is shared, and not copied, since a render can be large. */
function masked(json: Json, secrecy: Secrecy): Json {
  if (isJsonObject(json)) return maskedEntries(json, secrecy);
  if (Array.isArray(json)) {
    const items = json.map((item, index) => masked(item, secrecyBelow(secrecy, index, besideIn(json))));
    return items.every((item, index) => item === json[index]) ? json : items;
  }
  const text = String(json);
  if (secrecy === "all" && json !== null) return sensitiveMarker(text);
  if (secrecy !== "none" && couldBeSecret(text) && !isMarker(text)) return sensitiveMarker(text);
  return typeof json === "string" ? replaced(json, secretsInText(json), sensitiveMarker) : json;
}

function maskedEntries(object: JsonObject, secrecy: Secrecy): JsonObject {
  const entries = Object.entries(object).map(
    ([key, value]) => [key, masked(value, secrecyBelow(secrecy, key, besideIn(object)))] as const,
  );
  return entries.every(([key, value]) => value === object[key]) ? object : Object.fromEntries(entries);
}

function besideIn(json: Json): (key: string | number) => string | undefined {
  return (key) => {
    const other = jsonAt(json, [key]);
    return other === undefined || typeof other === "string" ? other : "";
  };
}

function encodedInWords(run: string): string {
  const markers: string[] = [];
  replaceMarkers(Buffer.from(run, "base64").toString("latin1"), (marker) => {
    markers.push(marker);
    return marker;
  });
  return markers.length > 0 ? wordsFor(markers) : run;
}

function wordsFor(markers: readonly string[]): string {
  return markers.some((marker) => marker.toLowerCase().startsWith(SENSITIVE_PREFIX)) ? SENSITIVE : UNKNOWN;
}
