import { offer } from "../edits/candidate.ts";
import { moveKey, unwrapKey } from "../edits/key-edits.ts";
import type { Chart } from "../helm/chart.ts";
import { ChartKeys, chartKeys } from "../helm/chart-keys.ts";
import { nearNames } from "../report/near-names.ts";
import { type Phrase, say } from "../report/phrase.ts";
import { replaceWith } from "../resources/patch.ts";
import { excerpt } from "../value/excerpt.ts";
import { formatPath, jsonAt } from "../value/path.ts";
import { isEmpty } from "../value/shape.ts";
import { childrenOf, descend, nodeAt, type TreeNode } from "../value/tree.ts";
import { hasMarker } from "../value/unknown.ts";
import type { Path } from "../value/value.ts";
import type { Hypothesis, Rule, RuleContext } from "./rule.ts";
import { keyPlace } from "./support/describe.ts";
import { ANY_CHANGE } from "./support/harm.ts";

const MOST_TARGETS = 4;

export const unreadKey: Rule = {
  inChartValues: (chart, context) => [...slips(chartKeys(chart), context), ...lostKeys(chart, context)],
};

/** A key is a slip if the render is the same without it, and exactly one nearby key would change the render. */
function slips(keys: ChartKeys, context: RuleContext): Hypothesis[] {
  return strayKeys({ path: [], value: context.root }, keys).flatMap((node) => {
    const nearby = nearbyKeys(node, keys, context).map((target) => misplacedKey(node, target, context));
    const controls = [{ patches: replaceWith(node.path, undefined), outcome: "no-effect" }] as const;
    const all = (nearby.length > 0 ? nearby : needlessParent(node, keys, context)).map((hypothesis) => ({
      ...hypothesis,
      harm: { ...ANY_CHANGE, controls },
    }));
    return all.length > MOST_TARGETS ? [] : all.map((own, index) => ({ ...own, rivals: all.slice(index + 1) }));
  });
}

/** The keys that had an effect with the base's chart, and have none with this one. */
function lostKeys(chart: Chart, context: RuleContext): Hypothesis[] {
  const { base } = context;
  if (!base?.chart || base.chart.files.digest === chart.files.digest) return [];
  const { root, chart: old } = base;
  // A template can name a key only to say that it was removed, so the new chart's defaults alone count.
  const declared = new ChartKeys({ ...chart, templates: () => new Map() });
  return strayKeys({ path: [], value: context.root }, declared)
    .filter(({ path }) => nodeAt(root, path) && chartKeys(old).has(path))
    .map((stray) => lostKey(stray, old.version, context));
}

/** The topmost keys that the chart names nowhere. It may read them all the same, so only a render can accuse one. */
function strayKeys(node: TreeNode, keys: ChartKeys): TreeNode[] {
  if (!("entries" in node.value) || keys.declaredBelow(node.path).length === 0) return [];
  return childrenOf(node).flatMap((child) => {
    if (keys.has(child.path)) return strayKeys(child, keys);
    return isEmpty(child.value) || hasMarker(String(child.path.at(-1))) ? [] : [child];
  });
}

/** The unset keys that a stray one may be a slip for: another spelling in its parent, or one level up or down. */
function nearbyKeys({ path, value, ...rest }: TreeNode, keys: ChartKeys, context: RuleContext): Path[] {
  const [parent, name] = [path.slice(0, -1), String(path.at(-1))];
  if (isSwitchedOff(parent, context)) return [];
  const siblings = keys.below(parent);
  const targets = [
    ...[...nearNames(name, siblings), ...keys.aliasesOf(path)].map((other) => [...parent, other]),
    ...siblings.map((sibling) => [...parent, sibling, name]),
    ...(parent.length > 0 ? [[...parent.slice(0, -1), name]] : []),
    ...(name.includes(".") ? [[...parent, ...name.split(".")]] : []),
  ];
  const leaves = [...descend({ ...rest, path: [], value })].filter((below) => !("entries" in below.value));
  const isUnset = (target: Path): boolean =>
    leaves.every((leaf) => !nodeAt(context.root, [...target, ...leaf.path])) &&
    target.every((_, at) => isOpen(target.slice(0, at), context));
  return targets.filter((target) => keys.has(target) && isUnset(target));
}

function isOpen(path: Path, { root }: RuleContext): boolean {
  const value = nodeAt(root, path)?.value;
  return !value || "entries" in value;
}

function isSwitchedOff(path: Path, { root, defaults }: RuleContext): boolean {
  return path.some((_, index) => {
    const toggle = [...path.slice(0, index + 1), "enabled"];
    const set = nodeAt(root, toggle)?.value;
    return set ? set.kind !== "bool" || !set.value : jsonAt(defaults, toggle) === false;
  });
}

function unread(node: TreeNode, cause: Phrase, context: RuleContext): Omit<Hypothesis, "patches" | "advice"> {
  const wrote = excerpt(formatPath(node.path));
  return {
    rule: "unread-key",
    isAboutKey: true,
    span: keyPlace(node, context),
    path: node.path,
    subject: node.key ?? node.value,
    wrote,
    cause,
  };
}

function misplacedKey(node: TreeNode, to: Path, context: RuleContext): Hypothesis {
  const advice = say`Write it as ${excerpt(formatPath(to))}.`;
  return {
    ...unread(
      node,
      say`the chart never reads ${excerpt(formatPath(node.path))}, but it reads ${excerpt(formatPath(to))}`,
      context,
    ),
    patches: [{ kind: "move", from: node.path, to }],
    fixes: () => offer(advice, moveKey(context.files, context.root, node, to)),
    advice,
  };
}

/** A map around keys that all belong one level up, as when a subchart's values are copied from its parent's. */
function needlessParent(node: TreeNode, keys: ChartKeys, context: RuleContext): Hypothesis[] {
  const parent = node.path.slice(0, -1);
  const moves = childrenOf(node).map(
    ({ path }) => ({ kind: "move", from: path, to: [...parent, ...path.slice(-1)] }) as const,
  );
  const belongsAbove = ({ to }: { to: Path }): boolean =>
    to.at(-1) !== "enabled" && keys.has(to) && !nodeAt(context.root, to);
  if (!("entries" in node.value) || isSwitchedOff(parent, context) || !moves.every(belongsAbove)) return [];
  const advice = say`Take ${excerpt(String(node.path.at(-1)))} out, and move what it holds one level up.`;
  const cause = say`the chart never reads ${excerpt(formatPath(node.path))}, but it reads the keys in it one level up`;
  return [
    {
      ...unread(node, cause, context),
      patches: moves,
      fixes: () => offer(advice, unwrapKey(context.files, node)),
      advice,
    },
  ];
}

function lostKey(stray: TreeNode, oldVersion: string, context: RuleContext): Hypothesis {
  const leaves = [...descend(stray)].filter(({ value }) => !("entries" in value));
  const node = leaves.length === 1 ? (leaves[0] ?? stray) : stray;
  return {
    ...unread(
      node,
      say`the chart read ${excerpt(formatPath(node.path))} in version ${oldVersion}, and no longer does`,
      context,
    ),
    patches: replaceWith(stray.path, undefined),
    harm: { shownBy: (differences) => differences.length === 0, matteredInBase: true },
    advice: say`Look in the chart's upgrade notes for the key that replaces it.`,
  };
}
