import { jsonAt } from "../../value/path.ts";
import type { Json } from "../../value/value.ts";

export function pointerSteps(pointer: string): string[] {
  return pointer
    .split("/")
    .slice(1)
    .map((step) => step.replaceAll("~1", "/").replaceAll("~0", "~"));
}

/** What a `$ref` points at, if it is a JSON pointer into the same schema. */
export function referredBy(ref: Json | undefined, root: Json): Json | undefined {
  return typeof ref === "string" && /^#(?:\/|$)/.test(ref) ? jsonAt(root, pointerSteps(ref)) : undefined;
}
