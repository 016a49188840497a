import { hasMarker, isKnown, replaceMarkers } from "../../value/unknown.ts";
import type { Value } from "../../value/value.ts";
import { fingerprint } from "./order.ts";
import { sameType, typeOf } from "./type-of.ts";

/** Terraform's `==`, which converts nothing. Undefined if it depends on an unknown. */
export function equals(a: Value, b: Value): boolean | undefined {
  if (a.kind === "unknown" || b.kind === "unknown") return undefined;
  if (a.kind !== b.kind) return false;
  if (a.kind === "null") return true;
  if (!isKnown(a) || !isKnown(b)) return surelyDiffer(a, b) ? false : undefined;
  return sameType(typeOf(a), typeOf(b)) && fingerprint(a) === fingerprint(b);
}

function surelyDiffer(a: Value, b: Value): boolean {
  if (a.kind === "string" && b.kind === "string")
    return cannotBecome(a.value, b.value) || cannotBecome(b.value, a.value);
  if ("items" in a && "items" in b) {
    // Unknown members of a set may turn out to be equal, so only emptiness is sure.
    if (a.kind === "set") return a.items.length === 0 || b.items.length === 0;
    return a.items.length !== b.items.length || a.items.some((item, at) => equals(item, b.items[at] ?? item) === false);
  }
  if (!("entries" in a && "entries" in b)) return false;
  if (a.entries.size !== b.entries.size) return true;
  if ([...a.entries.keys(), ...b.entries.keys()].some(hasMarker)) return false;
  return [...a.entries].some(([name, entry]) => {
    const other = b.entries.get(name);
    return !other || equals(entry.value, other.value) === false;
  });
}

/** The runs of a text that lie around its markers: one more than there are markers. */
export function knownRuns(text: string): string[] {
  return replaceMarkers(text, () => "\0").split("\0");
}

function cannotBecome(partlyKnown: string, text: string): boolean {
  if (hasMarker(text)) return false;
  const runs = knownRuns(partlyKnown);
  const fits = text.startsWith(runs[0] ?? "") && text.endsWith(runs.at(-1) ?? "");
  return !fits || runs.some((run) => !text.includes(run));
}
