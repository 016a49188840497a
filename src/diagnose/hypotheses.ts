import type { RenderFailure, ValuesInput } from "../helm/model.ts";
import { dependsOnValues } from "../helm/render-failure.ts";
import { once } from "../memo.ts";
import { CLOSE, type Failure } from "../resources/model.ts";
import { replaceWith } from "../resources/patch.ts";
import { isAboutRule } from "../resources/stages/admission.ts";
import {
  hypothesesForFailure,
  hypothesesForMismatch,
  hypothesesForUnreadable,
  hypothesesInChartValues,
  hypothesesInInput,
  hypothesesInValues,
  hypothesesOfSilentTypes,
} from "../rules/registry.ts";
import type { Hypothesis, RuleContext } from "../rules/rule.ts";
import { defaultShape, holdsStrings } from "../rules/support/meaning.ts";
import { mismatch, refusedValue } from "../rules/support/refused.ts";
import { samePath } from "../value/path.ts";
import { isCollection, type Shape, shapeOf } from "../value/shape.ts";
import { descend, nearestNode, nodeAt, type TreeNode, walk } from "../value/tree.ts";
import { isKnown, isMarker } from "../value/unknown.ts";

const MOST_NODES = 4;
const MOST_HYPOTHESES = 10;
/** A hypothesis with no path changes a whole document, which can put anything anywhere. */
const ANYWHERE = 100;

export interface Ranked {
  readonly hypothesis: Hypothesis;
  readonly rank: number;
}

type RankedNode = { readonly node: TreeNode; readonly rank: number };
type FailureOf<Kind extends Failure["kind"]> = Extract<Failure, { kind: Kind }>;

/** For the failures of one simulation: the hypotheses worth an experiment, the likeliest first. */
export function hypothesesFor(input: ValuesInput, context: RuleContext): (failure: Failure) => Ranked[] {
  const changed = once(() =>
    [...hypothesesInInput(input, context), ...hypothesesInValues(context)].filter(({ fixes }) => fixes),
  );
  const nodes = once(() =>
    [...walk(context.root)].filter(
      ({ path, value }) =>
        path.length > 0 && value.kind !== "unknown" && !(value.kind === "string" && isMarker(value.value)),
    ),
  );
  return (failure) => {
    const { closeness } = failure;
    if (failure.isUnsettled) return [];
    if (failure.kind === "unreadable") return forUnreadable(failure, context).map(unranked);
    if (!closeness) return hypothesesForFailure(failure, context).map(unranked);
    if (failure.kind === "conflict") return forConflict(changed(), context).map(unranked);
    if (failure.kind === "template" && !dependsOnValues(failure.render)) return [];
    const ranked = (): RankedNode[] =>
      nodes()
        .map((node) => ({ node, rank: closeness(node) }))
        .sort((a, b) => b.rank - a.rank);
    const own =
      failure.kind === "template"
        ? forTemplate(failure.render, ranked(), context)
        : failure.kind === "field"
          ? forField(failure, ranked(), context)
          : failure.kind === "value"
            ? forValue(failure, context)
            : [];
    const bonus = failure.kind === "template" ? 3.5 : 0.5;
    return [
      ...changed().map((hypothesis) => ({ hypothesis, rank: rankOf(hypothesis, closeness, context) + bonus })),
      ...own,
    ]
      .filter(({ rank }) => failure.kind === "template" || rank >= 1)
      .sort((a, b) => b.rank - a.rank)
      .slice(0, MOST_HYPOTHESES);
  };
}

function unranked(hypothesis: Hypothesis): Ranked {
  return { hypothesis, rank: 0 };
}

function rankOf({ path }: Hypothesis, closeness: (node: TreeNode) => number, { root }: RuleContext): number {
  if (path.length === 0) return ANYWHERE;
  const own = nodeAt(root, path);
  const above = path.flatMap((_, index) => nodeAt(root, path.slice(0, index + 1)) ?? []);
  return Math.max(0, ...[...above, ...(own ? [...descend(own)].slice(1, 4) : [])].map(closeness));
}

