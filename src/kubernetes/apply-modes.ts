import { jsonAt, jsonMap } from "../value/path.ts";
import type { Json, JsonObject, Path } from "../value/value.ts";
import { holdsUnknown, invalidValue } from "./api-server/shape.ts";
import type { Problem } from "./problem.ts";

// What depends on whether an object is applied on the client or on the server.

export const ANNOTATION_BYTES = 256 * 1024;

const LAST_APPLIED = "kubectl.kubernetes.io/last-applied-configuration";

/** A client-side apply copies the whole object into one of its own annotations. This is the size of them all. */
export function annotationBytes(object: JsonObject, isNamespaced: boolean): number {
  const metadata = jsonMap(object.metadata);
  const annotations = jsonMap(metadata.annotations);
  const { [LAST_APPLIED]: _, ...own } = annotations;
  // Go escapes these in JSON, with six bytes each.
  const copy = JSON.stringify({
    ...object,
    metadata: { ...(isNamespaced && { namespace: "default" }), ...metadata, annotations: own },
  }).replace(/[<>&\u2028\u2029]/g, "\\u0000");
  return Buffer.byteLength(`${LAST_APPLIED}${copy}\n${Object.entries(own).flat().join("")}`);
}

const LIST_KEYS: Record<string, (item: Json) => readonly [field: string, key: Json | undefined]> = {
  env: (item) => ["name", jsonAt(item, ["name"])],
  ports: (item) => ["containerPort", [jsonAt(item, ["containerPort"]) ?? null, jsonAt(item, ["protocol"]) || "TCP"]],
};

/** A server-side apply merges a container's variables and ports by their keys, so it refuses one that stands twice. */
export function repeatedKeys(json: Json | undefined, path: Path = []): Problem[] {
  if (typeof json !== "object" || json === null) return [];
  if (!Array.isArray(json)) return Object.entries(json).flatMap(([key, inner]) => repeatedKeys(inner, [...path, key]));
  const keyOf = /^(initC|c)ontainers$/.test(String(path.at(-3))) ? LIST_KEYS[String(path.at(-1))] : undefined;
  if (!keyOf) return json.flatMap((item, index) => repeatedKeys(item, [...path, index]));
  const seen = new Set<string>();
  return json.flatMap((item, index) => {
    const [field, key] = keyOf(item);
    const isRepeat = seen.has(JSON.stringify(key)) && !holdsUnknown(key) && jsonAt(item, [field]) !== undefined;
    seen.add(JSON.stringify(key));
    return isRepeat ? [invalidValue([...path, index, field], {}, `a ${field} that no other item has`)] : [];
  });
}
