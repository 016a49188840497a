import { string, written } from "../value/build.ts";
import { toJson } from "../value/tree.ts";
import type { Json } from "../value/value.ts";
import { YamlError } from "./error.ts";
import { readQuickly } from "./quick-reader.ts";
import { readYamlDocuments } from "./read.ts";

/** The documents that are not empty, in Helm's dialect and without origins. Throws on text that Helm refuses. */
export function loadYamlDocuments(text: string): Json[] {
  return (readQuickly(text) ?? loadExactly(text)).filter((document) => document !== null);
}

function loadExactly(text: string): Json[] {
  const document = string(text, written({ file: "", start: 0, end: text.length }));
  return readYamlDocuments(document, "helm").map((result) => {
    if (!result.ok) throw new YamlError(result.message, result.offset);
    return toJson(result.value);
  });
}

/** Characters that JSON leaves raw, and that YAML refuses or takes for a line break. */
const UNSAFE_IN_YAML = /[\u007f-\u009f\u2028\u2029\ufeff\ufffe\uffff]/g;

/** JSON that YAML reads as the same. */
export function jsonForYaml(json: unknown): string {
  return JSON.stringify(json).replace(
    UNSAFE_IN_YAML,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}
