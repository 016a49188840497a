import { Decimal } from "decimal.js";
import { withinLimit } from "./number.ts";

export type ArithmeticOperator = "+" | "-" | "*" | "/" | "%";

/** A fraction whose denominator is positive. */
type Ratio = readonly [numerator: bigint, denominator: bigint];

const MANTISSA_BITS = 512;
/** Enough decimal digits to tell any two numbers of 512 bits apart. */
const MOST_DIGITS = 157;
const Wide = Decimal.clone({ precision: 2 * MOST_DIGITS });
const METHODS = { "+": "plus", "-": "minus", "*": "times", "/": "dividedBy", "%": "modulo" } as const;

/**
 * Terraform computes in binary with 512 bits, and prints the shortest decimal that stands for the result, so `1.1 * 3`
 * is not 3.3. Dividing by zero gives an infinity, and `0 / 0` gives NaN, which the caller must refuse.
 */
export function calculate(operator: ArithmeticOperator, left: Decimal, right: Decimal): Decimal {
  if (operator === "%" && right.isZero()) return left;
  const decimal = new Wide(withinLimit(left))[METHODS[operator]](withinLimit(right));
  const isExact = [left, right, decimal].every((value) => value.isInteger() && value.e < 150);
  if (isExact || ![left, right, decimal].every((value) => value.isFinite())) return decimal;
  return withinLimit(shortestDecimal(rounded(apply(operator, toBinary(left), toBinary(right)))));
}

/** The binary number that Terraform holds for a decimal. It decides which way a final 5 is rounded. */
export function asStored(value: Decimal): Decimal {
  return toDecimal(toBinary(value));
}

function toDecimal([numerator, denominator]: Ratio): Decimal {
  return new Wide(numerator.toString()).dividedBy(denominator.toString());
}

function apply(operator: ArithmeticOperator, left: Ratio, right: Ratio): Ratio {
  const [a, b] = left;
  const [c, d] = right;
  switch (operator) {
    case "+":
      return [a * d + c * b, b * d];
    case "-":
      return [a * d - c * b, b * d];
    case "*":
      return [a * c, b * d];
    case "/":
      return c < 0n ? [-a * d, -b * c] : [a * d, b * c];
    case "%": {
      const [top, bottom] = rounded(apply("/", left, right));
      return apply("-", left, rounded(apply("*", right, [top / bottom, 1n])));
    }
  }
}

function toBinary(value: Decimal): Ratio {
  const [whole = "", fraction = ""] = value.toFixed().split(".");
  return rounded([BigInt(whole + fraction), 10n ** BigInt(fraction.length)]);
}

/** The nearest number of 512 bits. A tie goes to the even one. */
function rounded([numerator, denominator]: Ratio): Ratio {
  if (numerator === 0n) return [0n, 1n];
  const sign = numerator < 0n ? -1n : 1n;
  const scaled = (shift: bigint): Ratio =>
    shift < 0n ? [sign * numerator, denominator << -shift] : [(sign * numerator) << shift, denominator];
  let shift = BigInt(MANTISSA_BITS - bitLength(sign * numerator) + bitLength(denominator));
  if (bitLength(scaled(shift)[0] / scaled(shift)[1]) > MANTISSA_BITS) shift -= 1n;
  const [top, bottom] = scaled(shift);
  const twiceRest = 2n * (top % bottom);
  const floor = top / bottom;
  const mantissa = sign * (twiceRest > bottom || (twiceRest === bottom && floor % 2n === 1n) ? floor + 1n : floor);
  return shift < 0n ? [mantissa << -shift, 1n] : [mantissa, 1n << shift];
}

function shortestDecimal([numerator, denominator]: Ratio): Decimal {
  const exact = toDecimal([numerator, denominator]);
  let [low, high] = [1, MOST_DIGITS];
  while (low < high) {
    const digits = (low + high) >> 1;
    const [top, bottom] = toBinary(exact.toSignificantDigits(digits));
    if (top * denominator === numerator * bottom) high = digits;
    else low = digits + 1;
  }
  return exact.toSignificantDigits(low);
}

function bitLength(value: bigint): number {
  return value.toString(2).length;
}
