import { isDeepStrictEqual } from "node:util";
import { isJsonObject, jsonAt } from "../../../value/path.ts";
import type { Json, Path } from "../../../value/value.ts";
import { type Schema, schemaBelow } from "../../schema/schema.ts";
import { REFUSED } from "../decode.ts";
import { holdsUnknown, isWhollyUnknown } from "../shape.ts";
import type { RuleBudget } from "./outcome.ts";

/** What stood at a key of a map or an object. Unknown if an unknown may have supplied it. */
export function oldEntries(old: Json | undefined): (key: string) => Json | undefined {
  const isOpen = isJsonObject(old) ? holdsUnknown(Object.keys(old)) : isWhollyUnknown(old);
  return (key) => jsonAt(old, [key]) ?? (isOpen ? REFUSED : undefined);
}

/** The item that had the same keys. The server pairs the items of no other kind of list. */
export function oldItems(old: Json | undefined, { uniqueBy = [] }: Schema): (item: Json) => Json | undefined {
  if (uniqueBy.length === 0 || old === undefined) return () => undefined;
  const keysOf = (item: Json) => JSON.stringify(isJsonObject(item) ? uniqueBy.map((key) => jsonAt(item, [key])) : item);
  const byKeys = new Map((Array.isArray(old) ? old : [old]).map((item) => [keysOf(item), item]));
  const isOpen = holdsUnknown([...byKeys.keys()]);
  return (item) => byKeys.get(keysOf(item)) ?? (isOpen || holdsUnknown(keysOf(item)) ? REFUSED : undefined);
}

/** Whether an update leaves a part alone. One that the server pairs with no old part goes by the part around it. */
export function isUnchangedAt(
  [step, ...rest]: Path,
  json: Json | undefined,
  old: Json | undefined,
  schema: Schema,
): boolean {
  if (step === undefined) return isDeepStrictEqual(json, old);
  const inner = jsonAt(json, [step]);
  const was = typeof step === "number" ? oldItems(old, schema)(inner ?? null) : jsonAt(old, [step]);
  const within = schemaBelow(schema, step);
  return was === undefined ? isDeepStrictEqual(json, old) : isUnchangedAt(rest, inner, was, within ?? {});
}

/** The first place at which a value surely differs from the old one. */
export function changeIn(
  json: Json | undefined,
  old: Json | undefined,
  schema: Schema,
  budget: RuleBudget,
): Path | undefined {
  budget.spend(1);
  const below = (step: string | number, inner: Json | undefined, was: Json | undefined, within: Schema = {}) => {
    const path = changeIn(inner, was, within, budget);
    return path && [step, ...path];
  };
  if (isJsonObject(json) && isJsonObject(old)) {
    const [now, then] = [oldEntries(json), oldEntries(old)];
    for (const key of new Set([...Object.keys(json), ...Object.keys(old)])) {
      const path = below(key, now(key), then(key), schemaBelow(schema, key));
      if (path) return path;
    }
    return undefined;
  }
  if (Array.isArray(json) && Array.isArray(old)) {
    if ([...json, ...old].some(isWhollyUnknown)) return undefined;
    const paired = schema.uniqueBy?.length ? oldItems(old, schema) : undefined;
    for (const [index, item] of json.entries()) {
      const path = below(index, item, paired ? paired(item) : old[index], schema.items);
      if (path) return path;
    }
    return json.length === old.length ? undefined : [];
  }
  for (const each of [json, old]) if (typeof each === "string") budget.spendOnText(each.length);
  if (json === old || isWhollyUnknown(json) || isWhollyUnknown(old)) return undefined;
  return typeof json === "string" && typeof old === "string" && holdsUnknown([json, old]) ? undefined : [];
}
