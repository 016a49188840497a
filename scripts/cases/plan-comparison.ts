import { isDeepStrictEqual } from "node:util";
import { withoutKeys } from "../../src/analysis/change/addresses.ts";
import { chooseChartVersion } from "../../src/sources/charts/constraint.ts";
import { EvaluationError } from "../../src/terraform/error.ts";
import { evaluateRoot } from "../../src/terraform/evaluate-root.ts";
import { automaticVarFiles } from "../../src/terraform/layout/var-files.ts";
import type { EvaluatedBody, ModuleFetcher, ResourceInstance } from "../../src/terraform/model.ts";
import { failuresOf } from "../../src/terraform/modules/body.ts";
import { type BodySchema, providerSchema } from "../../src/terraform/provider-table.ts";
import { convert } from "../../src/terraform/types/convert.ts";
import { string } from "../../src/value/build.ts";
import { isJsonObject } from "../../src/value/path.ts";
import { toJson } from "../../src/value/tree.ts";
import { ANY, type Type } from "../../src/value/type.ts";
import { hasMarker, isKnown, replaceMarkers } from "../../src/value/unknown.ts";
import type { Json, StringValue, Value } from "../../src/value/value.ts";
import type { Workspace } from "../../src/workspace/workspace.ts";
import { readYaml } from "../../src/yaml/read.ts";
import type { Plan } from "./planner.ts";

export const OUTCOMES = {
  instance: "instances with the same address",
  unplanned: "instances that Terraform stopped before",
  equal: "equal values",
  unknown: "values that neither knows",
  "only planned": "values or addresses that only the plan knows",
  disagreement: "disagreements",
} as const;

export interface Outcome {
  readonly kind: keyof typeof OUTCOMES;
  readonly where: string;
  readonly detail?: string;
}

/** A part of a planned instance. */
interface Planned {
  readonly value: Json | undefined;
  readonly unknown: Json | undefined;
  readonly where: string;
}

const COMPARED = new Set(["helm_release", "kubernetes_manifest", "kubectl_manifest"]);
const NO_FETCH: ModuleFetcher = async () => ({ ok: false, reason: "Only local modules are compared." });

/** Whether a provider's own spelling of an argument means the same as the one that it was given. */
const RESPELT = new Map<string, (ours: StringValue, planned: string) => boolean>([
  // The plan has the version of the chart that Helm found.
  ["version", (ours, planned) => chooseChartVersion([planned], ours.value) !== undefined],
  // kubectl's data sources write each document anew.
  [
    "yaml_body",
    (ours, planned) => {
      const [a, b] = [ours, string(planned, ours.origin)].map((text) => readYaml(text, "manifest"));
      return a?.ok === true && b?.ok === true && isDeepStrictEqual(toJson(a.value), toJson(b.value));
    },
  ],
]);

/** Holds what helmproof computes for the root module of a workspace, with no plan, against a real plan of it. */
export async function compareWithPlan(workspace: Workspace, plan: Plan): Promise<Outcome[]> {
  const environment = { name: "", varFiles: automaticVarFiles(".", workspace.list(".")), workspace: "default" };
  const root = { folder: ".", environments: [environment] };
  const { resources } = await evaluateRoot(workspace, root, environment, { fetchModule: NO_FETCH });
  const ours = resources.filter(({ type, enabled }) => COMPARED.has(type) && enabled !== "off");
  const planned = (plan.resource_changes ?? []).filter(({ mode, type }) => mode === "managed" && COMPARED.has(type));

  const ofPlanned = planned.flatMap(({ address: where, change }): Outcome[] => {
    const resource = ours.find(({ address, enabled }) => address === where && enabled === "on");
    if (resource) return compareInstance(resource, { value: change.after, unknown: change.after_unknown, where });
    return ours.some(({ address, enabled }) => enabled === "unknown" && withoutKeys(address) === withoutKeys(where))
      ? [{ kind: "only planned", where }]
      : [{ kind: "disagreement", where, detail: "only the plan has this instance" }];
  });
  const ofOthers = ours
    .filter(({ address, enabled }) => enabled === "on" && !planned.some((each) => each.address === address))
    .map(
      ({ address: where }): Outcome =>
        plan.errored
          ? { kind: "unplanned", where }
          : { kind: "disagreement", where, detail: "the plan lacks this instance" },
    );
  return [...ofPlanned, ...ofOthers];
}

function compareInstance(resource: ResourceInstance, planned: Planned): Outcome[] {
  const { where } = planned;
  const failures = failuresOf(resource).filter(({ doubt, isLimit }) => !doubt && !isLimit);
  const helm = `helm ${resource.helmProvider ?? 3}` as const;
  const provider =
    resource.type === "helm_release" ? helm : resource.type === "kubectl_manifest" ? "kubectl" : "kubernetes 3";
  return [
    { kind: "instance", where },
    ...failures.map(
      ({ message }): Outcome => ({ kind: "disagreement", where, detail: `planned, despite: ${message}` }),
    ),
    ...compareBody(resource, providerSchema(provider).resource, planned),
  ];
}

