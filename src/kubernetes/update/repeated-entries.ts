import { isDeepStrictEqual } from "node:util";
import { groupBy } from "../../collections.ts";
import { isJsonObject, jsonAt } from "../../value/path.ts";
import type { Json, Path } from "../../value/value.ts";
import { holdsUnknown } from "../api-server/shape.ts";

/** The lists that a patch merges by a key, and in which the server lets a key stand twice. */
const MERGE_KEYS = new Map([
  ["env", ["name"]],
  ["ports", ["containerPort", "port"]],
  ["imagePullSecrets", ["name"]],
  ["hostAliases", ["ip"]],
  ["topologySpreadConstraints", ["topologyKey"]],
]);

/** Up to this length, Go's sort puts the items of one key in a known order. */
const SORTED_BY_INSERTION = 12;

export interface RepeatedEntry {
  /** That of the key in its last item. */
  readonly path: Path;
  /** Whether the two objects alone decide what the patch holds. */
  readonly isCertain: boolean;
}

/**
 * A three-way patch lists the items that change, with those of one key together, and then the order of all keys. The
 * server refuses it if another changed item stands between two changed items of one key.
 */
export function unpatchableEntries(before: Json | undefined, after: Json | undefined, path: Path): RepeatedEntry[] {
  if (isJsonObject(before) && isJsonObject(after))
    return Object.keys(after).flatMap((key) => unpatchableEntries(jsonAt(before, [key]), after[key], [...path, key]));
  if (!Array.isArray(before) || !Array.isArray(after) || before.length === 0) return [];
  const list = String(path.at(-1));
  const key = MERGE_KEYS.get(list)?.find((each) => jsonAt(after, [0, each]) !== undefined);
  if (key) return entryOutOfOrder(before, after, key, path);
  if (!/^(initC|c)ontainers$/.test(list)) return [];
  const old = byKey(before, "name");
  return after.flatMap((item, at) => unpatchableEntries(old.get(jsonAt(item, ["name"]))?.[0], item, [...path, at]));
}

function entryOutOfOrder(before: readonly Json[], after: readonly Json[], key: string, path: Path): RepeatedEntry[] {
  const [old, groups] = [byKey(before, key), byKey(after, key)];
  if (groups.size === after.length) return [];
  const order = after.map((item) => jsonAt(item, [key]));
  let [next, repeated]: [number, Json | undefined] = [0, undefined];
  for (const [name, items] of groups) {
    const stored = old.get(name)?.toReversed() ?? [];
    const changed = items.toReversed().filter((item, at) => !isWithin(item, stored[at]));
    for (const _ of changed) {
      next = order.indexOf(name, next) + 1;
      if (next > 0) continue;
      const isSorted = after.length <= SORTED_BY_INSERTION || !old.has(repeated);
      const isCertain = isSorted && old.size === before.length && !holdsUnknown([...after]);
      return [{ path: [...path, order.lastIndexOf(repeated), key], isCertain }];
    }
    if (changed.length > 1) repeated = name;
  }
  return [];
}

/** What the stored item has beyond this one is no change. */
function isWithin(item: Json | undefined, stored: Json | undefined): boolean {
  if (!isJsonObject(item) || !isJsonObject(stored)) return isDeepStrictEqual(item ?? "", stored ?? "");
  return Object.keys(item).every((key) => isWithin(item[key], jsonAt(stored, [key])));
}

function byKey(items: readonly Json[], key: string): Map<Json | undefined, Json[]> {
  return groupBy(items, (item) => jsonAt(item, [key]));
}
