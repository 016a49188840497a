// The resources of a plan that no code at hand gives: those of the prior state, and those of a module that was not read.

import type { Block } from "../../hcl/syntax.ts";
import { NOWHERE, nullValue, withSensitivity } from "../../value/build.ts";
import { jsonAt, jsonText } from "../../value/path.ts";
import { isEmpty } from "../../value/shape.ts";
import { scalarText } from "../../value/text.ts";
import { mapLeaves, valueAt } from "../../value/tree.ts";
import type { Path, StringValue, Value } from "../../value/value.ts";
import { isRemote } from "../../workspace/mount.ts";
import type { Span } from "../../workspace/span.ts";
import type { Connection, EvaluatedBody, ProviderMajor, ResourceInstance } from "../model.ts";
import { type Module, RESOURCE_TYPES } from "../modules/module.ts";
import { repetitionExpression } from "../modules/repetition.ts";
import type { ModuleNode } from "../modules/tree.ts";
import { type BodySchema, type ProviderName, providerSchema } from "../provider-table.ts";
import type { PlanFile, PlannedInstance } from "./file.ts";
import { withValuesMarked } from "./marked-yaml.ts";
import { type Recorded, valueIn } from "./values.ts";

/** The schemas call these optional, and only the provider sets them. */
const FILLED_IN = ["id", "object"];

export const YAML_ARGUMENTS = ["values", "yaml_body"];

export function checkedTypeIn({ type }: PlannedInstance): ResourceInstance["type"] | undefined {
  return RESOURCE_TYPES.find((each) => each === type);
}

/** Only provider 3 has write-only entries. */
export function helmMajorOf({ type, before, after = before }: PlannedInstance): ProviderMajor | undefined {
  if (!type.startsWith("helm_")) return undefined;
  return jsonAt(after?.json, ["set_wo"]) === undefined ? 2 : 3;
}

/** What the state says of a release's last install or upgrade. `time` is in milliseconds, and 0 if it is not known. */
export function lastDeployOf({ before }: PlannedInstance): { version?: string; time: number; hasFailed: boolean } {
  const metadata = jsonAt(before?.json, ["metadata", 0]) ?? jsonAt(before?.json, ["metadata"]);
  return {
    version: jsonText(jsonAt(metadata, ["version"])) ?? jsonText(jsonAt(before?.json, ["version"])),
    time: 1000 * (Number(jsonAt(metadata, ["last_deployed"])) || 0),
    hasFailed: (jsonText(jsonAt(before?.json, ["status"])) ?? "deployed") !== "deployed",
  };
}

/** All attributes of one side of an instance. `twin` is its code, which tells what is no secret in that which is marked as a whole. */
export function attributesOf(file: PlanFile, recorded: Recorded, address: string, twin?: ResourceInstance): Value {
  const whole = valueIn(recorded, { origin: NOWHERE, secrets: file.secrets(), identity: address });
  const names = ["api_version", "kind", "name", "namespace"].flatMap((name) => {
    const value = valueAt(whole, [name]);
    return value?.kind === "string" && !value.sensitive ? value.value : [];
  });
  return mapLeaves(whole, (leaf, path) => {
    const [name = "", , field] = path.map(String);
    if (leaf.kind !== "string") return leaf;
    // Provider 3 fills this in for an entry with no type, and refuses it where it is written.
    if (name.startsWith("set") && field === "type" && leaf.value === "") return nullValue(leaf.origin);
    if (!leaf.sensitive) return leaf;
    if (YAML_ARGUMENTS.includes(name)) return withValuesMarked(leaf, textsOf(twin), names);
    return name.startsWith("set") && isPublicInEntry(whole, path, twin) ? withSensitivity(leaf, false) : leaf;
  });
}

/** Provider 2 marks all blocks of a type for one secret. Their names are like keys, and the code may show a value. */
function isPublicInEntry(attributes: Value, path: Path, twin: ResourceInstance | undefined): boolean {
  const [type = "", index = 0, field, ...rest] = path;
  if (!valueAt(attributes, [type])?.sensitive || twin?.arguments.has(String(type))) return false;
  if (field === "type") return true;
  const [name, text] = [[type, index, "name"], path].map((each) => valueAt(attributes, each));
  const shows = (own: Value | undefined, planned: Value | undefined) =>
    own && planned && !own.sensitive && scalarText(own) === scalarText(planned);
  const entries = twin?.blocks.filter((block) => block.type === type).map((block) => block.arguments) ?? [];
  const named = entries.filter((entry) => shows(entry.get("name")?.value, name));
  if (field === "name") return named.length > 0 || !entries.some((entry) => entry.get("name")?.value.sensitive);
  const values = type === "set_sensitive" ? [] : named.flatMap((entry) => entry.get("value")?.value ?? []);
  return values.some((value) => shows(valueAt(value, rest), text));
}

