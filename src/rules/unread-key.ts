import { offer } from "../edits/candidate.ts";
import { stepsOf, yamlStep } from "../edits/journey.ts";
import { moveKey, unwrapKey } from "../edits/key-edits.ts";
import { givenValue } from "../edits/set-entry.ts";
import type { Chart } from "../helm/chart.ts";
import { ChartKeys, chartKeys } from "../helm/templates/chart-keys.ts";
import { LIMITS } from "../limits.ts";
import { once } from "../memo.ts";
import { type Phrase, say } from "../report/phrase.ts";
import { replaceWith } from "../resources/patch.ts";
import { excerpt } from "../value/excerpt.ts";
import { formatPath } from "../value/path.ts";
import { childrenOf, nodeAt, type TreeNode, walk } from "../value/tree.ts";
import type { Path } from "../value/value.ts";
import type { Control, Harm, Hypothesis, Rule, RuleContext } from "./rule.ts";
import { keyPlace } from "./support/describe.ts";
import { ANY_CHANGE } from "./support/harm.ts";
import { withRivals } from "./support/meaning.ts";
import { isSwitchedOff, leavesOf, namesakes, newKeys, otherKeys } from "./support/other-keys.ts";

const MOST_TARGETS = 4;
/** Each is compared with many of the chart's keys, and none can stop the apply. */
const MOST_STRAYS = LIMITS.findingsPerResource;

/** The functions behind a value whose only job is to differ, so that Terraform updates the release. */
const MAKES_A_TRIGGER = /^((file)?(base64)?(md5|sha\d+)|(plan)?timestamp|uuid)$/;

export const unreadKey: Rule = {
  inChartValues(chart, context) {
    const keys = chartKeys(chart);
    const isNamedInValues = namedIn(context);
    const strays = keys
      .straysIn({ path: [], value: context.root })
      .filter((node) => !keys.reads(node.path))
      .slice(0, MOST_STRAYS)
      .filter((node) => !isNamedInValues(node));
    const dead = strays.filter((node) => !keys.mayRead(node.path) && !hasOtherUse(node));
    // One render shows of all these that they have no effect.
    const together = noEffectOf(dead);
    const lost = lostKeys(chart, context);
    return [
      ...lost.flatMap((node) => replacements(node, keys, context)),
      ...strays
        .flatMap((node) => slips(node, keys, dead.includes(node) ? together : undefined, context))
        .sort((a, b) => Number(!a.fixes) - Number(!b.fixes)),
      ...lost.map((node) => lostKey(node, context)),
      ...dead.flatMap((node) => changedKey(node, keys, together, context)),
    ];
  },
};

/** The other values may be templates, which a chart runs. */
function namedIn({ root }: RuleContext): (node: TreeNode) => boolean {
  const templates = once(() =>
    [...walk(root)].flatMap(({ value }) =>
      value.kind === "string" && value.value.includes("Values") ? value.value : [],
    ),
  );
  return ({ path }) => templates().some((text) => text.includes(String(path.at(-1))));
}

/** `global` is shared among charts, an anchor is read by YAML, and a digest makes Terraform see a change. */
function hasOtherUse(node: TreeNode): boolean {
  const [key, value] = [node.key && yamlStep(node.key), yamlStep(node.value)];
  const hasAnchor = key && value && /\s&[\w-]+\s/.test(key.document.value.slice(key.end, value.end));
  const written = givenValue(node.value);
  const parts = written.kind === "string" ? written.pieces.flatMap((each) => ("value" in each ? each.value : [])) : [];
  const isTrigger = [written, ...parts]
    .flatMap(stepsOf)
    .some((step) => step.step === "call" && MAKES_A_TRIGGER.test(step.name));
  return node.path[0] === "global" || hasAnchor || isTrigger || (node.path.length === 1 && written.kind === "unknown");
}

function noEffectOf(nodes: readonly TreeNode[]): Control {
  return { patches: nodes.flatMap(({ path }) => replaceWith(path, undefined)), outcome: "no-effect" };
}

/**
 * A key is a slip if the render is the same without it, and another key would change the render. A name that is only
 * related gets no fix, and counts only where the chart's code shows too that the key is never read.
 */
function slips(node: TreeNode, keys: ChartKeys, ifDead: Control | undefined, context: RuleContext): Hypothesis[] {
  if (isSwitchedOff(node.path.slice(0, -1), context)) return [];
  const { respelt, moved, related } = otherKeys(node, keys, context);
  const near = [...respelt, ...moved];
  const harm: Harm = { ...ANY_CHANGE, controls: [noEffectOf([node])], isSpare: true };
  const offered = near.slice(0, MOST_TARGETS).map((to) => ({ ...misplacedKey(node, to, context), harm }));
  const guessed = related.slice(0, MOST_TARGETS).map((to) => ({
    ...misplacedKey(node, to, context),
    harm: { ...harm, controls: ifDead && [ifDead] },
    fixes: undefined,
    advice: say`If you mean ${excerpt(formatPath(to))}, write that.`,
  }));
  const meanings = withRivals([...offered, ...guessed]).map(({ rivals = [], ...own }, index) => {
    // Only a few meanings are named, and a sibling says more than yet another part that has such a key.
    const siblings = index < respelt.length ? [] : rivals.filter(({ fixes }) => !fixes);
    return {
      ...own,
      fixes: near.length > MOST_TARGETS ? undefined : own.fixes,
      rivals: [...siblings, ...rivals.filter(({ fixes }) => fixes)],
    };
  });
  return [...(ifDead ? meanings : meanings.slice(0, offered.length)), ...needlessParent(node, keys, harm, context)];
}

