import { toJson, walk } from "../value/tree.ts";
import type { Path, Value } from "../value/value.ts";
import { escapeSetName } from "./set-escape.ts";

/** Characters that JSON leaves raw, and that YAML refuses or takes for a line break. */
const UNSAFE_IN_YAML = /[\u007f-\u009f\u2028\u2029\ufeff\ufffe\uffff]/g;

/**
 * Exactly what helm gets for these values. A file makes every number a float64, so each int64 is repeated as a flag.
 * Both parts can hold secrets.
 */
export function helmInput(values: Value): { readonly stdin: string; readonly flags: readonly string[] } {
  const stdin = JSON.stringify(toJson(values)).replace(
    UNSAFE_IN_YAML,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
  const flags = [...walk(values)].flatMap(({ path, value }) =>
    value.kind === "number" && value.int64 && fitsFlag(path) ? [`--set=${escapeSetName(path)}=${value.value}`] : [],
  );
  return { stdin, flags };
}

/** Provider 3 reaches places that helm's own `--set` does not. A number there stays a float64. */
function fitsFlag(path: Path): boolean {
  const fits = (step: string | number) => (typeof step === "number" ? step <= 65_536 : step && !step.includes("\0"));
  return path.length <= 31 && path.every(fits);
}
