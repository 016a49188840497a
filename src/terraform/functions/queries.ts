import { graphemes } from "../../hcl/graphemes.ts";
import { nullValue } from "../../value/build.ts";
import { ANY, BOOL, NUMBER } from "../../value/type.ts";
import { hasMarker, isKnown } from "../../value/unknown.ts";
import type { Sequence, Value } from "../../value/value.ts";
import { holdsUntyped, withDoubt } from "../types/doubt.ts";
import { equals } from "../types/equals.ts";
import { describeKind, typeOf } from "../types/type-of.ts";
import { unify } from "../types/unify.ts";
import { type Builtin, type Builtins, type Call, define, defineVariadic, keepingMarks } from "./builtin.ts";
import { anything, indexed, integer, listOf, present, sequence } from "./parameters.ts";
import { isBlank } from "./text.ts";

/** Functions that ask something of a collection, or pick one of several values. */
export const QUERY_FUNCTIONS: Builtins = {
  ...keepingMarks({
    coalesce: defineVariadic([], anything, ANY, coalesce),
    coalescelist: defineVariadic([], present, ANY, coalescelist),
    element: define([indexed, integer], ANY, element),
    length: define([present], NUMBER, length),
    one: define([sequence], ANY, one),
  }),
  alltrue: searchingFor(false),
  anytrue: searchingFor(true),
  contains: define([sequence, present], BOOL, (_, { items }, wanted) => {
    const answers = items.map((item) => equals(item, wanted));
    return answers.includes(true) || (answers.includes(undefined) ? undefined : false);
  }),
  index: define([indexed, present], NUMBER, (call, { items }, wanted) => {
    const answers = items.map((item) => equals(item, wanted));
    const at = answers.findIndex((answer) => answer !== false);
    if (at === -1) throw call.error("found no such element");
    return answers[at] && at;
  }),
};

/** One element that is `decisive` settles the result, whatever else is unknown. Null counts as false. */
function searchingFor(decisive: boolean): Builtin {
  return define([listOf(BOOL)], BOOL, (_, { items }) => {
    const known = items.filter((item) => item.kind !== "unknown");
    if (known.some((item) => (item.kind === "bool" && item.value) === decisive)) return decisive;
    return known.length < items.length ? undefined : !decisive;
  });
}

function coalesce(call: Call, given: Value[]): Value | undefined {
  const args = withDoubt(given);
  const type = unify(args.map(typeOf));
  if (!type && args.some(holdsUntyped)) return undefined;
  if (!type) throw call.error("needs arguments of one type");
  const first = args.find((value) => !isBlank(value));
  if (!first) throw call.error("was given only nulls and empty strings");
  if (isBlank(first) === undefined) return undefined;
  return call.handOn(call.convert(first, type, true));
}

function coalescelist(call: Call, args: Value[]): Value | undefined {
  const lists = args.map((value) => indexed.read(value, call));
  const at = lists.findIndex((list) => list?.items.length !== 0);
  if (at === -1) throw call.error("was given only empty lists");
  const first = lists[at];
  return first && call.handOn(first);
}

function element(call: Call, { items }: Sequence, index: number): Value {
  const item = items.length > 0 ? items.at(index % items.length) : undefined;
  if (!item) throw call.error("cannot take an empty list");
  return call.handOn(item);
}

function length(call: Call, value: Value): number | undefined {
  if (value.kind === "unknown") return undefined;
  if (value.kind === "string") return hasMarker(value.value) ? undefined : graphemes(value.value).length;
  if ("entries" in value) return value.entries.size;
  if ("items" in value) return countOf(value);
  throw call.error(`needs a string or a collection, not ${describeKind(value)}`);
}

/** Unknown members of a set may turn out to be equal. */
function countOf(list: Sequence): number | undefined {
  return list.kind === "set" && list.items.length > 1 && !isKnown(list) ? undefined : list.items.length;
}

function one(call: Call, list: Sequence): Value | undefined {
  const count = countOf(list);
  if (count === undefined) return undefined;
  if (count > 1) throw call.error("cannot take more than one element");
  return list.items[0] ? call.handOn(list.items[0]) : nullValue(call.origin, list.element);
}
