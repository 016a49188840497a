import type { StringValue, Value } from "../../value/value.ts";
import { numberText } from "../types/number.ts";
import { sortedEntries } from "../types/order.ts";
import type { Call } from "./builtin.ts";
import { EncodedText } from "./encoded-text.ts";

/** An unknown is written as its marker in quotes. */
export function encodeJson(call: Call, root: Value): StringValue {
  const out = new EncodedText(call);
  const write = (value: Value): void => {
    if ("items" in value && value.items.length > 0) {
      for (const [index, item] of value.items.entries()) {
        out.punctuation(index === 0 ? "[" : ",");
        write(item);
      }
      out.punctuation("]");
    } else if ("entries" in value && value.entries.size > 0) {
      for (const [index, entry] of sortedEntries(value).entries()) {
        out.punctuation(index === 0 ? "{" : ",");
        out.key(quote(entry.key.value), entry);
        out.punctuation(":");
        write(entry.value);
      }
      out.punctuation("}");
    } else {
      if (value.kind === "number" && !value.value.isFinite()) throw call.error("cannot write infinity as JSON");
      out.leaf(leafText(value), value);
    }
  };
  write(root);
  return out.finish();
}

/** A scalar or an empty collection, in JSON. */
export function leafText(value: Value): string {
  if ("items" in value) return "[]";
  if ("entries" in value) return "{}";
  if (value.kind === "unknown") return quote(value.marker);
  if (value.kind === "string") return quote(value.value);
  if (value.kind === "number") return numberText(value.value);
  return value.kind === "bool" ? String(value.value) : "null";
}

/** Go also escapes what is unsafe in HTML. */
function quote(text: string): string {
  return JSON.stringify(text).replace(
    /[<>&\u2028\u2029]/g,
    (unsafe) => `\\u${unsafe.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}
