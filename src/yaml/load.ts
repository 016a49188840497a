import { FAILSAFE_SCHEMA, loadAll, type State, Type } from "js-yaml";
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

const ITEM_AFTER_EMPTY_ITEM = /^ *(?:- +)*-(?:[ \t]+(?:#.*)?)?\r?\n(?: *(?:#.*)?\r?\n)* *-(?!\S)/m;

const schema = FAILSAFE_SCHEMA.extend({ implicit: [plainScalar] });

/** The documents that are not empty, in Helm's dialect and without origins. Throws on text that Helm refuses. */
export function loadYamlDocuments(text: string): Json[] {
  return (loadQuickly(text) ?? loadExactly(text)).filter((document) => document !== null);
}

/**
 * js-yaml is several times faster. But it merges `<<` otherwise than go-yaml, puts no bound on what aliases expand to,
 * refuses some texts that go-yaml takes, and puts the item after an empty one into the same list however it is indented.
 */
function loadQuickly(text: string): Json[] | undefined {
  if (text.includes("<<") && /^[^#\n]*<< *:/m.test(text)) return undefined;
  if (ITEM_AFTER_EMPTY_ITEM.test(text)) return undefined;
  const listener = (event: string, state: State) => {
    if (event === "close" && goDiffersAt(state, text)) throw new YamlError("go-yaml differs here", state.position);
  };
  try {
    const documents = loadAll(text, null, { schema, json: true, listener }).map(
      (document) => (document ?? null) as Json,
    );
    return text.includes("&") && !expandsWithinLimits(documents) ? undefined : documents;
  } catch {
    return undefined;
  }
}

/**
 * At a tag, a word that go-yaml would cut otherwise inside brackets, a number that it would spell otherwise as a key,
 * or a block that ends without a line break.
 */
function goDiffersAt({ input, position, result, tag }: State & { tag?: string | null }, text: string): boolean {
  if (tag === "!" || tag?.startsWith("tag:yaml.org")) return true;
  if (tag && input[position] === ":" && /[,[\]{}]/.test(input.charAt(position + 1))) return true;
  if (typeof result === "number") return input[position] === ":" && !/^\d{1,6}$/.test(String(result));
  if (typeof result !== "string") return false;
  return tag === "?" ? /^[?:]/.test(result) : position > text.length && result.endsWith("\n") && !text.endsWith("\n");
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
