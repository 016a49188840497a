import { digestOf } from "../../digest.ts";
import type { Chart } from "../../helm/chart.ts";
import { allNodes } from "../../helm/chart-node.ts";
import { subtree, textOf } from "../../helm/chart-tree.ts";
import type { ObjectType } from "../../kubernetes/names.ts";
import { LimitError } from "../../limits.ts";
import { oncePer } from "../../memo.ts";
import type { KubeObject, Subject } from "../../resources/model.ts";
import { openResource } from "../../resources/registry.ts";
import {
  DEFINES_A_KIND,
  type Definitions,
  definedBy,
  defines,
  definitionIn,
  type Installed,
  shippedFor,
} from "../../resources/stages/definitions.ts";
import type { Context, Target } from "../../resources/target.ts";
import { canonical } from "../../value/canonical.ts";
import { isJsonObject } from "../../value/path.ts";
import { toJson } from "../../value/tree.ts";
import type { JsonObject } from "../../value/value.ts";

const NONE: Definitions = { anywhere: async () => ({}), nearby: async () => ({}) };

/** A resource as a first apply would make it by itself. It asks about no other, so two can ask about each other. */
export function openAlone(target: Target, context: Context): Subject {
  return openResource({ ...target, base: undefined }, { ...context, definitions: NONE });
}

/** Undefined if they cannot be told. A resource that passes a limit says so in its own check. */
export async function objectsOf(subject: Subject): Promise<readonly KubeObject[] | undefined> {
  try {
    return (await subject.simulate([])).objects;
  } catch (error) {
    if (error instanceof LimitError) return undefined;
    throw error;
  }
}

/** Those of its objects that have one of these kinds. A chart is rendered only if it, or its values, name one. */
export async function typesMadeBy(subject: Subject, kinds: readonly string[]): Promise<ObjectType[]> {
  if (kinds.length === 0 || !subject.owner) return [];
  if (subject.objectType) return [subject.objectType() ?? []].flat().filter(({ kind }) => kinds.includes(kind));
  const [chart, values] = [await subject.chart?.(), subject.read()];
  const texts = [...(chart?.templates().values() ?? []), values ? canonical(values) : ""];
  if (!kinds.some((kind) => texts.some((text) => text.includes(kind)))) return [];
  const objects = (await objectsOf(subject)) ?? [];
  return objects.map(({ apiVersion, kind }) => ({ apiVersion, kind })).filter(({ kind }) => kinds.includes(kind));
}

/** The definition of a kind that a resource brings. A chart is rendered only if its templates may hold it. */
export async function installedBy(subject: Subject, type: ObjectType): Promise<Installed | undefined> {
  if (!subject.owner?.release) {
    const body = writtenDefinition(subject);
    return defines(body, type) ? { body, isShipped: false } : undefined;
  }
  const chart = await subject.chart?.();
  if (!chart) return undefined;
  const shipped = shippedFor(type, subject.target, chart, () => subject.read());
  if ((shipped && !shipped.isSkipped) || !templatedKinds(chart).includes(markOfKind(type.kind))) return shipped;
  const body = definitionIn((await objectsOf(subject)) ?? [], type);
  return body ? { body, isShipped: false } : shipped;
}

/** Short digests of the kinds that a chart may define with any values, which may go to disk. */
export function kindsOfChart(chart: Chart): string[] {
  const shipped = allNodes(chart.root).flatMap((node) => node.crds().map(({ kind }) => markOfKind(kind)));
  return [...new Set([...shipped, ...templatedKinds(chart)])];
}

export function kindsOfManifest(subject: Subject): string[] {
  const body = writtenDefinition(subject);
  return body ? [markOfKind(String(definedBy(body).kind))] : [];
}

export function markOfKind(kind: string): string {
  return digestOf(kind).slice(0, 8);
}

/** A template may print any of the chart's other files. */
const templatedKinds = oncePer((chart: Chart): string[] => {
  const templates = definingTemplates(chart);
  const nodes = templates.some((text) => text.includes(".Files")) ? allNodes(chart.root) : [];
  const files = nodes
    .flatMap(({ tree }) => [...tree])
    .filter(([path]) => !/^(charts|crds|templates)\/|\.md$/.test(path));
  const texts = [...templates, ...files.map(([, read]) => textOf(read)).filter((text) => DEFINES_A_KIND.test(text))];
  return [...texts.flatMap(kindsNamedIn), ...nodes.flatMap((node) => node.crds().map(({ kind }) => kind))].map(
    markOfKind,
  );
});

export function kindsNamedIn(text: string): string[] {
  return [...new Set(Array.from(text.matchAll(/\bkind"?: *["']?([A-Za-z]\w+)/g), ([, kind = ""]) => kind))];
}

/** All that an update of the resource upgrades, which leaves out a chart's crds/. */
export async function upgradedBy(subject: Subject): Promise<JsonObject[]> {
  if (!subject.owner?.release) return [writtenDefinition(subject) ?? []].flat();
  const chart = await subject.chart?.();
  const objects = chart && hasDefiningTemplates(chart) ? await objectsOf(subject) : undefined;
  return (objects ?? []).filter(({ kind }) => DEFINES_A_KIND.test(kind)).map(({ body }) => body);
}

function writtenDefinition(subject: Subject): JsonObject | undefined {
  const manifest = DEFINES_A_KIND.test(subject.objectType?.()?.kind ?? "") ? subject.read() : undefined;
  const body = manifest && toJson(manifest);
  return isJsonObject(body) ? body : undefined;
}

const hasDefiningTemplates = oncePer((chart: Chart) => definingTemplates(chart).length > 0);

/** Searched as bytes, since few charts have any. Those run to megabytes, and so are not kept. */
function definingTemplates({ root }: Chart): string[] {
  return allNodes(root)
    .flatMap(({ tree }) => [...subtree(tree, "templates").values()])
    .map((read) => read())
    .filter((bytes) =>
      ["CustomResourceDefinition", "ConstraintTemplate", ".Files"].some((word) => bytes.includes(word)),
    )
    .map((bytes) => bytes.toString("latin1"))
    .filter((text) => DEFINES_A_KIND.test(text) || /\.Files.*crd/i.test(text));
}
