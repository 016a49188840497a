import { tuple } from "../../value/build.ts";
import { ANY, STRING } from "../../value/type.ts";
import { isKnown } from "../../value/unknown.ts";
import type { Sequence, Value } from "../../value/value.ts";
import { withDoubt } from "../types/doubt.ts";
import { equals } from "../types/equals.ts";
import { compareText, fingerprint, withoutRepeats } from "../types/order.ts";
import { typeOf } from "../types/type-of.ts";
import { isPrimitive, unify } from "../types/unify.ts";
import { type Builtins, type Call, define, defineVariadic, keepingMarks } from "./builtin.ts";
import { ANY_LIST, indexed, integer, listOf, STRINGS, sequence, whollyKnown } from "./parameters.ts";
import { isBlank, stringOf } from "./text.ts";

const knownList = whollyKnown(listOf(ANY));

export const LIST_FUNCTIONS: Builtins = {
  ...keepingMarks({
    chunklist: define([listOf(ANY), integer], { kind: "list", element: ANY_LIST }, chunklist),
    compact: define([listOf(STRING)], STRINGS, compact),
    concat: defineVariadic([], indexed, ANY, concat),
    distinct: define([listOf(ANY)], ANY_LIST, distinct),
    flatten: define([sequence], ANY, flatten),
    reverse: define([sequence], ANY, (call, list) => like(call, list, list.items.toReversed())),
    slice: define([indexed, integer, integer], ANY, slice),
  }),
  matchkeys: define([listOf(ANY), knownList, knownList], ANY_LIST, matchkeys),
  sort: define([whollyKnown(listOf(STRING))], STRINGS, (call, { items }) => {
    const strings = items.map((item) => stringOf(call, item));
    return call.list(
      strings.sort((a, b) => compareText(a.value, b.value)),
      STRING,
    );
  }),
};

/** A tuple stays a tuple. */
function like(call: Call, model: Sequence, items: readonly Value[]): Sequence {
  return model.kind === "tuple" ? tuple(items, call.origin) : call.list(items, model.element);
}

function chunklist(call: Call, list: Sequence, size: number): Value {
  if (size < 0) throw call.error("cannot make chunks of a negative size");
  const chunks: Value[] = [];
  const step = size || list.items.length;
  for (let start = 0; start < list.items.length; start += step) {
    chunks.push(like(call, list, list.items.slice(start, start + step)));
  }
  return call.list(chunks, typeOf(list));
}

function compact(call: Call, { items }: Sequence): Value | undefined {
  const blanks = items.map(isBlank);
  return blanks.includes(undefined)
    ? undefined
    : call.list(
        items.filter((_, index) => !blanks[index]),
        STRING,
      );
}

/** Lists are unified. One tuple among them keeps every type as it is. */
function concat(call: Call, lists: Sequence[]): Value {
  if (lists.length === 0) throw call.error("needs at least one list");
  call.site.charge(lists.reduce((size, list) => size + list.items.length, 0));
  const items = lists.flatMap((list) => list.items);
  const type = lists.every((list) => list.kind === "list") ? unify(lists.map(typeOf)) : undefined;
  if (type?.kind !== "list") return tuple(items, call.origin);
  return call.list(
    withDoubt(items).map((item) => call.convert(item, type.element, true)),
    type.element,
  );
}

function distinct(call: Call, list: Sequence): Value | undefined {
  const items = withoutRepeats(list.items);
  const doubtful = items.filter((item) => !isKnown(item));
  call.site.charge(doubtful.length * items.length);
  const isSure = doubtful.every((item) => items.every((other) => other === item || equals(item, other) === false));
  return isSure ? like(call, list, items) : undefined;
}

function flatten(call: Call, list: Sequence): Value | undefined {
  const leaves = (value: Value): readonly Value[] => {
    if (!("items" in value)) return [value];
    call.site.charge(value.items.length);
    return value.items.flatMap(leaves);
  };
  const items = leaves(list);
  const mayBeList = (item: Value): boolean =>
    item.kind === "unknown" && !isPrimitive(item.type) && item.type.kind !== "map" && item.type.kind !== "object";
  return items.some(mayBeList) ? undefined : tuple(items, call.origin);
}

function slice(call: Call, list: Sequence, start: number, end: number): Value {
  if (start < 0 || start > end || end > list.items.length) throw call.error("was given a range outside the list");
  return like(call, list, list.items.slice(start, end));
}

function matchkeys(call: Call, values: Sequence, keys: Sequence, searched: Sequence): Value {
  if (values.items.length !== keys.items.length) throw call.error("needs as many keys as values");
  const type = unify([keys.element ?? ANY, searched.element ?? ANY]);
  if (!type) throw call.error("needs keys of the same type as those it searches for");
  const prints = (list: Sequence): string[] => list.items.map((item) => fingerprint(call.convert(item, type)));
  const wanted = new Set(prints(searched));
  const matches = prints(keys).map((print) => wanted.has(print));
  return like(
    call,
    values,
    values.items.filter((_, index) => matches[index]),
  );
}
