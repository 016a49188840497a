import { posix } from "node:path";
import { isHolder } from "../../edits/hcl-edits.ts";
import { stepsOf } from "../../edits/journey.ts";
import type { SourceFiles } from "../../edits/source-files.ts";
import type { Chart } from "../../helm/chart.ts";
import { textOf } from "../../helm/chart-tree.ts";
import { string } from "../../value/build.ts";
import { joinTexts, scalarText, type Text } from "../../value/text.ts";
import { type TreeNode, valueAt } from "../../value/tree.ts";
import { STRING } from "../../value/type.ts";
import { isKnown, markerFor, unknown } from "../../value/unknown.ts";
import type { Entry, Mapping, SetEntry, StringValue, Value } from "../../value/value.ts";
import { jsonForYaml } from "../../yaml/json.ts";
import { type HelmSource, switchOf } from "./sources.ts";

/** An item of `valueFiles`. It has no path if it lies outside the chart, or only Argo CD can tell which it is. */
export interface ValueFile {
  readonly item: Value;
  readonly path?: string;
}

export function valueFilesOf(source: HelmSource): ValueFile[] {
  const files = source.items("valueFiles").map(({ value: item }): ValueFile => {
    const text = item.kind === "string" && isKnown(item) ? posix.normalize(item.value) : undefined;
    const isOutside = !source.get("chart") && source.get("path") !== undefined;
    return { item, path: !text || isOutside || /[$*?[:]|^\.\./.test(text) ? undefined : text.replace(/^\//, "") };
  });
  // The chart's defaults lie below all else anyway.
  return files.filter(({ item }, index) => index > 0 || !/^(\.\/)?values\.yaml$/.test(scalarText(item) ?? ""));
}

/** One that cannot be read is unknown. One that the chart lacks gives nothing. */
export function valueFileText({ item, path }: ValueFile, chart: Chart | undefined): Value[] {
  if (!chart || path === undefined) return [unknown(`valueFiles ${scalarText(item)}`, item.origin)];
  const read = chart.root.tree.get(path);
  return read ? [string(textOf(read), item.origin)] : [];
}

/** `valuesObject` takes the place of `values`, and is not merged with it. */
export function inlineValuesOf(source: HelmSource): Value[] {
  const [tree, text] = [source.get("helm", "valuesObject"), source.get("helm", "values")];
  if (tree && "entries" in tree) return [documentOf(tree, source.sender.convertsScalars)];
  const given = tree ?? text;
  if (!given) return [];
  // What has another shape is the fault of the manifest, and never gets to Argo CD.
  return [!tree && given.kind === "string" ? given : unknown("values", given.origin)];
}

/** Undefined stands for entries that are unknown. */
export function parametersOf(source: HelmSource, files: SourceFiles): (SetEntry | undefined)[] {
  const parameters = source.items("parameters").map((item) => parameterOf(item, source, files));
  const fromFiles = source.items("fileParameters").map(({ value: item }): SetEntry | undefined => {
    const name = valueAt(item, ["name"]);
    if (name?.kind !== "string") return undefined;
    const value = unknown(`fileParameters ${name.value}`, item.origin, STRING);
    return { argument: "parameters", span: item.origin.span, name, value, type: string("string", item.origin) };
  });
  return [...parameters, ...fromFiles];
}

function parameterOf(item: TreeNode, source: HelmSource, files: SourceFiles): SetEntry | undefined {
  const [name, given, force] = ["name", "value", "forceString"].map((key) => valueAt(item.value, [key]));
  if (name?.kind !== "string") return undefined;
  const value = !given || given.kind === "null" ? string("", name.origin) : given;
  const isText = value.kind === "string" || value.kind === "unknown";
  if (!isText && (!source.sender.convertsScalars || scalarText(value) === undefined)) return undefined;
  const isForced = switchOf(force);
  const type = isForced === false ? undefined : isForced ? "string" : markerFor(`forceString ${name.value}`);
  const spans = stepsOf(item.value).map(({ span }) => span);
  return {
    argument: "parameters",
    span: spans.find((span) => isHolder(files.expressionAt(span)?.expression)) ?? item.value.origin.span,
    name,
    value,
    type: type === undefined ? undefined : string(type, (force ?? name).origin),
    item,
  };
}

/** The tree as JSON, in which each key and scalar keeps its origin, as one that `jsonencode` wrote does. */
function documentOf(tree: Mapping, dropsNulls: boolean): StringValue {
  const punctuation = (text: string): Text => string(text, tree.origin);
  const encoded = (text: string, { key, value }: Pick<Entry, "value"> & Partial<Entry>): Text => ({
    value: text,
    pieces: [{ kind: "encoded", length: text.length, value, key, sensitive: (key ?? value).sensitive }],
  });
  const enclosed = (opening: string, items: Text[][], closing: string, value: Value): Text[] =>
    items.length === 0
      ? [encoded(opening + closing, { value })]
      : [...items.flatMap((item, at) => [punctuation(at === 0 ? opening : ","), ...item]), punctuation(closing)];
  const write = (value: Value): Text[] => {
    if ("items" in value) return enclosed("[", value.items.map(write), "]", value);
    if (!("entries" in value)) {
      const text = scalarText(value) ?? "null";
      return [encoded(value.kind === "string" || value.kind === "unknown" ? jsonForYaml(text) : text, { value })];
    }
    const entries = [...value.entries.values()]
      .filter((entry) => !dropsNulls || entry.value.kind !== "null")
      .map((entry) => [encoded(jsonForYaml(entry.key.value), entry), punctuation(": "), ...write(entry.value)]);
    return enclosed("{", entries, "}", value);
  };
  return joinTexts(write(tree), tree.origin);
}
