import { joinTexts, type Text } from "../../value/text.ts";
import { STRING } from "../../value/type.ts";
import type { StringValue, Value } from "../../value/value.ts";
import { knownRuns } from "../types/equals.ts";
import type { Call } from "./builtin.ts";

/** A scalar as a string. An unknown becomes its marker, so that the text around it stays known. */
export function stringOf(call: Call, value: Value): StringValue {
  const converted = call.convert(value, STRING);
  if (converted.kind === "string") return converted;
  if (converted.kind !== "unknown") throw call.error("cannot take null as a string");
  const { marker, origin, sensitive } = converted;
  const pieces = [{ kind: "computed", length: marker.length, origin, sensitive } as const];
  return { kind: "string", value: marker, pieces, origin, sensitive };
}

/** Joins texts into the call's result, once their size is paid for. */
export function assemble(call: Call, texts: readonly Text[]): StringValue {
  call.site.charge(texts.reduce((size, text) => size + Math.max(text.value.length, text.pieces.length), 0));
  return joinTexts(texts, call.origin);
}

/** Whether a value is null or the empty string. Undefined if that depends on an unknown. */
export function isBlank(value: Value): boolean | undefined {
  if (value.kind === "unknown") return undefined;
  if (value.kind !== "string") return value.kind === "null";
  if (value.value === "") return true;
  return knownRuns(value.value).some((run) => run !== "") ? false : undefined;
}
