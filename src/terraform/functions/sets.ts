import { tuple } from "../../value/build.ts";
import { ANY, type Type } from "../../value/type.ts";
import type { Sequence, Value } from "../../value/value.ts";
import { withDoubt } from "../types/doubt.ts";
import { fingerprint, inSetOrder } from "../types/order.ts";
import { unify } from "../types/unify.ts";
import { type Builtins, type Call, define, defineVariadic, type Parameter } from "./builtin.ts";
import { ANY_LIST, sequence, whollyKnown } from "./parameters.ts";

const ANY_SET: Type = { kind: "set", element: ANY };
const set: Parameter<Sequence> = { ...sequence, type: ANY_SET };
const knownSet = whollyKnown(set);

type Members = readonly Value[];

export const SET_FUNCTIONS: Builtins = {
  setintersection: defineVariadic([knownSet], knownSet, ANY_SET, (call, first, rest) =>
    combine(call, [first, ...rest], (kept, other) => kept.filter(isAmong(other, true))),
  ),
  setproduct: defineVariadic([], sequence, ANY, setproduct),
  setsubtract: define([knownSet, knownSet], ANY_SET, (call, first, second) =>
    combine(call, [first, second], (kept, other) => kept.filter(isAmong(other, false))),
  ),
  setunion: defineVariadic([set], set, ANY_SET, (call, first, rest) =>
    combine(call, [first, ...rest], (kept, other) => [...kept, ...other]),
  ),
};

function isAmong(members: Members, wanted: boolean): (item: Value) => boolean {
  const prints = new Set(members.map(fingerprint));
  return (item) => prints.has(fingerprint(item)) === wanted;
}

function combine(call: Call, sets: Sequence[], step: (kept: Members, other: Members) => Members): Value {
  const types = sets
    .filter((each) => each.items.length > 0 || each.element?.kind !== "any")
    .map((each) => each.element ?? ANY);
  const element = types.length === 0 ? ANY : unify(types);
  if (!element) throw call.error("needs sets of one type");
  const members = withDoubt(sets).map(
    (each): Members => ("items" in each ? each.items : []).map((item) => call.convert(item, element, true)),
  );
  return { kind: "set", items: inSetOrder(members.reduce(step)), element, origin: call.origin };
}

function setproduct(call: Call, args: Sequence[]): Value {
  if (args.length < 2) throw call.error("takes at least 2 arguments");
  const factors = args.flatMap((each) => sequence.read(call.convert(each, ANY_LIST), call) ?? []);
  let rows: Members[] = [[]];
  for (const { items } of factors) {
    call.site.charge(rows.length * items.length * factors.length);
    rows = rows.flatMap((row) => items.map((item) => [...row, item]));
  }
  const items = rows.map((row) => tuple(row, call.origin));
  const list = call.list(items, { kind: "tuple", elements: factors.map((factor) => factor.element ?? ANY) });
  return args.some((each) => each.kind === "set") ? { ...list, kind: "set", items: inSetOrder(items) } : list;
}
