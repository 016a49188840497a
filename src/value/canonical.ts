import { replaceMarkers } from "./unknown.ts";
import type { Value } from "./value.ts";

export interface Leniency {
  /** A null counts as absent, as it does in a manifest. */
  readonly dropNulls?: boolean;
  /** The kinds that count as their text, as `3` does as `"3"`. */
  readonly asText?: readonly ("number" | "bool")[];
}

/** Equal for equal values, whatever their origins, key order and unknowns' markers. */
export function canonical(value: Value, leniency: Leniency = {}): string {
  const isKept = (inner: Value): boolean => !leniency.dropNulls || inner.kind !== "null";
  if ("items" in value) return `[${value.items.filter(isKept).map((item) => canonical(item, leniency))}]`;
  if ("entries" in value) {
    const kept = [...value.entries].filter(([, entry]) => isKept(entry.value));
    return `{${kept.map(([name, entry]) => `${JSON.stringify(unmarked(name))}:${canonical(entry.value, leniency)}`).sort()}}`;
  }
  if (value.kind === "null") return "null";
  if (value.kind === "unknown") return '"?"';
  return value.kind === "string" || leniency.asText?.includes(value.kind)
    ? JSON.stringify(unmarked(value.value.toString()))
    : value.value.toString();
}

export function unmarked(step: string | number): string {
  return replaceMarkers(String(step), () => "?");
}