function unread(node: TreeNode, context: RuleContext): Omit<Hypothesis, "patches" | "advice"> {
  const wrote = excerpt(formatPath(node.path));
  return {
    rule: "unread-key",
    isAboutKey: true,
    span: keyPlace(node, context),
    path: node.path,
    subject: node.key ?? node.value,
    wrote,
    cause: say`the chart never reads ${wrote}`,
  };
}

function misplacedKey(node: TreeNode, to: Path, context: RuleContext): Hypothesis {
  const meaning = excerpt(formatPath(to));
  const advice = say`Write it as ${meaning}.`;
  return {
    ...unread(node, context),
    patches: [{ kind: "move", from: node.path, to }],
    fixes: () => offer(advice, moveKey(context.files, context.root, node, to)),
    advice,
    meaning,
  };
}

/** A map around keys that all belong one level up, as when a subchart's values are copied from its parent's. */
function needlessParent(node: TreeNode, keys: ChartKeys, harm: Harm, context: RuleContext): Hypothesis[] {
  const parent = node.path.slice(0, -1);
  const moves = childrenOf(node).map(
    ({ path }) => ({ kind: "move", from: path, to: [...parent, ...path.slice(-1)] }) as const,
  );
  const belongsAbove = ({ to }: { to: Path }): boolean => to.at(-1) !== "enabled" && keys.has(to);
  const isFree = ({ path }: TreeNode): boolean => !nodeAt(context.root, [...parent, ...path.slice(node.path.length)]);
  if (!("entries" in node.value) || !moves.every(belongsAbove) || !leavesOf(node).every(isFree)) return [];
  const advice = say`Take ${excerpt(String(node.path.at(-1)))} out, and move what it holds one level up.`;
  const cause = say`the chart never reads ${excerpt(formatPath(node.path))}, but it reads the keys in it one level up`;
  const fixes = () => offer(advice, unwrapKey(context.files, node));
  return [{ ...unread(node, context), cause, patches: moves, fixes, advice, harm }];
}

/** Leftovers are everywhere and do no harm, so with no other key in sight only what a change writes is worth a word. */
function changedKey(stray: TreeNode, keys: ChartKeys, control: Control, context: RuleContext): Hypothesis[] {
  const leaves = leavesOf(stray);
  const changed = leaves.filter(({ path }) => context.isChanged?.(path));
  const node = changed.length === leaves.length ? stray : changed[0];
  if (!node || changed.length === 0) return [];
  const [namesake, ...others] = namesakes(stray, keys);
  const hint = namesake && others.length === 0 ? say`The chart has ${excerpt(formatPath(namesake))}. ` : [];
  return [
    {
      ...unread(node, context),
      patches: replaceWith(node.path, undefined),
      harm: { controls: [control] },
      advice: say`${hint}Write the key that the chart has for this, or take it out if there is none.`,
    },
  ];
}

/** The keys that the base's chart had, and this one's defaults have not. */
function lostKeys(chart: Chart, { base, root }: RuleContext): TreeNode[] {
  const old = base?.chart;
  if (!old || old.files.digest === chart.files.digest) return [];
  // A template can name a key only to say that it was removed, so the new chart's defaults alone count.
  return new ChartKeys({ ...chart, templates: () => new Map() })
    .straysIn({ path: [], value: root })
    .filter(({ path }) => nodeAt(base.root, path) && chartKeys(old).has(path))
    .slice(0, MOST_STRAYS);
}

function lostSince(node: TreeNode, { base }: RuleContext): Phrase {
  const version = base?.chart?.version ?? "";
  return say`${excerpt(formatPath(node.path))} was read by version ${version} of the chart, and changes nothing with this one`;
}

/** The chart has replaced a key with one that deploys again what the base did. */
function replacements(stray: TreeNode, keys: ChartKeys, context: RuleContext): Hypothesis[] {
  const [old, node] = [context.base?.chart, narrowed(stray)];
  const harm: Harm = { ...ANY_CHANGE, controls: [noEffectOf([stray])], inBase: "restored", isSpare: true };
  return (old ? newKeys(node, keys, chartKeys(old), context) : [])
    .slice(0, MOST_TARGETS)
    .map((to) => ({ ...misplacedKey(node, to, context), cause: lostSince(node, context), harm }));
}

function lostKey(stray: TreeNode, context: RuleContext): Hypothesis {
  const node = narrowed(stray);
  return {
    ...unread(node, context),
    cause: lostSince(node, context),
    patches: replaceWith(stray.path, undefined),
    harm: { shownBy: (differences) => differences.length === 0, inBase: "mattered" },
    advice: say`Look in the chart's upgrade notes for the key that replaces it.`,
  };
}

function narrowed(stray: TreeNode): TreeNode {
  const [only, ...others] = leavesOf(stray);
  return only && others.length === 0 ? only : stray;
}
