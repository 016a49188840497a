import { Decimal } from "decimal.js";
import { LIMITS, LimitError } from "../../limits.ts";

const NUMBER_SYNTAX = /^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i;
const INFINITY_SYNTAX = /^[+-]?[iI]nf$/;

/** The number that Terraform reads from a string, if it reads one. */
export function parseNumber(text: string): Decimal | undefined {
  if (INFINITY_SYNTAX.test(text)) return new Decimal(text.startsWith("-") ? -Infinity : Infinity);
  return NUMBER_SYNTAX.test(text) ? withinLimit(new Decimal(text)) : undefined;
}

/** As Terraform turns a number into a string: never with an exponent. */
export function numberText(value: Decimal): string {
  if (!value.isFinite()) return value.isNegative() ? "-Inf" : "+Inf";
  return value.isZero() && value.isNegative() ? "-0" : withinLimit(value).toFixed();
}

/** A few characters such as `1e999999999` would fill the memory once they are written out. */
export function withinLimit(value: Decimal): Decimal {
  if (Math.max(Math.abs(value.e), value.precision()) > LIMITS.numberDigits) {
    throw new LimitError(`A number has more than the limit of ${LIMITS.numberDigits} digits`);
  }
  return value;
}
