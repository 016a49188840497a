import { Decimal } from "decimal.js";

const Exact = Decimal.clone({ precision: 80, toExpNeg: -9e15, toExpPos: 9e15 });
// The server takes a sign, a dot or a suffix with no digits as zero.
const QUANTITY = /^([+-]?)(\d*)(?:\.(\d*))?(?:([KMGTPE]i)|[eE]([+-]?\d{1,9})|([numkMGTPE]?))$/;
const BINARY = ["", "Ki", "Mi", "Gi", "Ti", "Pi", "Ei"];
const DECIMAL = ["n", "u", "m", "", "k", "M", "G", "T", "P", "E"];
const LARGEST_BINARY = "9223372036854775807";

export interface Quantity {
  readonly amount: Decimal;
  readonly format: "binary" | "exponent" | "decimal";
  /** Present if the server's parser takes the text as canonical, and prints it again as it is. */
  readonly text?: string;
}

export function parseQuantity(written: string): Quantity | undefined {
  const text = written.trim();
  const match = text === "" ? null : QUANTITY.exec(text);
  if (!match) return undefined;
  const [, sign, whole = "", fraction = "", binary, exponent, decimal = ""] = match;
  const number = new Exact(`${sign}0${whole}.${fraction}0`);
  const digits = (whole.replace(/^0+/, "") || "0") + fraction;
  if (binary) {
    const power = BINARY.indexOf(binary);
    const amount = number.times(new Exact(1024).pow(power)).clamp(`-${LARGEST_BINARY}`, LARGEST_BINARY);
    const isKept = fraction === "" && digits.length <= 14 - 3 * power && !number.mod(8).isZero();
    return { amount, format: "binary", text: isKept ? text : undefined };
  }
  const power = exponent ? Number(exponent) : 3 * DECIMAL.indexOf(decimal) - 9;
  const scale = power - fraction.length;
  const isKept = digits.length <= 18 && scale >= -9 && scale % 3 === 0 && !/^0|000$/.test(digits);
  const format = exponent ? "exponent" : "decimal";
  return { amount: number.times(`1e${power}`), format, text: isKept ? text : undefined };
}

/** The text that the server returns. It rounds up to `places`: three in a list of resources, and nine elsewhere. */
export function canonicalQuantity({ amount, format, text }: Quantity, places: number): string {
  const rounded = amount.toDecimalPlaces(places, Decimal.ROUND_UP);
  if (text !== undefined && rounded.equals(amount)) return text;
  if (rounded.isZero()) return "0";
  if (format === "binary" && rounded.isInteger() && rounded.abs().gte(1024)) {
    const power = BINARY.findLastIndex((_, index) => rounded.mod(new Exact(1024).pow(index)).isZero());
    return `${rounded.div(new Exact(1024).pow(power))}${BINARY[power]}`;
  }
  const power = 3 * Math.floor((rounded.e + 1 - rounded.precision()) / 3);
  const suffix = format === "exponent" && power !== 0 ? `e${power}` : DECIMAL[power / 3 + 3];
  return `${rounded.div(`1e${power}`)}${suffix ?? ""}`;
}
