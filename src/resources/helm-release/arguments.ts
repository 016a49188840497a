import { isHolder } from "../../edits/hcl-edits.ts";
import { stepsOf } from "../../edits/journey.ts";
import type { ValuesInput } from "../../helm/model.ts";
import { computeValues } from "../../helm/values.ts";
import type { ProviderMajor, ResourceInstance } from "../../terraform/model.ts";
import { EMBEDDED_HELMS, type EmbeddedHelm } from "../../terraform/provider-table.ts";
import { nullValue, string, withSensitivity } from "../../value/build.ts";
import { scalarText } from "../../value/text.ts";
import { holdsSensitive, toJson, valueAt } from "../../value/tree.ts";
import { hasMarker, isMarker } from "../../value/unknown.ts";
import type { SetArgument, SetEntry, Value } from "../../value/value.ts";
import type { Span } from "../../workspace/span.ts";
import { isUpdate } from "../stages/update.ts";
import { isSet, type Target } from "../target.ts";
import type { Templating } from "./templater.ts";

const SET_ARGUMENTS: readonly SetArgument[] = ["set", "set_list", "set_sensitive", "set_wo"];

export interface Release {
  readonly name: string;
  readonly namespace: string;
  readonly input: ValuesInput;
  /** Both, newest first, if nothing settles it. */
  readonly majors: readonly [ProviderMajor, ...ProviderMajor[]];
  /** The Helm in the newest provider that fits, which `init` takes. Then those that an earlier `init` may have left. */
  readonly helms: readonly [EmbeddedHelm, ...EmbeddedHelm[]];
  readonly runsHooks: boolean;
  readonly isPostRendered: boolean;
  readonly isUpdate: boolean;
  readonly reusesValues: boolean;
  /** A whole list of entries is known only at apply. */
  readonly hasUnknownEntries: boolean;
  /** Present if Helm only renders it. */
  readonly templating?: Templating;
}

export function readRelease(target: Target): Release {
  const { resource } = target;
  const text = (name: string): string | undefined => {
    const value = resource.arguments.get(name)?.value;
    return value && scalarText(value);
  };
  const lists = SET_ARGUMENTS.filter((name) => name !== "set_wo" || text("set_wo_revision") !== undefined).map(
    (argument) => entriesOf(target, argument),
  );
  const majors = majorsOf(resource);
  return {
    name: text("name") ?? "release",
    namespace: text("namespace") ?? "default",
    input: { documents: documentsOf(resource), entries: lists.flat().filter((entry) => entry !== undefined) },
    majors,
    helms: helmsOf(majors, resource.helms),
    runsHooks: !isSet(resource, "disable_webhooks"),
    isPostRendered: postRenderersOf(resource).some((program) => program.kind !== "null" && scalarText(program) !== ""),
    isUpdate: isUpdate(target),
    reusesValues: isSet(resource, "reuse_values") && !isSet(resource, "reset_values"),
    hasUnknownEntries: lists.flat().includes(undefined),
  };
}

/** Whether a text, an entry or a key that is unknown could set anything. */
export function hasOpenValues({ input, majors, hasUnknownEntries }: Release): boolean {
  const computed = computeValues(input, majors[0]);
  if (!computed.ok || hasUnknownEntries || computed.unknownDocuments.length > 0) return true;
  return [...computed.values.entries.keys()].some(hasMarker);
}

export function isWhollyUnknown(document: Value): boolean {
  return document.kind === "unknown" || (document.kind === "string" && isMarker(document.value.trim()));
}

/** An empty path means none, to both providers. */
function postRenderersOf({ arguments: given, blocks }: ResourceInstance): Value[] {
  const argument = given.get("postrender")?.value;
  return [
    ...blocks.flatMap((block) => (block.type === "postrender" && block.arguments.get("binary_path")?.value) || []),
    ...(argument ? [valueAt(argument, ["binary_path"]) ?? argument] : []),
  ];
}

function majorsOf({ helmProvider, block, arguments: given }: ResourceInstance): Release["majors"] {
  if (helmProvider) return [helmProvider];
  if (block.body.blocks.some(({ type, labels }) => /^set/.test(type === "dynamic" ? (labels[0] ?? "") : type)))
    return [2];
  const isJson = block.span.file.endsWith(".json");
  return !isJson && SET_ARGUMENTS.some((name) => given.has(name)) ? [3] : [3, 2];
}

/** Constraints that no release meets fail at `init`, and settle nothing. */
function helmsOf(majors: Release["majors"], allowed: readonly EmbeddedHelm[] = []): Release["helms"] {
  const ofMajors = EMBEDDED_HELMS.map(({ helm }) => helm).filter((helm) => majors.includes(helm === "3.15" ? 2 : 3));
  const fitting = ofMajors.filter((helm) => allowed.includes(helm));
  const [newest = "3.20", ...older] = fitting.length > 0 ? fitting : ofMajors;
  // It merges as 3.18 does, and its reading of a schema counts only where no later one fits.
  return [newest, ...older.filter((helm) => helm !== "3.17")];
}

function documentsOf(resource: ResourceInstance): Value[] {
  const values = resource.arguments.get("values")?.value;
  if (!values || values.kind === "null") return [];
  if ("items" in values) return [...values.items];
  // The provider refuses a lone text or map, which provider-syntax reports. What it holds is checked all the same.
  return [
    "entries" in values
      ? withSensitivity(string(JSON.stringify(toJson(values)), values.origin), holdsSensitive(values))
      : values,
  ];
}

/** Undefined stands for entries that are unknown. */
export function entriesOf({ resource, files }: Target, argument: SetArgument): (SetEntry | undefined)[] {
  const fromBlocks = resource.blocks
    .filter(({ type }) => type === argument)
    .map((block) => entry(argument, block.block.span, (name) => block.arguments.get(name)?.value));
  const list = resource.arguments.get(argument)?.value;
  if (!list || list.kind === "null") return fromBlocks;
  if (!("items" in list)) return [...fromBlocks, undefined];
  const fromList = list.items.flatMap((item) => {
    if (!("entries" in item)) return item.kind === "null" ? [] : [undefined];
    const spans = stepsOf(item).map(({ span }) => span);
    const span =
      spans.length === 1 ? spans[0] : spans.find((candidate) => isHolder(files.expressionAt(candidate)?.expression));
    return [entry(argument, span ?? item.origin.span, (name) => item.entries.get(name)?.value)];
  });
  return [...fromBlocks, ...fromList];
}

function entry(argument: SetArgument, span: Span, field: (name: string) => Value | undefined): SetEntry | undefined {
  const [name, type] = [field("name"), field("type")];
  if (name?.kind !== "string" || type?.kind === "unknown") return undefined;
  return {
    argument,
    span,
    name,
    value: field("value") ?? nullValue(name.origin),
    type: type?.kind === "string" ? type : undefined,
  };
}
