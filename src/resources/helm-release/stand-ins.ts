import type { Chart } from "../../helm/chart.ts";
import { dependsOnValues } from "../../helm/render-failure.ts";
import { schemaHint } from "../../helm/schema.ts";
import { jsonAt } from "../../value/path.ts";
import { type Shape, shapeOfJson } from "../../value/shape.ts";
import { fromJson, type TreeNode, walk, withValueAt } from "../../value/tree.ts";
import type { Type } from "../../value/type.ts";
import { hasMarker } from "../../value/unknown.ts";
import type { Json, Path, Value } from "../../value/value.ts";
import type { Failure } from "../model.ts";

/** Which of its possible stand-ins each unknown gets, by its path. The first, unless it is listed. */
export type StandIns = ReadonlyMap<string, number>;

/** The choice that gives an unknown no stand-in, so that the chart's default holds. */
export const LEFT_OUT = 2;

/** The choice of null, which takes the default away too. */
export const NULLED = 3;

const MOST_ATTEMPTS = 8;

const SHAPES: Record<Type["kind"] | "array" | "boolean" | "integer", Shape | undefined> = {
  any: undefined,
  string: "string",
  number: "number",
  integer: "number",
  bool: "boolean",
  boolean: "boolean",
  list: "list",
  set: "list",
  tuple: "list",
  array: "list",
  map: "map",
  object: "map",
};

export function unknownsOf(values: Value): TreeNode[] {
  return [...walk(values)].filter(
    ({ value }) => value.kind === "unknown" || (value.kind === "string" && hasMarker(value.value)),
  );
}

/** If the chart does not render, tries other stand-ins for the unknowns, so that none of them is taken for a fault. */
export async function settledStandIns(
  values: Value,
  failureWith: (standIns: StandIns) => Promise<Failure | undefined>,
): Promise<StandIns> {
  const unknowns = unknownsOf(values);
  let attempts = 0;
  const settle = async (standIns: StandIns, failure: Failure | undefined): Promise<StandIns> => {
    if (failure?.kind !== "template" || !dependsOnValues(failure.render)) return standIns;
    const { closeness = () => 0 } = failure;
    const named = unknowns
      .filter((node) => closeness(node) > 0 && !standIns.has(String(node.path)))
      .sort((a, b) => closeness(b) - closeness(a));
    for (const nodes of [...named.slice(0, 2).map((node) => [node]), unknowns]) {
      for (const choice of [1, LEFT_OUT]) {
        if (attempts++ >= MOST_ATTEMPTS) return standIns;
        const other = choosing(standIns, nodes, choice);
        const next = await failureWith(other);
        if (!next || (nodes !== unknowns && next.key !== failure.key)) return settle(other, next);
      }
    }
    return standIns;
  };
  return unknowns.length === 0 ? new Map() : settle(new Map(), await failureWith(new Map()));
}

export function withStandIns(values: Value, chart: Chart, choices: StandIns): Value {
  // From the last, so that taking an item away does not move those still to come.
  return unknownsOf(values).reduceRight((tree, node) => {
    const choice = choices.get(String(node.path)) ?? 0;
    const json = choice === NULLED ? null : standInsFor(node, chart)[choice];
    const value = json === undefined ? undefined : fromJson(json, node.value.origin);
    return withValueAt(tree, node.path, value?.kind === "number" ? { ...value, int64: true } : value);
  }, values);
}

/** The unknowns that stand for a boolean, and so may switch a feature on or off. */
export function switchesOf(values: Value, chart: Chart): TreeNode[] {
  return unknownsOf(values).filter((node) => typeof standInsFor(node, chart)[0] === "boolean");
}

export function choosing(choices: StandIns, nodes: readonly TreeNode[], choice: number): StandIns {
  return new Map([...choices, ...nodes.map(({ path }) => [String(path), choice] as const)]);
}

/** Two stand-ins to try. */
function standInsFor({ value, path }: TreeNode, chart: Chart): Json[] {
  if (value.kind !== "unknown") return [value.kind === "string" ? value.value : null, "1.0.0"];
  const { marker } = value;
  const fallback = jsonAt(chart.defaults, path);
  if (fallback === undefined && switchesSubchart(path, chart)) return [true, false];
  const hint = schemaHint(chart, path);
  const hinted = hint?.types.map((type) => SHAPES[type as keyof typeof SHAPES]).find((shape) => shape);
  const wanted = shapeOfJson(fallback) ?? hinted;
  // A string that goes through `set` or unquoted YAML can still arrive as a boolean or a number.
  const shape = value.type.kind === "string" && wanted !== "boolean" ? "string" : (SHAPES[value.type.kind] ?? wanted);
  const member = hint?.allowed.find((allowed) => allowed !== null && allowed !== "");
  if (member !== undefined && shape !== "boolean") return [fallback || member, marker];
  if (shape === "boolean" || wanted === "boolean") return [fallback === true, fallback !== true];
  if (shape === "number") return [typeof fallback === "number" && fallback > 0 ? fallback : 1, marker];
  if (shape === "list") return [[marker], [{ name: marker }]];
  if (shape === "map") return [{ [marker]: marker }, {}];
  return [marker, wanted === undefined && value.type.kind === "any" ? { [marker]: marker } : "1.0.0"];
}

function switchesSubchart(path: Path, { root }: Chart): boolean {
  const conditions = root.children.flatMap(({ dependency }) => String(dependency?.condition ?? "").split(","));
  return (path.length === 2 && path[0] === "tags" && root.children.length > 0) || conditions.includes(path.join("."));
}
