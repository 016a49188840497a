import type { Block } from "../../hcl/syntax.ts";
import { attributeOf } from "../../hcl/walk.ts";
import { unlessPastLimit } from "../../limits.ts";
import { Memo, oncePer } from "../../memo.ts";
import { object, passed, string, withSensitivity, written } from "../../value/build.ts";
import { joinTexts, scalarText, sliceText } from "../../value/text.ts";
import { valueAt } from "../../value/tree.ts";
import { STRING, type Type } from "../../value/type.ts";
import { isKnown, isMarker, markerFor } from "../../value/unknown.ts";
import type { Entry, StringValue, Value } from "../../value/value.ts";
import { readYaml } from "../../yaml/read.ts";
import { DOUBTS } from "../doubts.ts";
import { EvaluationError } from "../error.ts";
import { callBuiltin } from "../expressions/call.ts";
import { evaluate } from "../expressions/evaluate.ts";
import { doubting } from "../expressions/failure.ts";
import { textOf } from "../expressions/operand.ts";
import { renderTemplate } from "../expressions/render-template.ts";
import { markedLike, type Scope } from "../expressions/scope.ts";
import type { Files } from "../files.ts";
import { convert } from "../types/convert.ts";

/** Undefined where an input is unknown. */
type Compute = (block: Block, scope: Scope) => Value | undefined;

interface DataSource {
  readonly computed: Readonly<Record<string, Compute>>;
  /** Its other attributes, which stay unknown. */
  readonly others: readonly string[];
}

const FILE_DIGESTS = ["base64", "md5", "sha1", "sha256", "sha512", "base64sha256", "base64sha512"].map(
  (name) => `content_${name}`,
);

/** The data sources that need nothing but the repository's files. */
export const DATA_SOURCES = new Map<string, DataSource>([
  ["template_file", { computed: { rendered: renderedTemplate }, others: ["id", "template", "vars"] }],
  ["local_file", { computed: { content: fileContent }, others: ["id", "filename", ...FILE_DIGESTS] }],
  ["kubectl_file_documents", documentSource(contentTexts, ["id", "content"])],
  [
    "kubectl_path_documents",
    documentSource(patternTexts, ["id", "pattern", "vars", "sensitive_vars", "disable_template"]),
  ],
]);

