import { mapLeaves } from "../../value/tree.ts";
import { ANY, STRING } from "../../value/type.ts";
import { hasMarker } from "../../value/unknown.ts";
import type { StringValue, Value } from "../../value/value.ts";
import { readYaml, type YamlResult } from "../../yaml/read.ts";
import { unknownLinesOf } from "../../yaml/unknown-lines.ts";
import { DOUBTS } from "../doubts.ts";
import { numberText } from "../types/number.ts";
import { sortedEntries } from "../types/order.ts";
import { type Builtins, type Call, define, keepingMarks } from "./builtin.ts";
import { anything, tracedText } from "./parameters.ts";
import { encodeYaml, type YamlFlavour } from "./yaml-encode.ts";

const TERRAFORM: YamlFlavour = {
  mayBePlain: () => false,
  entries: sortedEntries,
  number: numberText,
};

export const YAML_FUNCTIONS: Builtins = keepingMarks({
  yamldecode: define([tracedText], ANY, (call, document) => {
    call.site.charge(document.value.length);
    const value = decoded(call, document, readYaml(document, "yamldecode"));
    return value && call.handOn(value);
  }),
  yamlencode: define([anything], STRING, (call, value) => encodeYaml(call, value, TERRAFORM)),
});

/** An unknown may mend the text if it fills a line above the error, or stands on the error's line or next to it. */
function doubtAbout(text: string, offset: number): string | undefined {
  if (!/^[ \t\ufeff]*[^#\s]/m.test(text)) return DOUBTS.version;
  const near = [...text.slice(0, offset).split("\n").slice(-2), ...text.slice(offset).split("\n", 2)];
  const mayMend = near.some(hasMarker) || unknownLinesOf(text, 0, true).some(({ start }) => start < offset);
  return mayMend ? DOUBTS.unknown : undefined;
}

/** Undefined if unknown lines may add to the document. */
export function decoded(call: Call, document: StringValue, result: YamlResult): Value | undefined {
  if (!result.ok) {
    const { message, offset } = result;
    const doubt = doubtAbout(document.value, offset);
    throw call.refusal(`cannot read this YAML: ${message}`, { yaml: { document, offset }, doubt });
  }
  // A null that was encoded comes back with its origin, but its type is lost in the text.
  return result.hasUnknownLines
    ? undefined
    : mapLeaves(result.value, (leaf) => (leaf.kind === "null" ? { ...leaf, type: ANY } : leaf));
}
