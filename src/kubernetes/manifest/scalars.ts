// How the provider turns one scalar type into another, with Go's strconv and math/big.
import { Decimal } from "decimal.js";
import type { BoolValue, NumberValue, StringValue } from "../../value/value.ts";
import type { Schema } from "../schema/schema.ts";

export type Scalar = BoolValue | NumberValue | StringValue;

const DECIMAL_FLOAT = /^[+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?$/i;
const HEX_FLOAT = /^[+-]?0x[\da-f]{1,32}(?:\.[\da-f]{1,32})?p[+-]?\d{1,4}$/i;

/** Undefined where the plan fails. */
export function convertScalar(value: Scalar, schema: Schema): string | number | boolean | undefined {
  if (isIntOrString(schema)) {
    const text = toText(value);
    return /^[+-]?\d{1,18}$/.test(text) ? Number(text) : text;
  }
  if (schema.type === "string") return toText(value);
  if (schema.type === "boolean") return toBool(value);
  return schema.type === "integer" || schema.type === "number" ? toNumber(value) : undefined;
}

/** The provider overlooks the extension on a node that has a `type`. */
export function isIntOrString(schema: Schema): boolean {
  return schema.type ? schema.format === "int-or-string" : schema.intOrString === true;
}

/** A number is printed as by `%.10g`. */
export function toText(value: Scalar): string {
  if (value.kind !== "number") return String(value.value);
  const rounded = value.value.toSignificantDigits(10, Decimal.ROUND_HALF_EVEN);
  if (rounded.e >= -4 && rounded.e < 10) return rounded.toFixed();
  return rounded.toExponential().replace(/e([+-])(\d)$/, "e$10$2");
}

function toBool(value: Scalar): boolean | undefined {
  if (value.kind !== "string") return value.kind === "bool" ? value.value : undefined;
  if (["1", "t", "T", "true", "True", "TRUE"].includes(value.value)) return true;
  return ["0", "f", "F", "false", "False", "FALSE"].includes(value.value) ? false : undefined;
}

function toNumber(value: Scalar): number | undefined {
  if (value.kind === "bool") return undefined;
  if (value.kind === "string" && !DECIMAL_FLOAT.test(value.value) && !HEX_FLOAT.test(value.value)) return undefined;
  const number = new Decimal(value.value).toNumber();
  return Number.isFinite(number) ? number : undefined;
}