const SEPARATOR = /^---[ \t\r]*(?:#.*)?$/gm;

function argument({ body }: Block, name: string, type: Type, scope: Scope): Value | undefined {
  const expression = attributeOf(body, name);
  return expression && convert(evaluate(expression, scope), type, { span: expression.span, by: "argument" });
}

function requiredText(block: Block, name: string, scope: Scope): StringValue {
  const value = argument(block, name, STRING, scope);
  if (!value) throw new EvaluationError(`This data source has no ${name}.`, block.header);
  return textOf(value, block.header);
}

/** These providers turn every variable into a string. */
function templateVariables(block: Block, scope: Scope): Value {
  const entries: Entry[] = [];
  for (const name of ["vars", "sensitive_vars"]) {
    const given = argument(block, name, { kind: "map", element: STRING }, scope);
    const map = given && name === "sensitive_vars" ? withSensitivity(given, true) : given;
    if (map?.kind === "unknown") entries.push({ key: textOf(map, block.header), value: map });
    if (map && "entries" in map) for (const entry of map.entries.values()) entries.push(entry);
  }
  return object(entries, written(block.header));
}

function rendered(template: StringValue, block: Block, scope: Scope): StringValue {
  return textOf(renderTemplate(template, templateVariables(block, scope), scope), block.header);
}

function renderedTemplate(block: Block, scope: Scope): Value {
  return passed(rendered(requiredText(block, "template", scope), block, scope), block.header);
}

function fileContent(block: Block, scope: Scope): Value {
  const path = requiredText(block, "filename", scope);
  return doubting(DOUBTS.dataSource, scope, (inner) => readByProvider(path, block, inner));
}

function readByProvider(path: Value, { header }: Block, scope: Scope): Value {
  return callBuiltin("file", [path], header, { ...scope, isInProvider: true });
}

function contentTexts(block: Block, scope: Scope): StringValue[] {
  return [requiredText(block, "content", scope)];
}

function patternTexts(block: Block, scope: Scope): StringValue[] | undefined {
  const { header } = block;
  const paths = callBuiltin(
    "fileset",
    [string(".", written(header)), requiredText(block, "pattern", scope)],
    header,
    scope,
  );
  if (!("items" in paths)) return undefined;
  const disabled = argument(block, "disable_template", STRING, scope);
  if (disabled && !isKnown(disabled)) scope.failures.guess ??= DOUBTS.unknown;
  return paths.items.map((path) => {
    const text = textOf(readByProvider(path, block, scope), header);
    return disabled && scalarText(disabled) === "true" ? text : rendered(text, block, scope);
  });
}

function documentSource(
  texts: (block: Block, scope: Scope) => StringValue[] | undefined,
  others: readonly string[],
): DataSource {
  const split = (block: Block, scope: Scope) => {
    const found = texts(block, scope);
    // A text that is one marker stands for any number of documents.
    return found?.some((text) => isMarker(text.value)) ? undefined : found?.flatMap(documentsOf);
  };
  const documents: Compute = (block, scope) => {
    const items = split(block, scope);
    return items && { kind: "list", element: STRING, items, origin: written(block.header) };
  };
  const manifests: Compute = (block, scope) => {
    const origin = written(block.header);
    const taken = new Set<string>();
    const entries = split(block, scope)?.map((value, index) => {
      const path = apiPathsIn(scope.run.files).get(value.value, () => apiPathOf(value));
      const own = path === undefined || taken.has(path) ? markerFor(`${scope.identity}:${index}`) : path;
      taken.add(own);
      // A key shows in addresses, and the name in it may be made of the secret.
      return { key: string(value.sensitive ? markerFor(`${scope.identity}:${own}`) : own, origin), value };
    });
    return entries && { ...object(entries, origin), kind: "map", element: STRING };
  };
  return { computed: { documents, manifests }, others };
}

/** By a document's text, which each trial with other inputs would parse again. */
const apiPathsIn = oncePer((_: Files) => new Memo<string | undefined>());

/** The key that the provider gives a document, with its guess at the plural. */
function apiPathOf(document: StringValue): string | undefined {
  const read = unlessPastLimit(() => readYaml(document, "manifest"));
  const [apiVersion, kind, namespace, name] = [
    ["apiVersion"],
    ["kind"],
    ["metadata", "namespace"],
    ["metadata", "name"],
  ].map((path) => {
    const value = read?.ok ? valueAt(read.value, path) : undefined;
    return value && scalarText(value);
  });
  if (!apiVersion || !kind) return undefined;
  const plural = `${kind.toLowerCase()}${kind.endsWith("s") ? "es" : "s"}`;
  const steps = [
    apiVersion === "v1" ? "api" : "apis",
    apiVersion,
    namespace && `namespaces/${namespace}`,
    plural,
    name,
  ];
  return `/${steps.filter(Boolean).join("/")}`;
}

/** As the kubectl provider splits a text: each document is trimmed, and one of comments alone is left out. */
function documentsOf(text: StringValue): StringValue[] {
  const cuts = [...text.value.matchAll(SEPARATOR)];
  return [0, ...cuts.map((cut) => cut.index + cut[0].length)].flatMap((from, at) => {
    const raw = text.value.slice(from, cuts[at]?.index);
    if (!/^[ \t]*[^\s#]/m.test(raw)) return [];
    const start = from + raw.length - raw.trimStart().length;
    return [markedLike(joinTexts([sliceText(text, start, from + raw.trimEnd().length)], text.origin), text)];
  });
}
