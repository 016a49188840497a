import type { Path } from "../../value/value.ts";

/** The `name` of a `set` entry that reaches this path. */
export function escapeSetName(path: Path): string {
  return path
    .map((step, index) =>
      typeof step === "number" ? `[${step}]` : (index > 0 ? "." : "") + step.replace(/[\\.,=[]/g, "\\$&"),
    )
    .join("");
}

/** The `value` of a `set` entry that arrives as this text. It may still be typed as a boolean, number or null. */
export function escapeSetValue(text: string): string {
  return text.replace(/[\\,]|^\{/g, "\\$&");
}
