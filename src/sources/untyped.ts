// Reading documents that other people wrote: what is absent or of another shape counts as empty.
import { jsonAt, jsonList, jsonText } from "../value/path.ts";
import type { Json } from "../value/value.ts";

/** Every scalar stays a string, so that the version 1.10 keeps its zero. */
export async function loadYaml(content: Buffer): Promise<unknown> {
  const { FAILSAFE_SCHEMA, Type, load } = await import("js-yaml");
  const merge = new Type("tag:yaml.org,2002:merge", { kind: "scalar", resolve: (text) => text === "<<" });
  return load(content.toString("utf8"), { schema: FAILSAFE_SCHEMA.extend({ implicit: [merge] }), json: true });
}

export function valueAt(document: unknown, ...path: string[]): Json | undefined {
  return jsonAt(document as Json, path);
}

export function textAt(document: unknown, ...path: string[]): string {
  return jsonText(valueAt(document, ...path)) ?? "";
}

export function itemsAt(document: unknown, ...path: string[]): unknown[] {
  return [...jsonList(valueAt(document, ...path))];
}
