import { LRUCache } from "lru-cache";
import { Memo, oncePer } from "../memo.ts";
import type { EmbeddedHelm } from "../terraform/provider-table.ts";
import { isJsonObject, jsonAt, jsonList, jsonMap } from "../value/path.ts";
import { toJson, walk } from "../value/tree.ts";
import type { Json, JsonObject, Value } from "../value/value.ts";
import type { ChartNode } from "./chart-node.ts";

/** Nulls take defaults away as this Helm has it, or all stay until a subchart's own defaults are merged in. */
export type Nulls = EmbeddedHelm | "keep";

/** The Helm that is followed where no provider is named. helmproof's own copy merges as it does. */
export const USUAL_HELM: EmbeddedHelm = "3.18";

/** `.Values` as the chart's templates see it. A subchart that is off adds nothing. */
export function coalesce(chart: { readonly root: ChartNode }, values: Value, helm = USUAL_HELM): JsonObject {
  return installed(chart.root, values, helm).values;
}

/** The chart without the subcharts that these values switch off, and its `.Values`. */
export function installed(
  root: ChartNode,
  values: Value,
  helm: EmbeddedHelm,
): { readonly node: ChartNode; readonly values: JsonObject } {
  const node = enabledPart(root, values, helm);
  return { node, values: merged(withImports(node), values, helm) };
}

export function enabledPart(root: ChartNode, values: Value, helm: EmbeddedHelm): ChartNode {
  if (root.children.length === 0) return root;
  const all = merged(root, values, helm);
  const switches: boolean[] = [];
  const prune = (node: ChartNode, path: readonly string[]): ChartNode => {
    const isOn = node.children.map(({ dependency }) => !dependency || isEnabled(dependency, all, path));
    switches.push(...isOn);
    const enabled = node.children.filter((_, index) => isOn[index]);
    return { ...node, children: enabled.map((child) => prune(child, [...path, child.alias])) };
  };
  const part = prune(root, []);
  return partsOf(root).get(String(switches), () => part);
}

/** A render, its flags and its schema all ask for the same merge. */
export function merged(node: ChartNode, values: Value, nulls: Nulls): JsonObject {
  return mergesOf(node)(values).get(nulls, () => withDefaults(node, jsonMap(toJson(values)), nulls));
}

const mergesOf = oncePer((_: ChartNode) => oncePer((_: Value) => new Memo<JsonObject>()));

/** The same subcharts make the same node, so that what is worked out for one is kept. */
const partsOf = oncePer((_: ChartNode) => new Memo<ChartNode>(new LRUCache({ max: 4 })));

/** With no subchart and no null, every Helm merges alike and no value is handed down, whatever the defaults are. */
export function dependsOnDefaults(root: ChartNode, values: Value): boolean {
  return root.children.length > 0 || [...walk(values)].some(({ value }) => value.kind === "null");
}

export function defaultsOf(root: ChartNode): JsonObject {
  return withDefaults(withImports(root), {}, "keep");
}

/** The first condition that leads to a boolean decides. Without one, the tags do. */
function isEnabled({ condition, tags }: JsonObject, values: JsonObject, path: readonly string[]): boolean {
  const conditions = typeof condition === "string" ? condition.trim().split(",") : [];
  const decided = conditions.map((each) => jsonAt(values, [...path, ...each.split(".")])).find(isBoolean);
  const switches = jsonList(tags).map((tag) => jsonAt(values, ["tags", String(tag)]));
  return decided ?? (switches.includes(true) || !switches.includes(false));
}

/** A chart with declared dependencies first takes their defaults, and their `import-values`, into its own. */
export const withImports: (node: ChartNode) => ChartNode = oncePer((original) => {
  const node = { ...original, children: original.children.map(withImports) };
  if (!node.children.some((child) => child.dependency)) return node;
  const own = withDefaults(node, {}, "keep");
  const imports = node.children.flatMap(({ alias, dependency }) =>
    jsonList(dependency?.["import-values"]).map((item) => imported(jsonAt(own, [alias]), item)),
  );
  const values = imports.reduce((above, below) => mergeTables(above, below, "keep"), own);
  return { ...node, values: () => values };
});

function imported(values: Json | undefined, item: Json): JsonObject {
  const { child, parent } = isJsonObject(item) ? item : { child: `exports.${item}`, parent: "." };
  const table = jsonAt(values, String(child).split("."));
  if (!isJsonObject(table)) return {};
  const path = parent === "." ? [] : String(parent).split(".");
  return path.reduceRight<JsonObject>((inner, key) => ({ [key]: inner }), table);
}

export function withDefaults(node: ChartNode, values: JsonObject, nulls: Nulls): JsonObject {
  const own = mergeTables(values, node.values(), nulls, new Set(node.children.map(({ alias }) => alias)));
  const subcharts = node.children.flatMap((child) => {
    const given = jsonAt(own, [child.alias]);
    // Anything but a map fails the render, which says so.
    if (given !== undefined && !isJsonObject(given)) return [];
    return [[child.alias, withDefaults(child, withGlobals(given ?? {}, own), nulls)] as const];
  });
  return { ...own, ...Object.fromEntries(subcharts) };
}

/** A parent's globals win over a subchart's, except where only one of the two is a map. */
function withGlobals(values: JsonObject, parent: JsonObject): JsonObject {
  const [{ global: own = {} }, { global: inherited = {} }] = [values, parent];
  if (!isJsonObject(own) || !isJsonObject(inherited)) return values;
  const fitting = Object.entries(inherited).filter(
    ([key, value]) => !Object.hasOwn(own, key) || isJsonObject(own[key]) === isJsonObject(value),
  );
  return { ...values, global: mergeTables(Object.fromEntries(fitting), own, "keep") };
}

/**
 * `subcharts` is given at the top level of a chart's values. Helm 3.15 spends a null on the parent's default, so that the
 * subchart's own comes back. Below the top level, Helm 3.20 keeps a null whose default is null too.
 */
function mergeTables(above: JsonObject, below: JsonObject, nulls: Nulls, subcharts?: ReadonlySet<string>): JsonObject {
  // A subchart's defaults meet themselves, since its parent has taken them in.
  if (above === below && (nulls === "keep" || !holdsNull(above))) return above;
  if (Object.keys(above).length === 0) return below;
  const table = new Map(Object.entries(above));
  const deletes = (fallback: Json): boolean =>
    nulls !== "keep" && (nulls !== "3.20" || fallback !== null || subcharts !== undefined);
  for (const [key, fallback] of Object.entries(below)) {
    const value = table.get(key);
    if (value === undefined) table.set(key, fallback);
    else if (value === null && deletes(fallback)) table.delete(key);
    else if (isJsonObject(value) && isJsonObject(fallback)) {
      table.set(key, mergeTables(value, fallback, subcharts?.has(key) && nulls !== "3.15" ? "keep" : nulls));
    }
  }
  return Object.fromEntries(table);
}

/** In it or in a map below it. Only there can two merges of the same defaults differ. */
export const holdsNull: (map: JsonObject) => boolean = oncePer((map) =>
  Object.values(map).some((value) => value === null || (isJsonObject(value) && holdsNull(value))),
);

function isBoolean(json: Json | undefined): json is boolean {
  return typeof json === "boolean";
}
