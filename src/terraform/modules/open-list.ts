import { tuple } from "../../value/build.ts";
import type { Origin, Value } from "../../value/value.ts";
import { markedLike } from "../expressions/scope.ts";

/**
 * `concat(known, unknown)` and `compact([known, unknown])` are unknown as a whole, since their length is. But to a
 * release, one unknown values document or entry means the same as any number of them, so the known ones can stay.
 */
export function withKnownElements(list: Value): Value {
  if (list.kind !== "unknown") return list;
  let origin: Origin = list.origin;
  while (origin.step === "passed" && origin.from) origin = origin.from;
  if (origin.step !== "call" || (origin.name !== "concat" && origin.name !== "compact")) return list;
  const items = origin.arguments.map(withKnownElements).flatMap((part) => ("items" in part ? part.items : [part]));
  const kept = origin.name === "compact" ? items.filter((item) => !isBlank(item)) : items;
  return kept.every((item) => item.kind === "unknown") ? list : markedLike(tuple(kept, list.origin), list);
}

function isBlank(value: Value): boolean {
  return value.kind === "null" || (value.kind === "string" && value.value === "");
}
