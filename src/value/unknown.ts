import { createHash } from "node:crypto";
import { ANY, type Type } from "./type.ts";
import type { Origin, UnknownValue, Value } from "./value.ts";

// Lower-case letters only, so that a marker is a plain YAML string, a DNS label and valid base64.
const MARKER = /zq[a-p]{8}qz/i;
const MARKER_LENGTH = 12;
const MARKERS = new RegExp(MARKER, "gi");

/** `identity` says what is unknown, such as `module.a.aws_iam_role.this.arn`. Equal identities get equal markers. */
export function unknown(identity: string, origin: Origin, type: Type = ANY): UnknownValue {
  return { kind: "unknown", type, marker: markerFor(identity), origin };
}

export function markerFor(identity: string): string {
  const digits = createHash("sha1").update(identity).digest("hex").slice(0, 8);
  return `zq${digits.replace(/./g, (digit) => String.fromCharCode(97 + Number.parseInt(digit, 16)))}qz`;
}

export function hasMarker(text: string): boolean {
  return text.length >= MARKER_LENGTH && MARKER.test(text);
}

export function isMarker(text: string): boolean {
  return MARKER.exec(text)?.[0] === text;
}

export function replaceMarkers(text: string, replacement: (marker: string) => string): string {
  return text.replace(MARKERS, replacement);
}

/** Whether nothing in the value is unknown, at any depth, in a key or in a part of a string. */
export function isKnown(value: Value): boolean {
  if (value.kind === "unknown") return false;
  if (value.kind === "string") return !hasMarker(value.value);
  if ("items" in value) return value.items.every(isKnown);
  if ("entries" in value) return [...value.entries].every(([key, entry]) => !hasMarker(key) && isKnown(entry.value));
  return true;
}
