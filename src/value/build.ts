import { Decimal } from "decimal.js";
import type { Span } from "../workspace/span.ts";
import { ANY, type Type } from "./type.ts";
import type {
  BoolValue,
  Entry,
  Mapping,
  NullValue,
  NumberValue,
  Origin,
  Piece,
  Sequence,
  StringValue,
  Value,
} from "./value.ts";

/** About the 512 bits that Terraform computes with, and never printed with an exponent. */
const Big = Decimal.clone({ precision: 154, toExpNeg: -9e15, toExpPos: 9e15 });

export function nullValue(origin: Origin, type: Type = ANY): NullValue {
  return { kind: "null", type, origin };
}

export function bool(value: boolean, origin: Origin): BoolValue {
  return { kind: "bool", value, origin };
}

export function number(value: Decimal.Value, origin: Origin): NumberValue {
  return { kind: "number", value: new Big(value), origin };
}

/** A string whose text has no finer source than its origin. */
export function string(value: string, origin: Origin): StringValue {
  return { kind: "string", value, origin, pieces: [{ kind: "computed", length: value.length, origin }] };
}

export function tuple(items: readonly Value[], origin: Origin): Sequence {
  return { kind: "tuple", items, origin };
}

export function object(entries: Iterable<Entry>, origin: Origin): Mapping {
  return { kind: "object", entries: new Map(Array.from(entries, (entry) => [entry.key.value, entry])), origin };
}

export function written(span: Span): Origin {
  return { step: "written", span };
}

/** The origin of what is in no file. A finding about it stands at its resource. */
export const NOWHERE = written({ file: "", start: 0, end: 0 });

export function passed<V extends Value>(value: V, span: Span): V {
  return { ...value, origin: { step: "passed", span, from: value.origin } };
}

/** Sets or clears the mark, at every depth and on every piece. */
export function withSensitivity<V extends Value>(value: V, sensitive: boolean): V {
  const mark = (inner: Value): Value => withSensitivity(inner, sensitive);
  if (value.kind === "string") {
    return { ...value, sensitive, pieces: value.pieces.map((piece): Piece => ({ ...piece, sensitive })) };
  }
  if ("items" in value) return { ...value, sensitive, items: value.items.map(mark) };
  if ("entries" in value) {
    const entries = new Map([...value.entries].map(([name, entry]) => [name, { ...entry, value: mark(entry.value) }]));
    return { ...value, sensitive, entries };
  }
  return { ...value, sensitive };
}
