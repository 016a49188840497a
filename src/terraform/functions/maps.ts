import { object, tuple } from "../../value/build.ts";
import { ANY, STRING, type Type } from "../../value/type.ts";
import { hasMarker } from "../../value/unknown.ts";
import type { Entry, Mapping, Sequence, StringValue, Value } from "../../value/value.ts";
import { withDoubt } from "../types/doubt.ts";
import { sortedEntries } from "../types/order.ts";
import { elementsOf, sameType, typeOf } from "../types/type-of.ts";
import { type Builtins, type Call, define, defineVariadic, keepingMarks } from "./builtin.ts";
import { anything, indexed, knownText, listOf, mapping, STRINGS, whollyKnown } from "./parameters.ts";
import { stringOf } from "./text.ts";

const STRING_LISTS: Type = { kind: "map", element: STRINGS };

export const MAP_FUNCTIONS: Builtins = {
  ...keepingMarks({
    keys: define([mapping], ANY, (call, map) => column(call, map, "key")),
    values: define([mapping], ANY, (call, map) => column(call, map, "value")),
    lookup: defineVariadic([mapping, knownText], anything, ANY, lookup),
    merge: defineVariadic([], anything, ANY, merge),
    zipmap: define([listOf(STRING), indexed], ANY, zipmap),
  }),
  transpose: define([whollyKnown({ ...mapping, type: STRING_LISTS })], STRING_LISTS, transpose),
};

function column(call: Call, map: Mapping, part: keyof Entry): Value {
  const items = sortedEntries(map).map((entry) => entry[part]);
  return map.kind === "object" ? tuple(items, call.origin) : call.list(items, part === "key" ? STRING : map.element);
}

function lookup(call: Call, map: Mapping, key: string, defaults: Value[]): Value | undefined {
  if (defaults.length > 1) throw call.error("takes at most 3 arguments");
  const fallback = defaults[0] && call.convert(defaults[0], map.element ?? ANY);
  const found = map.entries.get(key)?.value;
  if (found) return call.handOn(found);
  if ([...map.entries.keys()].some(hasMarker)) return undefined;
  if (!fallback) throw call.refusal("found no such key, and has no default");
  const [doubted = fallback] = map.element?.kind === "any" ? withDoubt([fallback, ...elementsOf(map)]) : [];
  return call.handOn(doubted);
}

function merge(call: Call, args: Value[]): Value | undefined {
  // After a null of no type, go-cty no longer checks the arguments, so an empty list passes.
  const unchecked = args.findIndex((value) => value.kind === "null" && value.type.kind === "any");
  const isSkipped = (value: Value, index: number): boolean =>
    value.kind === "null" || (unchecked !== -1 && index > unchecked && "items" in value && value.items.length === 0);
  const maps = args.filter((value, index) => !isSkipped(value, index)).map((value) => mapping.read(value, call));
  if (!maps.every((map) => map !== undefined)) return undefined;
  const entries = maps.flatMap((map) => [...map.entries.values()]);
  call.site.charge(entries.length);
  const merged = object(entries, call.origin);
  if (maps.some((map) => map.kind === "object")) return merged;
  const [first, ...rest] = args.map(typeOf);
  const staysMap = first?.kind === "map" && rest.every((type) => sameType(type, first));
  return staysMap ? { ...merged, kind: "map", element: first.element } : merged;
}

function zipmap(call: Call, keys: Sequence, values: Sequence): Value {
  const entries = keys.items.map((key, index) => ({ key: stringOf(call, key), value: values.items[index] ?? key }));
  if (keys.items.length !== values.items.length) throw call.error("needs as many keys as values");
  const zipped = object(entries, call.origin);
  return values.kind === "list" ? { ...zipped, kind: "map", element: values.element } : zipped;
}

function transpose(call: Call, map: Mapping): Value {
  const groups = new Map<string, { key: StringValue; items: Value[] }>();
  for (const entry of sortedEntries(map)) {
    if (!("items" in entry.value)) throw call.error("cannot take a null list");
    for (const key of entry.value.items.map((item) => stringOf(call, item))) {
      const group = groups.get(key.value) ?? { key, items: [] };
      group.items.push(entry.key);
      groups.set(key.value, group);
    }
  }
  const entries = Array.from(groups.values(), ({ key, items }) => ({ key, value: call.list(items, STRING) }));
  return { ...object(entries, call.origin), kind: "map", element: STRINGS };
}
