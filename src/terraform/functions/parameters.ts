import type { Decimal } from "decimal.js";
import { ANY, NUMBER, STRING, type Type } from "../../value/type.ts";
import { hasMarker, isKnown } from "../../value/unknown.ts";
import type { Mapping, Sequence, StringValue, Value } from "../../value/value.ts";
import { hasSureKind } from "../types/doubt.ts";
import { describeKind } from "../types/type-of.ts";
import type { Call, Parameter } from "./builtin.ts";

export const STRINGS: Type = { kind: "list", element: STRING };
export const ANY_LIST: Type = { kind: "list", element: ANY };

/** A string with no unknown part. */
export const knownText: Parameter<string> = {
  type: STRING,
  read: (value) => (value.kind === "string" && !hasMarker(value.value) ? value.value : undefined),
};

/** A string with its pieces. It may hold markers. */
export const tracedText: Parameter<StringValue> = {
  type: STRING,
  read: (value) => (value.kind === "string" ? value : undefined),
};

export const decimal: Parameter<Decimal> = {
  type: NUMBER,
  read: (value) => (value.kind === "number" ? value.value : undefined),
};

export const wholeDecimal: Parameter<Decimal> = {
  type: NUMBER,
  read(value, call) {
    if (value.kind !== "number") return undefined;
    if (!value.value.isInteger()) throw call.error("needs a whole number");
    return value.value;
  },
};

export const integer: Parameter<number> = {
  type: NUMBER,
  read: (value, call) => wholeDecimal.read(value, call)?.toNumber(),
};

export const present: Parameter<Value> = { type: ANY, read: (value) => value };

export const anything: Parameter<Value> = { ...present, nullable: true };

export const sequence: Parameter<Sequence> = {
  type: ANY,
  read(value, call) {
    if (value.kind === "unknown") return undefined;
    if (!("items" in value)) throw wrongKind(call, "a list", value);
    return value;
  },
};

/** A list or a tuple. */
export const indexed: Parameter<Sequence> = {
  type: ANY,
  read(value, call) {
    if (value.kind === "set") throw call.error("needs a list, not a set");
    return sequence.read(value, call);
  },
};

export const mapping: Parameter<Mapping> = {
  type: ANY,
  read(value, call) {
    if (value.kind === "unknown") return undefined;
    if (!("entries" in value)) throw wrongKind(call, "a map or an object", value);
    return value;
  },
};

function wrongKind(call: Call, wanted: string, value: Value): Error {
  const reason = `needs ${wanted}, not ${describeKind(value)}`;
  return hasSureKind(value) ? call.refusal(reason) : call.error(reason);
}

export function listOf(element: Type): Parameter<Sequence> {
  return { ...sequence, type: { kind: "list", element } };
}

/** For a function whose result depends on every part of the argument. */
export function whollyKnown<T>(parameter: Parameter<T>): Parameter<T> {
  return { ...parameter, read: (value, call) => (isKnown(value) ? parameter.read(value, call) : undefined) };
}
