import { Decimal } from "decimal.js";
import { asStored } from "../types/arithmetic.ts";
import { numberText, withinLimit } from "../types/number.ts";

/** Such as `%-8.2f`. */
export interface Verb {
  readonly letter: string;
  readonly flags: string;
  readonly width: number;
  readonly precision?: number;
}

const BASES: Readonly<Record<string, { radix: number; prefix: string }>> = {
  b: { radix: 2, prefix: "0b" },
  o: { radix: 8, prefix: "0" },
  d: { radix: 10, prefix: "" },
  x: { radix: 16, prefix: "0x" },
};

/** As Go's fmt prints a big.Int or a big.Float. */
export function formatNumber(value: Decimal, { letter, flags, width, precision }: Verb): string {
  if (!value.isFinite()) return numberText(value).padStart(width);
  const size = withinLimit(value).abs();
  const base = BASES[letter.toLowerCase()];
  const digits = base
    ? BigInt(size.toFixed())
        .toString(base.radix)
        .padStart(precision ?? 0, "0")
    : fractionDigits(size, letter.toLowerCase(), precision);
  const isNegative = value.isNegative() && !(base && value.isZero());
  const sign = isNegative ? "-" : (["+", " "].find((flag) => flags.includes(flag)) ?? "");
  const lead = sign + (base && flags.includes("#") ? base.prefix : "");
  const padsWithZeros = flags.includes("0") && !flags.includes("-") && !(base && precision !== undefined);
  const text = lead + (padsWithZeros ? digits.padStart(width - lead.length, "0") : digits);
  const cased = letter === letter.toLowerCase() ? text : text.toUpperCase();
  return flags.includes("-") ? cased.padEnd(width) : cased.padStart(width);
}

function fractionDigits(size: Decimal, letter: string, precision: number | undefined): string {
  const even = Decimal.ROUND_HALF_EVEN;
  if (letter === "f") return asStored(size).toFixed(precision ?? 6, even);
  if (letter === "e") return withLongExponent(asStored(size).toExponential(precision ?? 6, even));
  const significant = precision === undefined ? undefined : Math.max(precision, 1);
  const shown = significant ? asStored(size).toSignificantDigits(significant, even) : size;
  return shown.e < -4 || shown.e >= (significant ?? 6) ? withLongExponent(shown.toExponential()) : shown.toFixed();
}

function withLongExponent(text: string): string {
  return text.replace(/(?<=e[+-])\d$/, "0$&");
}
