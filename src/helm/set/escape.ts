import { markerFor } from "../../value/unknown.ts";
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

/** What Go's `os.Expand` replaces: a name in braces, a `${` that is not closed, one special character, or a word. */
const VARIABLE = /\$(?:\{([^}]*)\}|\{|([*#$@!?\d-])|(\w+))/g;

/** Argo CD's build environment. It replaces any other name with nothing. */
const BUILD_VARIABLE = /^(ARGOCD_|KUBE_(API_)?VERSION)/;

/** The text that Argo CD hands to `--set` for a parameter's value. */
export function parameterText(value: string): string {
  const expanded = value.replace(VARIABLE, (...match) => {
    const name = nameOf(match);
    return name === "$" ? "$" : BUILD_VARIABLE.test(name) ? markerFor(name) : "";
  });
  return /^\{.*\}$/s.test(expanded) ? expanded : expanded.replace(/(?<!\\),/g, "\\,");
}

/** The offsets of the dollar signs that Argo CD drops, with the name behind each. */
export function lostDollars(value: string): number[] {
  return [...value.matchAll(VARIABLE)]
    .filter((match) => nameOf(match) !== "$" && !BUILD_VARIABLE.test(nameOf(match)))
    .map(({ index }) => index);
}

function nameOf([, braced, special, word]: readonly (string | undefined)[]): string {
  return braced ?? special ?? word ?? "";
}
