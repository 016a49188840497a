import { once } from "../memo.ts";
import { isJsonObject, jsonAt } from "../value/path.ts";
import type { Json, JsonObject } from "../value/value.ts";
import { YamlError } from "../yaml/error.ts";
import { loadYamlDocuments } from "../yaml/json.ts";
import { type ChartTree, subtree } from "./chart-tree.ts";

interface CrdHead {
  readonly group: string;
  readonly kind: string;
  readonly plural: string | undefined;
  /** Those that are served. */
  readonly versions: readonly string[];
}

/** A CRD in a chart's crds/. They run to megabytes, so only the few lines of the head are read until more is needed. */
export interface CrdDocument extends CrdHead {
  /** Its file's path in the chart. */
  readonly file: string;
  /** That of the CRD itself, where it is plain to see. */
  readonly apiVersion: string | undefined;
  /** Undefined if it is not valid YAML. */
  readonly body: () => JsonObject | undefined;
}

export function crdDocumentsOf(tree: ChartTree): CrdDocument[] {
  return [...subtree(tree, "crds")]
    .filter(([path]) => /\.(?:ya?ml|json)$/i.test(path))
    .flatMap(([path, read]) => documentsIn(`crds/${path}`, read));
}

/** In Latin-1, the text takes no decoding, and an offset in it is one in the file. So no text need be kept. */
function documentsIn(file: string, read: () => Buffer): CrdDocument[] {
  let offset = 0;
  return read()
    .toString("latin1")
    .split(/\n---(?=[ \t\r\n])/)
    .flatMap((text) => {
      const body = bodyAt(read, offset, offset + text.length);
      offset += text.length + "\n---".length;
      const head = text.includes("CustomResourceDefinition") && (scanHead(text) ?? headOf(body()));
      const apiVersion = /^(?:apiVersion|\s{0,4}"apiVersion"): +["']?(apiextensions[\w./]+)/m.exec(text)?.[1];
      // A part of a string keeps the whole alive, and a clone does not.
      return head ? [{ ...structuredClone({ ...head, apiVersion }), file, body }] : [];
    });
}

function bodyAt(read: () => Buffer, start: number, end: number): CrdDocument["body"] {
  return once(() => parse(read().toString("utf8", start, end)));
}

/** Reads the block style that generators write. */
function scanHead(text: string): CrdHead | undefined {
  const specAt = text.search(/^spec:/m);
  const spec = specAt === -1 ? "" : text.slice(specAt);
  const indent = /\n( +)\w/.exec(spec)?.[1];
  if (!indent) return undefined;
  const [group] = fields(spec, indent, "group", 1);
  const [kind, plural] = ["kind", "plural"].map((key) => fields(section(spec, indent, "names"), " +", key, 1)[0]);
  const list = section(spec, indent, "versions");
  const dash = /\n( *- +)/.exec(list)?.[1] ?? "";
  const inItem = `(?:${dash}| {${dash.length}})`;
  const [names, served] = [fields(list, inItem, "name"), fields(list, inItem, "served")];
  if (!group || !kind || names.length === 0 || names.length !== served.length) return undefined;
  return { group, kind, plural, versions: names.filter((_, index) => served[index] === "true") };
}

/** The lines below a key of `spec`. */
function section(spec: string, indent: string, key: string): string {
  const start = spec.indexOf(`\n${indent}${key}:`);
  if (start === -1) return "";
  const rest = spec.slice(start + 1);
  const end = rest.search(new RegExp(`\\n(?:${indent})?\\w`));
  return end === -1 ? rest : rest.slice(0, end + 1);
}

function fields(text: string, indent: string, key: string, most = Number.POSITIVE_INFINITY): string[] {
  const found: string[] = [];
  for (const [, value = ""] of text.matchAll(new RegExp(`\\n${indent}${key}: +["']?([\\w.-]+)`, "g"))) {
    if (found.push(value) >= most) break;
  }
  return found;
}

function headOf(body: JsonObject | undefined): CrdHead | undefined {
  const at = (...path: string[]) => jsonAt(body, ["spec", ...path]);
  const [group, kind, listed] = [at("group"), at("names", "kind"), at("versions")];
  if (typeof group !== "string" || typeof kind !== "string") return undefined;
  const served: readonly Json[] = Array.isArray(listed) ? listed.filter((item) => jsonAt(item, ["served"])) : [];
  const versions = [at("version"), ...served.map((item) => jsonAt(item, ["name"]))];
  const plural = at("names", "plural");
  return {
    group,
    kind,
    plural: typeof plural === "string" ? plural : undefined,
    versions: [...new Set(versions.filter((version) => typeof version === "string"))],
  };
}

function parse(text: string): JsonObject | undefined {
  try {
    return loadYamlDocuments(text).find(isJsonObject);
  } catch (error) {
    if (error instanceof YamlError) return undefined;
    throw error;
  }
}
