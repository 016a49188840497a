import type { Entry, Mapping, Value } from "../../value/value.ts";
import { numberText } from "./number.ts";

/** Go compares UTF-8 bytes, which orders characters beyond U+FFFF unlike JavaScript's `<`. */
export function compareText(a: string, b: string): number {
  let at = 0;
  while (at < a.length && a[at] === b[at]) at += 1;
  return (a.codePointAt(at) ?? -1) - (b.codePointAt(at) ?? -1);
}

/** The entries in the order that Terraform iterates them. */
export function sortedEntries(mapping: Mapping): Entry[] {
  return [...mapping.entries.values()].sort((a, b) => compareText(a.key.value, b.key.value));
}

/** The first of each group of equal values. They must be of one type. */
export function withoutRepeats(items: readonly Value[]): Value[] {
  return [...byFingerprint(items).values()];
}

/** Each value once, in the order that Terraform iterates a set. */
export function inSetOrder(items: readonly Value[]): Value[] {
  const rank = ({ kind }: Value): number => ["unknown", "null"].indexOf(kind);
  return [...byFingerprint(items)]
    .sort(([printA, a], [printB, b]) => {
      if (a.kind === "string" && b.kind === "string") return compareText(a.value, b.value);
      if (a.kind === "number" && b.kind === "number") return a.value.comparedTo(b.value);
      return rank(a) - rank(b) || compareText(printA, printB);
    })
    .map(([, item]) => item);
}

/** Equal for equal values of one type. It is laid out as go-cty's hash text, by which sets of collections are sorted. */
export function fingerprint(value: Value): string {
  const listed = (parts: readonly string[]): string => parts.map((part) => `${part};`).join("");
  switch (value.kind) {
    case "null":
      return "~";
    case "unknown":
      return `?${value.marker}`;
    case "bool":
      return value.value ? "T" : "F";
    case "number":
      return value.value.isZero() ? "0" : numberText(value.value);
    case "string":
      return JSON.stringify(value.value);
    case "map":
      return `{${listed(sortedEntries(value).map((entry) => `${fingerprint(entry.key)}:${fingerprint(entry.value)}`))}}`;
    case "object":
      return `<${listed(sortedEntries(value).map((entry) => fingerprint(entry.value)))}>`;
    case "tuple":
      return `<${listed(value.items.map(fingerprint))}>`;
    default:
      return `[${listed(value.items.map(fingerprint))}]`;
  }
}

function byFingerprint(items: readonly Value[]): Map<string, Value> {
  const firsts = new Map<string, Value>();
  for (const item of items) {
    const print = fingerprint(item);
    if (!firsts.has(print)) firsts.set(print, item);
  }
  return firsts;
}