function forUnreadable({ unreadable, input }: FailureOf<"unreadable">, context: RuleContext): Hypothesis[] {
  const refused: ValuesInput =
    "entry" in unreadable
      ? { entries: [unreadable.entry], documents: [] }
      : { entries: [], documents: input.documents.slice(unreadable.document, unreadable.document + 1) };
  // Any other name gets past a parent of the wrong shape, so only a name that is surely wrong explains that.
  const changed = hypothesesInInput(refused, context).filter(
    ({ likely }) => likely || unreadable.kind !== "set-parent",
  );
  return [...changed, ...hypothesesForUnreadable(unreadable, input, context)];
}

/** Whatever keeps a value from having its effect may be why the chart makes an object that it was told not to. */
function forConflict(changed: readonly Hypothesis[], context: RuleContext): Hypothesis[] {
  return [...hypothesesInChartValues(context), ...changed, ...hypothesesOfSilentTypes(context, undefined)]
    .filter(({ fixes }) => fixes)
    .slice(0, MOST_HYPOTHESES);
}

function forValue({ path, expected, stage, isSilent }: FailureOf<"value">, context: RuleContext): Ranked[] {
  const node = nearestNode(context.root, path);
  const isThere = samePath(node.path, path);
  if (node.value.kind === "unknown") return [];
  // A chart's schema also judges its defaults, so there a field that is not written is no fault of its parent.
  const mayBeCause = !isSilent && node.path.length > 0 && (isThere || (stage === "admit" && isKnown(node.value)));
  return [
    ...(isThere ? hypothesesForMismatch(node, expected, context) : []).map((hypothesis) => ({
      hypothesis,
      rank: 2 * CLOSE,
    })),
    ...(mayBeCause && !isAboutRule(expected) ? [{ hypothesis: refusedValue(node, expected, context), rank: 1 }] : []),
  ];
}

function forField(failure: FailureOf<"field">, nodes: readonly RankedNode[], context: RuleContext): Ranked[] {
  const { expected, path, isSilent } = failure;
  const isAboutKey = /^(unknown-field|invalid-key|missing-field)$/.test(expected.code);
  const mayBeCause = !isSilent && !/^(unknown|missing)-field$/.test(expected.code) && !isAboutRule(expected);
  return nodes
    .filter(({ node, rank }) => rank >= 2 && (!isAboutKey || node.path.at(-1) === path.at(-1)))
    .slice(0, MOST_NODES)
    .flatMap(({ node, rank }) => [
      ...hypothesesForMismatch(node, expected, context).map((hypothesis) => ({ hypothesis, rank })),
      ...(mayBeCause ? [{ hypothesis: refusedValue(node, expected, context), rank: 1 + rank / 100 }] : []),
    ]);
}

function forTemplate(failure: RenderFailure, nodes: readonly RankedNode[], context: RuleContext): Ranked[] {
  return nodes.flatMap(({ node, rank }) => {
    const [shape, wanted] = [shapeOf(node.value), defaultShape(context, node.path)];
    const wanting = (shapes: Shape[], at: number): Ranked[] =>
      hypothesesForMismatch(node, { code: "wrong-type", shapes }, context).map((hypothesis) => ({
        hypothesis,
        rank: at,
      }));
    const differs =
      wanted !== undefined && wanted !== shape && (node.value.kind !== "null" || failure.kind === "values");
    const likeDefault = differs && (isAboutType(failure) || wanted !== "string") ? wanting([wanted], rank + 3) : [];
    const isReshaped = differs && (isCollection(wanted) || isCollection(shape)) && rank >= 2 && isAboutType(failure);
    const leftOut = isReshaped
      ? [{ ...mismatch(node, wanted, context), patches: replaceWith(node.path, undefined) }]
      : [];
    const others = wanting(shapesToTry(failure, node, rank), rank).filter(
      // A word or number that is printed without quotes changes its type, but cannot break the syntax.
      ({ hypothesis: { deploys } }) => failure.kind !== "yaml" || deploys === undefined || /[^\w.-]/.test(deploys),
    );
    return [...likeDefault, ...others, ...leftOut.map((hypothesis) => ({ hypothesis, rank: rank / 100 + 0.6 }))];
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
  const shapes: Shape[] = ["string", "number", "boolean", "list", "map"];
  return isAboutType(failure) && rank >= CLOSE ? shapes.filter((shape) => shape !== shapeOf(value)) : [];
}
