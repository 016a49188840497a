// Terraform compares the server's reply with the plan. Any difference is an "inconsistent result after apply".
import type { NumberValue } from "../../value/value.ts";
import { BASE64 } from "../api-server/formats.ts";
import { canonicalQuantity, parseQuantity } from "../quantity.ts";
import { isGoTyped, type Place, report } from "./place.ts";
import { isIntOrString, type Scalar, toText } from "./scalars.ts";

export function checkScalarReply(value: Scalar, sent: string | number | boolean, place: Place): void {
  const { schema } = place;
  const reply = place.isComputed ? sent : replyTo(value, sent, place);
  const planned = isIntOrString(schema) ? toText(value) : sent;
  const stored = (json: string | number | boolean) => (value.sensitive ? {} : { stored: json });
  if (!place.isComputed && !sent && (schema.zero === "dropped" || schema.zero === "defaulted")) {
    reportDropped(place);
  } else if (!place.isComputed && String(reply) !== String(planned)) {
    report(place, "rewritten", "the form in which it stores the value", stored(reply));
  } else if (value.kind === "number" && typeof sent === "string" && sent !== value.value.toString()) {
    report(place, "number-text", "a string", { outcome: "silent", ...stored(sent) });
  } else if (value.kind === "number" && typeof sent === "number") {
    checkPrecision(value, place);
  }
}

/** The server returns no empty list or map from a Go type. */
export function checkEmptyReply(place: Place): void {
  if (isGoTyped(place) && !place.isComputed) reportDropped(place);
}

export function reportDropped(place: Place): void {
  report(place, "zero-dropped", "the field left out, as it does not return an empty or zero value here");
}

/** Terraform plans with 512 bits, and JSON carries 64. */
export function checkPrecision({ value, sensitive }: NumberValue, place: Place): void {
  const double = value.toNumber();
  // The last digits of a quotient are ours, not Terraform's.
  if (place.isComputed || value.isInteger() || value.toSignificantDigits(100).equals(double)) return;
  report(place, "rewritten", "a number of at most 15 digits", sensitive ? {} : { stored: double });
}

function replyTo(value: Scalar, sent: string | number | boolean, place: Place): string | number | boolean {
  if (typeof sent !== "string" || !isGoTyped(place)) return sent;
  const { format } = place.schema;
  if (format === "byte" && BASE64.accepts(sent)) return Buffer.from(sent, "base64").toString("base64");
  const places = place.parent?.schema.values ? 3 : 9;
  const canonical = (text: string) => {
    const quantity = format === "quantity" ? parseQuantity(text) : undefined;
    return quantity ? canonicalQuantity(quantity, places) : text;
  };
  // For a long number, the remedy is the form of all its digits, not of the ten that the provider kept.
  return canonical(sent) === sent ? sent : canonical(value.value.toString());
}
