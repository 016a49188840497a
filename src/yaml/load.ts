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

/** The documents that are not empty, in Helm's dialect and without origins. Throws on text that Helm refuses. */
export function loadYamlDocuments(text: string): Json[] {
  return (loadQuickly(text) ?? loadExactly(text)).filter((document) => document !== null);
}

/**
 * js-yaml is several times faster. But it merges `<<` otherwise than go-yaml, puts no bound on what aliases expand to,
 * and refuses some texts that go-yaml takes.
 */
function loadQuickly(text: string): Json[] | undefined {
  if (text.includes("<<:") || mayHaveAlias(text)) return undefined;
  try {
    return loadAll(text, null, { schema, json: true }).map((document) => (document ?? null) as Json);
  } catch {
    return undefined;
  }
}

function mayHaveAlias(text: string): boolean {
  const namesAfter = (sign: RegExp) => Array.from(text.matchAll(sign), ([, name]) => name);
  const anchors = new Set(namesAfter(/&(?=([^\s,[\]{}]{1,64}))/g));
  return anchors.size > 0 && namesAfter(/\*(?=([^\s,[\]{}]{1,64}))/g).some((name) => anchors.has(name));
}

function loadExactly(text: string): Json[] {
  const document = string(text, written({ file: "", start: 0, end: text.length }));
  return readYamlDocuments(document, "helm").map((result) => {
    if (!result.ok) throw new YamlError(result.message, result.offset);
    return toJson(result.value);
  });
}
