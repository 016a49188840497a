import { mapLeaves } from "../../value/tree.ts";
import { ANY, STRING } from "../../value/type.ts";
import type { StringValue, Value } from "../../value/value.ts";
import { readYaml, type YamlResult } from "../../yaml/read.ts";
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

/** Undefined if unknown lines may add to the document. */
export function decoded(call: Call, document: StringValue, result: YamlResult): Value | undefined {
  if (!result.ok) throw call.error(`cannot read this YAML: ${result.message}`, { document, offset: result.offset });
  // A null that was encoded comes back with its origin, but its type is lost in the text.
  return result.hasUnknownLines
    ? undefined
    : mapLeaves(result.value, (leaf) => (leaf.kind === "null" ? { ...leaf, type: ANY } : leaf));
}
