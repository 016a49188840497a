import { FAILSAFE_SCHEMA, loadAll, Type } from "js-yaml";
import { string, written } from "../value/build.ts";
import { toJson } from "../value/tree.ts";
import type { Json } from "../value/value.ts";
import { YamlError } from "./error.ts";
import { readYamlDocuments } from "./read.ts";
import { resolvePlain } from "./scalar.ts";

const plainScalar = new Type("tag:helmproof:plain", {
  kind: "scalar",
  resolve: (text: string) => resolvePlain(text, "helm").kind !== "string",
  construct(text: string) {
    const resolved = resolvePlain(text, "helm");
    return resolved.kind === "null" ? null : resolved.kind === "number" ? Number(resolved.digits) : resolved.value;
  },
});

const schema = FAILSAFE_SCHEMA.extend({ implicit: [plainScalar] });

/** js-yaml merges `<<` otherwise than go-yaml, and puts no bound on what aliases expand to. */
const ANCHOR_OR_MERGE = /(?:^|[-:?,[{]|!\S*)\s*(?<![^\s,[{:])&[^\s&]|<<:/m;

/** The documents that are not empty, in Helm's dialect and without origins. Throws on text that Helm refuses. */
export function loadYamlDocuments(text: string): Json[] {
  return (loadQuickly(text) ?? loadExactly(text)).filter((document) => document !== null);
}

/** js-yaml is several times faster. Where it refuses a text, go-yaml may still take it. */
function loadQuickly(text: string): Json[] | undefined {
  if ((text.includes("&") || text.includes("<<")) && ANCHOR_OR_MERGE.test(text)) return undefined;
  try {
    return loadAll(text, null, { schema, json: true }).map((document) => (document ?? null) as Json);
  } catch {
    return undefined;
  }
}

function loadExactly(text: string): Json[] {
  const document = string(text, written({ file: "", start: 0, end: text.length }));
  return readYamlDocuments(document, "helm").map((result) => {
    if (!result.ok) throw new YamlError(result.message, result.offset);
    return toJson(result.value);
  });
}
