import type { Chart } from "../../helm/chart.ts";
import type { RenderFailure } from "../../helm/model.ts";
import { refusedValue } from "../../rules/invalid-value.ts";
import { hypothesesForMismatch, hypothesesInInput, hypothesesInValues } from "../../rules/registry.ts";
import type { Hypothesis, RuleContext } from "../../rules/rule.ts";
import { defaultShape, holdsStrings, replaceWith } from "../../rules/support/meaning.ts";
import { mismatch } from "../../rules/wrong-shape.ts";
import { startsWith } from "../../value/path.ts";
import type { Shape } from "../../value/shape.ts";
import { isCollection, shapeOf } from "../../value/shape.ts";
import { nodeAt, type TreeNode, walk } from "../../value/tree.ts";
import { isMarker } from "../../value/unknown.ts";
import { type Closeness, closenessToFailure, closenessToField, NAMED_NEARBY, SAME_VALUE } from "./closeness.ts";
import type { Trial } from "./laboratory.ts";
import { needOf, type Obstacle, schemaNeed } from "./obstacle.ts";

const MOST_NODES = 4;
const MOST_SUSPECTS = 10;

interface Ranked {
  readonly suspect: Hypothesis;
  readonly rank: number;
}

/** The suspects worth an experiment for one obstacle, the likeliest first. */
export function lineup(obstacle: Obstacle, trial: Trial, chart: Chart, scene: RuleContext): Hypothesis[] {
  if (obstacle.kind === "render" && !dependsOnValues(obstacle.failure)) return [];
  const closeness = closenessTo(obstacle, chart);
  const nodes = [...walk(scene.root)]
    .filter(
      ({ path, value }) =>
        path.length > 0 && value.kind !== "unknown" && !(value.kind === "string" && isMarker(value.value)),
    )
    .map((node) => ({ node, rank: closeness(node) }))
    .sort((a, b) => b.rank - a.rank);
  const changed = [...hypothesesInInput(trial.draft.input, scene), ...hypothesesInValues(scene)]
    .filter(({ fixes }) => fixes)
    .map((suspect) => ({
      suspect,
      rank: rankOf(suspect, closeness, scene) + (obstacle.kind === "render" ? 3.5 : 0.5),
    }));
  const needed =
    obstacle.kind === "render" ? forFailure(obstacle.failure, nodes, scene) : forProblem(obstacle, nodes, scene);
  const isWorthIt = ({ rank }: Ranked): boolean => obstacle.kind === "render" || rank >= 1;
  return [...changed, ...needed]
    .filter(isWorthIt)
    .sort((a, b) => b.rank - a.rank)
    .slice(0, MOST_SUSPECTS)
    .map(({ suspect }) => suspect);
}

/** A chart that Helm cannot load, or that runs into a limit, is not worth a second render. */
export function dependsOnValues({ kind }: RenderFailure): boolean {
  return kind !== "chart" && kind !== "limit";
}

export function closenessTo(obstacle: Obstacle, chart: Chart): Closeness {
  if (obstacle.kind === "render") return closenessToFailure(obstacle.failure, chart);
  const { path } = obstacle.problem;
  if (obstacle.kind === "schema")
    return (node) => (startsWith(node.path, path) && node.path.length === path.length ? 2 * SAME_VALUE : 0);
  return closenessToField(obstacle.object.body, path);
}

/** A suspect with no path changes a whole document, which can put anything anywhere. */
function rankOf({ path }: Hypothesis, closeness: Closeness, { root }: RuleContext): number {
  if (path.length === 0) return 100;
  const own = nodeAt(root, path);
  const below = own ? [...walk(own.value)].slice(1, 4).map((node) => [...path, ...node.path]) : [];
  const nodes = [...path.map((_, index) => path.slice(0, index + 1)), ...below].flatMap(
    (near) => nodeAt(root, near) ?? [],
  );
  return Math.max(0, ...nodes.map(closeness));
}

type RankedNode = { readonly node: TreeNode; readonly rank: number };

function forProblem(
  obstacle: Exclude<Obstacle, { kind: "render" }>,
  nodes: readonly RankedNode[],
  scene: RuleContext,
): Ranked[] {
  const need = obstacle.kind === "schema" ? schemaNeed(obstacle.problem) : needOf(obstacle.problem);
  const isAboutKey = need.code === "unknown-field" || need.code === "invalid-key" || need.code === "missing-field";
  return nodes
    .filter(({ node, rank }) => rank >= 2 && (!isAboutKey || node.path.at(-1) === obstacle.problem.path.at(-1)))
    .slice(0, MOST_NODES)
    .flatMap(({ node, rank }) => {
      const mayBeCause = obstacle.fails && need.code !== "unknown-field" && need.code !== "missing-field";
      return [
        ...hypothesesForMismatch(node, need, scene).map((suspect) => ({ suspect, rank })),
        ...(mayBeCause ? [{ suspect: refusedValue(node, need, scene), rank: 1 + rank / 100 }] : []),
      ];
    });
}

function forFailure(failure: RenderFailure, nodes: readonly RankedNode[], scene: RuleContext): Ranked[] {
  return nodes.flatMap(({ node, rank }) => {
    const [shape, wanted] = [shapeOf(node.value), defaultShape(scene, node.path)];
    const suspectsFor = (shapes: Shape[], at: number): Ranked[] =>
      hypothesesForMismatch(node, { code: "wrong-type", shapes }, scene).map((suspect) => ({ suspect, rank: at }));
    const differs =
      wanted !== undefined && wanted !== shape && (node.value.kind !== "null" || failure.kind === "values");
    const likeDefault = differs && (isAboutType(failure) || wanted !== "string") ? suspectsFor([wanted], rank + 3) : [];
    const isReshaped = differs && (isCollection(wanted) || isCollection(shape)) && rank >= 2 && isAboutType(failure);
    const leftOut = isReshaped
      ? [{ ...mismatch(node, wanted, scene), patches: replaceWith(node.path, undefined) }]
      : [];
    const others = suspectsFor(shapesToTry(failure, node, rank), rank).filter(
      // A word or number that is printed without quotes changes its type, but cannot break the syntax.
      ({ suspect }) => failure.kind !== "yaml" || suspect.deploys === undefined || /[^\w.-]/.test(suspect.deploys),
    );
    return [...likeDefault, ...others, ...leftOut.map((suspect) => ({ suspect, rank: rank / 100 + 0.6 }))];
  });
}

/** A chart that calls `fail` about a setting is satisfied by any truthy string, which would prove nothing. */
function isAboutType({ kind, expression, message }: RenderFailure): boolean {
  return (
    kind !== "template" || expression !== undefined || /\b(string|bool|boolean|integer|quoted?|type)\b/i.test(message)
  );
}

function shapesToTry(failure: RenderFailure, { value, path }: TreeNode, rank: number): Shape[] {
  if (failure.kind === "yaml") return value.kind === "string" || holdsStrings(path.at(-2)) ? ["string"] : [];
  return isAboutType(failure) && rank >= NAMED_NEARBY ? ["string", "number", "boolean", "list", "map"] : [];
}
