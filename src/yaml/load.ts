import { FAILSAFE_SCHEMA, loadAll, Type } from "js-yaml";
import { LIMITS } from "../limits.ts";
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
  if (text.includes("<<") && /^[^#\n]*<< *:/m.test(text)) return undefined;
  try {
    const documents = loadAll(text, null, { schema, json: true }).map((document) => (document ?? null) as Json);
    return text.includes("&") && !expandsWithinLimits(documents) ? undefined : documents;
  } catch {
    return undefined;
  }
}

function expandsWithinLimits(json: Json): boolean {
  let size = 0;
  const fits = (node: Json, depth: number): boolean => {
    size += 1;
    if (size > LIMITS.yamlNodes || depth > LIMITS.yamlDepth) return false;
    return typeof node !== "object" || node === null || Object.values(node).every((inner) => fits(inner, depth + 1));
  };
  return fits(json, 0);
}

function loadExactly(text: string): Json[] {
  const document = string(text, written({ file: "", start: 0, end: text.length }));
  return readYamlDocuments(document, "helm").map((result) => {
    if (!result.ok) throw new YamlError(result.message, result.offset);
    return toJson(result.value);
  });
}
