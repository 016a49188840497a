// The content of ConfigMaps and Secrets.
import { isJsonObject } from "../../../value/path.ts";
import { hasMarker } from "../../../value/unknown.ts";
import type { Json } from "../../../value/value.ts";
import type { Check } from "../checks.ts";
import type { Field } from "../field.ts";

const MAX_BYTES = 1024 * 1024;

const JSON_KEYS = new Map([
  ["kubernetes.io/dockerconfigjson", ".dockerconfigjson"],
  ["kubernetes.io/dockercfg", ".dockercfg"],
]);

export const configMapFits: Check = (map) =>
  fitTogether([...map.get("data").entries, ...map.get("binaryData").entries]);

export const secretFits: Check = (secret) => fitTogether(secretEntries(secret));

export const registryLoginIsJson: Check = (secret) => {
  const key = JSON_KEYS.get(secret.get("type").text ?? "");
  const entry = secretEntries(secret).find((candidate) => candidate.key === key);
  const content = entry && bytesOf(entry)?.toString();
  if (content === undefined || mayComeFromUnknown(content) || decodesToMap(content)) return;
  entry?.invalid(entry.schema.format === "byte" ? "a JSON object, encoded once as base64" : "a JSON object");
};

/** `stringData` replaces the `data` of the same key. */
function secretEntries(secret: Field): Field[] {
  const plain = secret.get("stringData");
  return [...secret.get("data").entries.filter(({ key }) => plain.get(key).isUnset), ...plain.entries];
}

/** What the server stores. Nothing for an unknown, even one that a chart has encoded. */
function bytesOf({ text, schema }: Field): Buffer | undefined {
  if (text === undefined) return undefined;
  const bytes = Buffer.from(text, schema.format === "byte" ? "base64" : "utf8");
  return hasMarker(bytes.toString("latin1")) ? undefined : bytes;
}

/** Keys do not count. The largest value is reported, as the likeliest cause. */
function fitTogether(entries: readonly Field[]): void {
  const sizes = entries.map((entry) => ({ entry, size: bytesOf(entry)?.length ?? 0 }));
  if (sizes.reduce((total, { size }) => total + size, 0) <= MAX_BYTES) return;
  const [largest] = sizes.sort((a, b) => b.size - a.size);
  largest?.entry.invalid("at most 1 MiB of data in the whole object");
}

/** A chart's `b64dec` turns a marker into bytes outside ASCII, and a further `b64enc` hides it. */
function mayComeFromUnknown(content: string): boolean {
  return /\P{ASCII}/u.test(content) || hasMarker(Buffer.from(content, "base64").toString("latin1"));
}

/** Go reads `null` into a map too. */
function decodesToMap(content: string): boolean {
  try {
    const json: Json = JSON.parse(content);
    return json === null || isJsonObject(json);
  } catch {
    return false;
  }
}