function compareBody(body: EvaluatedBody, schema: BodySchema, planned: Planned): Outcome[] {
  const ofArguments = [...body.arguments].flatMap(([name, { value }]): Outcome[] => {
    const part = partOf(planned, name);
    const isRespelt =
      value.kind === "string" && typeof part.value === "string" && RESPELT.get(name)?.(value, part.value);
    return isRespelt && isKnown(value)
      ? [{ kind: "equal", where: part.where }]
      : compareAttribute(value, schema.arguments.get(name)?.type ?? ANY, part);
  });
  const ofBlocks = [...schema.blocks].flatMap(([type, inner]) => {
    const blocks = body.blocks.filter((block) => block.type === type);
    const part = partOf(planned, type);
    const elements = blocks.map(({ dynamic }) => dynamic?.element);
    // An unknown `for_each` makes one block that stands for any number.
    if (elements.some((element) => element?.kind === "unknown") && !hasLength(part, blocks.length))
      return unknownTo(part);
    const compare = (block: EvaluatedBody, item: Planned) => compareBody(block, inner, item);
    if (inner.nesting === "single") return blocks.flatMap((block) => compare(block, part));
    if (blocks.length === 0 && !part.value) return [];
    return inner.nesting === "set" ? compareSets(blocks, part, compare) : compareLists(blocks, part, compare);
  });
  return [...ofArguments, ...ofBlocks];
}

/** In the place of a null, the plan has the provider's default. */
function compareAttribute(value: Value, type: Type, planned: Planned): Outcome[] {
  return value.kind === "null" && type.kind !== "any" ? [] : compareValue(value, type, planned);
}

/** `type` is the provider's, to which Terraform converts. It is `any` all through a manifest, where types must be equal. */
function compareValue(value: Value, type: Type, planned: Planned): Outcome[] {
  if (planned.unknown === true) return isKnown(value) ? differs(toJson(value), planned) : unknownTo(planned);
  if (value.kind === "unknown") return unknownTo(planned);
  if ("items" in value) {
    const compare = (item: Value, part: Planned) => compareValue(item, "element" in type ? type.element : ANY, part);
    const isOpen = value.kind === "set" && !isKnown(value);
    return (type.kind === "set" || isOpen ? compareSets : compareLists)(value.items, planned, compare);
  }
  if ("entries" in value) {
    if ([...value.entries.keys()].some(hasMarker)) return unknownTo(planned);
    if (!isJsonObject(planned.value)) return differs(toJson(value), planned);
    const entries = [...value.entries];
    if (type.kind === "object") {
      return entries.flatMap(([name, entry]) =>
        compareAttribute(entry.value, type.attributes.get(name) ?? ANY, partOf(planned, name)),
      );
    }
    const keys = Object.keys({ ...planned.value, ...(isJsonObject(planned.unknown) && planned.unknown) });
    return [
      ...keys.filter((key) => !value.entries.has(key)).flatMap((key) => differs(undefined, partOf(planned, key))),
      ...entries.flatMap(([key, entry]) =>
        compareValue(entry.value, "element" in type ? type.element : ANY, partOf(planned, key)),
      ),
    ];
  }
  if (value.kind === "string" && hasMarker(value.value)) {
    return fitsAround(value.value, String(planned.value)) ? unknownTo(planned) : differs(value.value, planned);
  }
  const ours = converted(value, type);
  return ours === planned.value ? [{ kind: "equal", where: planned.where }] : differs(ours, planned);
}

type Compare<Item> = (item: Item, planned: Planned) => Outcome[];

function compareLists<Item>(items: readonly Item[], planned: Planned, compare: Compare<Item>): Outcome[] {
  if (!hasLength(planned, items.length)) return differs(`${items.length} items`, planned);
  return items.flatMap((item, index) => compare(item, partOf(planned, index)));
}

/** Each item must fit an element, and each element an item. Equal items are one element. */
function compareSets<Item>(items: readonly Item[], planned: Planned, compare: Compare<Item>): Outcome[] {
  if (!Array.isArray(planned.value)) return differs(`${items.length} items`, planned);
  const elements = planned.value.map((_, index) => partOf(planned, index));
  const table = items.map((item) => elements.map((element) => compare(item, element)));
  const faults = (outcomes: readonly Outcome[] = []) => outcomes.filter(({ kind }) => kind === "disagreement").length;
  return [
    ...table.flatMap((row) => row.toSorted((a, b) => faults(a) - faults(b))[0] ?? differs("an item", planned)),
    ...elements.flatMap((element, at) =>
      table.some((row) => faults(row[at]) === 0) ? [] : differs(undefined, element),
    ),
  ];
}

function converted(value: Value, type: Type): Json {
  try {
    return toJson(convert(value, type, { span: value.origin.span, by: "argument" }));
  } catch (error) {
    if (error instanceof EvaluationError) return `(${error.message})`;
    throw error;
  }
}

/** Whether the plan's text has what is known of ours. An encoder's quotes around an unknown are a guess. */
function fitsAround(ours: string, planned: string): boolean {
  const known = replaceMarkers(ours, () => "\0").split(/"?\0"?/);
  return new RegExp(`^${known.map((text) => text.replace(/[^\w\s]/g, "\\$&")).join(".*")}$`, "s").test(planned);
}

function partOf({ value, unknown, where }: Planned, step: string | number): Planned {
  const at = (json?: Json) => (json instanceof Object ? Object.getOwnPropertyDescriptor(json, step)?.value : undefined);
  return { value: at(value), unknown: unknown === true || at(unknown), where: `${where}.${step}` };
}

function hasLength({ value }: Planned, length: number): boolean {
  return Array.isArray(value) && value.length === length;
}

function unknownTo({ unknown, where }: Planned): Outcome[] {
  return [{ kind: unknown === true ? "unknown" : "only planned", where }];
}

function differs(ours: Json | undefined, { value, unknown, where }: Planned): Outcome[] {
  const shown = (json?: Json): string => JSON.stringify(json)?.slice(0, 400) ?? "nothing";
  const detail = `helmproof has ${shown(ours)}, and the plan ${unknown === true ? "an unknown" : shown(value)}`;
  return [{ kind: "disagreement", where, detail }];
}
