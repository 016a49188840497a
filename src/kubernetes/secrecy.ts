import { isJsonObject, jsonAt } from "../value/path.ts";
import { markerFor, replaceMarkers } from "../value/unknown.ts";
import type { Json, JsonObject, Path } from "../value/value.ts";

const SENSITIVE = "(sensitive)";
const UNKNOWN = "(known after apply)";

// One ordinary marker in 65,536 starts this way too, and then reads as sensitive: the safe side.
const SENSITIVE_PREFIX = "zqpkpk";
const BASE64_RUN = /[A-Za-z0-9+/]{16,}={0,2}/g;

/** Stands in for a sensitive value in a render. Every check takes it for an unknown. */
export function sensitiveMarker(identity: string): string {
  return SENSITIVE_PREFIX + markerFor(identity).slice(SENSITIVE_PREFIX.length);
}

/** A copy that is safe to show: a Secret's values are hidden, and markers are put in words. */
export function redactObject(object: JsonObject): JsonObject {
  return redactEntries(object, false);
}

/** Whether the path leads to or into the data of a Secret, which may be an item of a list or lie inside another object. */
export function isSecretData(object: JsonObject, path: Path): boolean {
  let current: Json | undefined = object;
  for (const step of path) {
    if (isJsonObject(current) && holdsSecrets(current, step)) return true;
    current = jsonAt(current, [step]);
  }
  return false;
}

export function redact(json: Json, isSecret: boolean): Json {
  if (isJsonObject(json)) return redactEntries(json, isSecret);
  if (Array.isArray(json)) return json.map((item) => redact(item, isSecret));
  if (isSecret) return SENSITIVE;
  return typeof json === "string" ? redactText(json) : json;
}

export function redactText(text: string): string {
  return replaceMarkers(text.replace(BASE64_RUN, redactEncoded), (marker) => wordsFor([marker]));
}

function redactEntries(object: JsonObject, isSecret: boolean): JsonObject {
  const entries = new Map<string, Json>();
  for (const [key, value] of Object.entries(object)) {
    let name = redactText(key);
    // Two unknown keys read alike.
    for (let count = 2; entries.has(name); count += 1) name = `${redactText(key)} ${count}`;
    entries.set(name, redact(value, isSecret || holdsSecrets(object, key)));
  }
  return Object.fromEntries(entries);
}

function holdsSecrets(object: JsonObject, key: string | number): boolean {
  return object.kind === "Secret" && (key === "data" || key === "stringData");
}

function redactEncoded(run: string): string {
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