function textsOf(resource: ResourceInstance | undefined): StringValue[] {
  const given = YAML_ARGUMENTS.flatMap((name) => resource?.arguments.get(name)?.value ?? []);
  return given.flatMap((value) => ("items" in value ? value.items : value)).filter((value) => value.kind === "string");
}

export interface Standing {
  /** The block's line, or else the nearest one of the code that leads there. */
  readonly span: Span;
  /** The code still has its block. */
  readonly isDeclared: boolean;
}

export function standingOf({ steps }: PlannedInstance, root: ModuleNode, isGone = false): Standing {
  let node: ModuleNode | undefined = root;
  let [span, repetition]: (Span | undefined)[] = [];
  for (const step of steps) {
    const block: Block | undefined = node?.module.blocks.get(step.block);
    if (!block) return { span: span ?? topOf(root.module), isDeclared: false };
    if (!isRemote(block.span.file))
      [span, repetition] = [block.header, repetitionExpression(block)?.span ?? repetition];
    node = node?.children.get(block.labels[0] ?? "");
  }
  return { span: (isGone ? repetition : undefined) ?? span ?? topOf(root.module), isDeclared: true };
}

/** Its first block, in `main.tf` if it has one. A value that is given from outside leads back to a variable's line. */
function topOf({ blocks, settings }: Module): Span {
  const rank = ({ type, header }: Block) => 2 * Number(type === "variable") + Number(!/(^|\/)main\./.test(header.file));
  const own = [...blocks.values(), ...settings].filter(({ span }) => !isRemote(span.file));
  return own.sort((a, b) => rank(a) - rank(b))[0]?.header ?? NOWHERE.span;
}

interface Place {
  readonly span: Span;
  readonly rootFolder: string;
  readonly connection?: Connection;
}

/** A resource whose arguments are these attributes. */
export function resourceFrom(
  instance: PlannedInstance,
  type: ResourceInstance["type"],
  attributes: Value,
  { span, rootFolder, connection = { name: "", endpoint: {} } }: Place,
): ResourceInstance {
  const major = helmMajorOf(instance);
  const providers: Record<typeof type, ProviderName> = {
    helm_release: `helm ${major ?? 3}`,
    helm_template: `helm ${major ?? 3} template`,
    kubernetes_manifest: "kubernetes 3",
    kubectl_manifest: "kubectl",
  };
  const [kind = "", ...labels] = instance.steps.at(-1)?.block.split(".") ?? [];
  const block: Block = {
    kind: "block",
    type: kind,
    labels,
    span,
    header: span,
    body: { span, attributes: [], blocks: [] },
  };
  // The version of a chart in a folder is only what the provider has found there.
  const chart = jsonText(jsonAt(instance.after?.json ?? instance.before?.json, ["chart"])) ?? "";
  const leftOut = [...FILLED_IN, ...(/^\.{0,2}\//.test(chart) ? ["version"] : [])];
  return {
    ...bodyFrom(attributes, providerSchema(providers[type]).resource, block, leftOut),
    ...{ type, rootFolder, connection, address: instance.address, helmProvider: major },
    ...{ keys: [], calls: [], enabled: "on" },
  };
}

function bodyFrom(attributes: Value, schema: BodySchema, block: Block, leftOut: readonly string[] = []): EvaluatedBody {
  const { span } = block;
  const given = [...schema.arguments].flatMap(([name, { use }]) => {
    const value = use === "computed" || leftOut.includes(name) ? undefined : valueAt(attributes, [name]);
    // An optional one that the provider has yet to compute was not given either.
    if (!value || (use === "optional" && (isEmpty(value) || (value.kind === "unknown" && name === "version"))))
      return [];
    const attribute = {
      kind: "attribute",
      name,
      span,
      nameSpan: span,
      value: { kind: "literal", value: null, span },
    } as const;
    return [[name, { attribute, value }] as const];
  });
  const blocks = [...schema.blocks].flatMap(([type, inner]) => {
    const value = valueAt(attributes, [type]);
    const each = !value || value.kind === "null" ? [] : "items" in value ? value.items : [value];
    return each
      .filter((item) => !isEmpty(valueAt(item, ["name"]) ?? item))
      .map((item) => ({ type, ...bodyFrom(item, inner, { ...block, type, labels: [] }) }));
  });
  return { block, arguments: new Map(given), blocks };
}
