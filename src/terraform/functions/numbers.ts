import { Decimal } from "decimal.js";
import { number } from "../../value/build.ts";
import { NUMBER } from "../../value/type.ts";
import type { Sequence, Value } from "../../value/value.ts";
import { calculate } from "../types/arithmetic.ts";
import { withinLimit } from "../types/number.ts";
import { type Builtin, type Builtins, type Call, define, defineVariadic } from "./builtin.ts";
import { decimal, integer, knownText, present, sequence } from "./parameters.ts";

const DIGITS = "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
/** Terraform's own limit. */
const LONGEST_RANGE = 1024;

export const NUMBER_FUNCTIONS: Builtins = {
  abs: define([decimal], NUMBER, (_, value) => value.abs()),
  ceil: define([decimal], NUMBER, (_, value) => withoutNegativeZero(value.ceil())),
  floor: define([decimal], NUMBER, (_, value) => withoutNegativeZero(value.floor())),
  log: inDoubles((value, base) => Math.log(value) / Math.log(base)),
  max: extreme((a, b) => a.greaterThan(b)),
  min: extreme((a, b) => a.lessThan(b)),
  parseint: define([present, integer], NUMBER, parseint),
  pow: inDoubles((base, power) => base ** power),
  range: defineVariadic([], decimal, { kind: "list", element: NUMBER }, range),
  signum: define([integer], NUMBER, (_, value) => Math.sign(value) || 0),
  sum: define([sequence], NUMBER, sum),
};

function withoutNegativeZero(value: Decimal): Decimal {
  return value.isZero() ? value.abs() : value;
}

function inDoubles(compute: (a: number, b: number) => number): Builtin {
  return define([decimal, decimal], NUMBER, (call, a, b) => {
    const result = compute(a.toNumber(), b.toNumber());
    if (Number.isNaN(result)) throw call.error("has no result for these numbers");
    return result;
  });
}

function extreme(beats: (a: Decimal, b: Decimal) => boolean): Builtin {
  return defineVariadic([decimal], decimal, NUMBER, (_, first, rest) =>
    rest.reduce((best, value) => (beats(value, best) ? value : best), first),
  );
}

function parseint(call: Call, value: Value, base: number): Decimal | undefined {
  if (value.kind !== "string" && value.kind !== "unknown") throw call.error("needs a string");
  const text = knownText.read(value, call);
  if (text === undefined) return undefined;
  if (base < 2 || base > DIGITS.length) throw call.error(`needs a base from 2 to ${DIGITS.length}`);
  const digits = Array.from((base > 36 ? text : text.toLowerCase()).replace(/^[+-]/, ""), (digit) =>
    DIGITS.indexOf(digit),
  );
  if (digits.length === 0 || digits.some((digit) => digit < 0 || digit >= base)) {
    throw call.error("cannot read this string as a whole number");
  }
  withinLimit(Decimal.pow(base, digits.length));
  const size = digits.reduce((total, digit) => total * BigInt(base) + BigInt(digit), 0n);
  return new Decimal(String(text.startsWith("-") ? -size : size));
}

function range(call: Call, args: Decimal[]): Value {
  const [start, limit, given] = args.length === 1 ? [new Decimal(0), ...args] : args;
  if (!start || !limit || args.length > 3) throw call.error("takes 1 to 3 arguments");
  const step = given ?? new Decimal(limit.lessThan(start) ? -1 : 1);
  const direction = step.isNegative() ? -1 : 1;
  if (limit.comparedTo(start) === -direction) throw call.error("has a step that leads away from its limit");
  const items: Value[] = [];
  for (let at = start; limit.comparedTo(at) === direction; at = calculate("+", at, step)) {
    if (items.length === LONGEST_RANGE) throw call.error(`cannot make more than ${LONGEST_RANGE} values`);
    items.push(number(at, call.origin));
  }
  call.site.charge(items.length);
  return call.list(items, NUMBER);
}

function sum(call: Call, { items }: Sequence): Decimal | undefined {
  if (items.length === 0 || items.some((item) => item.kind === "null")) throw call.error("needs a list of numbers");
  const terms = items.map((item) => decimal.read(call.convert(item, NUMBER), call));
  return terms.every((term) => term !== undefined)
    ? terms.reduce((total, term) => calculate("+", total, term))
    : undefined;
}
