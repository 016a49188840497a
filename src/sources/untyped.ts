// Reading documents that other people wrote: what is absent or of another shape counts as empty.

/** Every scalar stays a string, so that the version 1.10 keeps its zero. */
export async function loadYaml(content: Buffer): Promise<unknown> {
  const { FAILSAFE_SCHEMA, Type, load } = await import("js-yaml");
  const merge = new Type("tag:yaml.org,2002:merge", { kind: "scalar", resolve: (text) => text === "<<" });
  return load(content.toString("utf8"), { schema: FAILSAFE_SCHEMA.extend({ implicit: [merge] }), json: true });
}

export function valueAt(document: unknown, ...path: string[]): unknown {
  return path.reduce(
    (value, key) => (value instanceof Object && Object.hasOwn(value, key) ? Reflect.get(value, key) : undefined),
    document,
  );
}

export function textAt(document: unknown, ...path: string[]): string {
  const value = valueAt(document, ...path);
  return typeof value === "string" ? value : "";
}

export function itemsAt(document: unknown, ...path: string[]): unknown[] {
  const value = valueAt(document, ...path);
  return Array.isArray(value) ? value : [];
}
