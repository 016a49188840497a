import { bool, nullValue, number, object, string, tuple } from "./build.ts";
import type { Json, Origin, Path, StringValue, Value } from "./value.ts";

/** A value with its place in a tree. `key` is present below a mapping. */
export interface TreeNode {
  readonly path: Path;
  readonly value: Value;
  readonly key?: StringValue;
  readonly parent?: TreeNode;
}

export function childrenOf(parent: TreeNode): TreeNode[] {
  const { value, path } = parent;
  if ("items" in value) return value.items.map((item, index) => ({ path: [...path, index], value: item, parent }));
  if (!("entries" in value)) return [];
  return [...value.entries].map(([name, entry]) => ({ path: [...path, name], ...entry, parent }));
}

/** The node and all below it, parents first. */
export function* descend(node: TreeNode): Generator<TreeNode> {
  yield node;
  for (const child of childrenOf(node)) yield* descend(child);
}

export function walk(value: Value): Generator<TreeNode> {
  return descend({ path: [], value });
}

export function nodeAt(root: Value, path: Path): TreeNode | undefined {
  let node: TreeNode = { path: [], value: root };
  for (const step of path) {
    const { value } = node;
    const item = "items" in value && typeof step === "number" ? value.items[step] : undefined;
    const entry = "entries" in value ? value.entries.get(String(step)) : item && { value: item };
    if (!entry) return undefined;
    node = { path: [...node.path, step], ...entry, parent: node };
  }
  return node;
}

/** The node at the path, or else the deepest one on the way there. */
export function nearestNode(root: Value, path: Path): TreeNode {
  return nodeAt(root, path) ?? nearestNode(root, path.slice(0, -1));
}

export function valueAt(root: Value, path: Path): Value | undefined {
  return nodeAt(root, path)?.value;
}

/** A copy with the value put at the path, or taken away if undefined. Parents of another shape are replaced. */
export function withValueAt(root: Value, path: Path, value: Value | undefined): Value {
  const [step, ...rest] = path;
  if (step === undefined) return value ?? root;
  const below = valueAt(root, [step]);
  if (!value && !below) return root;
  const origin = value?.origin ?? root.origin;
  const child = rest.length === 0 ? value : withValueAt(below ?? nullValue(origin), rest, value);
  if (typeof step === "number") {
    const items = "items" in root ? [...root.items] : [];
    while (items.length < step) items.push(nullValue(origin));
    items.splice(step, 1, ...(child ? [child] : []));
    return "items" in root ? { ...root, items } : tuple(items, origin);
  }
  const entries = new Map("entries" in root ? root.entries : []);
  if (child) entries.set(step, { key: entries.get(step)?.key ?? string(step, origin), value: child });
  else entries.delete(step);
  return "entries" in root ? { ...root, entries } : object(entries.values(), origin);
}

/** A copy with each scalar and unknown passed through `change`. */
export function mapLeaves(value: Value, change: (leaf: Value, path: Path) => Value, path: Path = []): Value {
  if ("items" in value)
    return { ...value, items: value.items.map((item, at) => mapLeaves(item, change, [...path, at])) };
  if (!("entries" in value)) return change(value, path);
  const entries = [...value.entries].map(
    ([name, entry]) => [name, { ...entry, value: mapLeaves(entry.value, change, [...path, name]) }] as const,
  );
  return { ...value, entries: new Map(entries) };
}

export function holdsSensitive(value: Value): boolean {
  if (value.sensitive) return true;
  if ("items" in value) return value.items.some(holdsSensitive);
  return (
    "entries" in value &&
    [...value.entries.values()].some((entry) => entry.key.sensitive || holdsSensitive(entry.value))
  );
}

/** Numbers are rounded to doubles, and an unknown becomes its marker. */
export function toJson(value: Value): Json {
  if ("items" in value) return value.items.map(toJson);
  if ("entries" in value)
    return Object.fromEntries([...value.entries].map(([name, entry]) => [name, toJson(entry.value)]));
  if (value.kind === "null") return null;
  if (value.kind === "unknown") return value.marker;
  return value.kind === "number" ? value.value.toNumber() : value.value;
}

export function fromJson(json: Json, origin: Origin): Value {
  if (json === null) return nullValue(origin);
  if (typeof json === "boolean") return bool(json, origin);
  if (typeof json === "number") return number(json, origin);
  if (typeof json === "string") return string(json, origin);
  if (Array.isArray(json))
    return tuple(
      json.map((item) => fromJson(item, origin)),
      origin,
    );
  const entries = Object.entries(json).map(([name, item]) => ({
    key: string(name, origin),
    value: fromJson(item, origin),
  }));
  return object(entries, origin);
}
