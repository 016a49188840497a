// The keys of a chart that a stray one may stand for. Names only find these, and experiments decide.

import type { ChartKeys } from "../../helm/templates/chart-keys.ts";
import { oncePer } from "../../memo.ts";
import { nearestNames } from "../../report/near-names.ts";
import { jsonAt, samePath } from "../../value/path.ts";
import { shapeOf } from "../../value/shape.ts";
import { childrenOf, descend, nodeAt, type TreeNode } from "../../value/tree.ts";
import type { Path } from "../../value/value.ts";
import type { RuleContext } from "../rule.ts";
import { defaultShape } from "./meaning.ts";

/** Words that a key may leave out, as in `replicaCount` and `storageClassName`, with what each says of the value. */
const FILLERS = new Map(
  Object.entries({ count: "amount", num: "amount", number: "amount", name: "name", list: "list" }),
);

/** Nearly every part of a chart has these, so to find one elsewhere shows nothing. */
const BELONGS_TO_ANYTHING = /^(name|namespace|enabled?|create)$/;

export interface OtherKeys {
  /** Another spelling, or the same words split otherwise. */
  readonly respelt: Path[];
  /** The same name, one level up or down. */
  readonly moved: Path[];
  /** Perhaps another setting, such as a sibling with a word more or less. */
  readonly related: Path[];
}

/** Each is a key that the chart has, and that is not set. */
export function otherKeys(node: TreeNode, keys: ChartKeys, context: RuleContext): OtherKeys {
  const { path } = node;
  const [parent, name] = [path.slice(0, -1), String(path.at(-1))];
  const below = (above: Path): Path[] => keys.below(above).map((key) => [...above, key]);
  const siblings = below(parent);
  const uncles = parent.length > 0 ? below(parent.slice(0, -1)) : [];
  const hasItsShape = (other: Path): boolean => fits(node, other, context);
  const hasItsWords = (other: Path): boolean => {
    const from = Math.max(Math.min(other.length, path.length) - 2, 0);
    const [own, theirs] = [path, other].map((each) => stemOf(each.slice(from)));
    const kinds = [path, other].flatMap((each) =>
      wordsOfKey(String(each.at(-1))).flatMap((word) => FILLERS.get(word) ?? []),
    );
    return own !== "" && own === theirs && new Set(kinds).size <= 1;
  };
  // The last word says what a thing is: `podAnnotations` are annotations, and a `serviceAccount` is no service.
  const isOfItsKind = (other: Path): boolean => {
    const [own = [], theirs = []] = [name, String(other.at(-1))].map((key) => wordsOfKey(key).filter(isTelling));
    const isWithin = own.every((word) => theirs.includes(word)) || theirs.every((word) => own.includes(word));
    return isWithin && own.length !== theirs.length && own.at(-1) === theirs.at(-1);
  };
  const deeper = siblings.map((sibling) => [...sibling, name]);
  const higher = parent.length > 0 ? [[...parent.slice(0, -1), name]] : [];
  // A single word with no keys of its own takes its meaning from its parent: the `port` of a service is not that of the server.
  const hasItsKeys = (other: Path): boolean =>
    childrenOf(node).some((child) => keys.has([...other, ...child.path.slice(-1)]));
  const keepsItsMeaning = wordsOfKey(name).length > 1 || higher.some(hasItsKeys);

  const taken: Path[] = [];
  const usable = (candidates: readonly Path[]): Path[] =>
    candidates.filter((other) => {
      const isNew = keys.has(other) && isUnset(node, other, context) && !taken.some((each) => samePath(each, other));
      if (isNew) taken.push(other);
      return isNew;
    });
  return {
    respelt: usable([
      ...[...nearestNames(name, keys.below(parent)), ...keys.aliasesOf(path)].map((other) => [...parent, other]),
      ...(name.includes(".") ? [[...parent, ...name.split(".")]] : []),
      ...[...siblings, ...siblings.flatMap(below), ...uncles].filter(hasItsWords).filter(hasItsShape),
    ]),
    moved: usable(BELONGS_TO_ANYTHING.test(name) ? [] : [...deeper, ...(keepsItsMeaning ? higher : [])]),
    related: usable(
      [...(BELONGS_TO_ANYTHING.test(name) ? [] : higher), ...siblings.filter(isOfItsKind)].filter(hasItsShape),
    ),
  };
}

/** The keys of that name or shape that one version of a chart has in its defaults, and the version before it had not. */
export function newKeys(node: TreeNode, keys: ChartKeys, old: ChartKeys, context: RuleContext): Path[] {
  const own = new Set(node.path.flatMap((step) => wordsOfKey(String(step))));
  const shared = (path: Path): number =>
    path.flatMap((step) => wordsOfKey(String(step))).filter((w) => own.has(w)).length;
  return declaredKeys(keys)
    .filter((path) => shared(path) > 0 && fits(node, path, context) && !old.has(path) && isUnset(node, path, context))
    .sort((a, b) => shared(b) / b.length - shared(a) / a.length);
}

/** The keys of the same name, anywhere in the defaults. */
export function namesakes({ path }: TreeNode, keys: ChartKeys): Path[] {
  return declaredKeys(keys).filter((other) => other.at(-1) === path.at(-1));
}

const declaredKeys = oncePer((keys: ChartKeys): Path[] => {
  const below = (above: Path): Path[] =>
    keys.declaredBelow(above).flatMap((key) => [[...above, key], ...below([...above, key])]);
  return below([]);
});

export function isSwitchedOff(path: Path, { root, defaults }: RuleContext): boolean {
  return path.some((_, index) => {
    const toggle = [...path.slice(0, index + 1), "enabled"];
    const set = nodeAt(root, toggle)?.value;
    return set ? set.kind !== "bool" || !set.value : jsonAt(defaults, toggle) === false;
  });
}

export function leavesOf(node: TreeNode): TreeNode[] {
  const isInMaps = ({ path }: TreeNode): boolean =>
    path.slice(node.path.length).every((key) => typeof key === "string");
  return [...descend(node)].filter((below) => !("entries" in below.value) && isInMaps(below));
}

/** `set` and templates blur the line between a text and a number, but no other. */
function fits({ value }: TreeNode, other: Path, context: RuleContext): boolean {
  const shapes = [shapeOf(value), defaultShape(context, other)];
  return shapes.includes(undefined) || shapes[0] === shapes[1] || shapes.every((s) => s === "string" || s === "number");
}

function isUnset(node: TreeNode, target: Path, { root }: RuleContext): boolean {
  const isOpen = (path: Path): boolean => {
    const value = nodeAt(root, path)?.value;
    return !value || "entries" in value;
  };
  return (
    leavesOf(node).every(({ path }) => !nodeAt(root, [...target, ...path.slice(node.path.length)])) &&
    target.every((_, at) => isOpen(target.slice(0, at)))
  );
}

function stemOf(path: Path): string {
  const words = path.flatMap((step) => wordsOfKey(String(step)));
  return [...new Set(words.filter(isTelling))].sort().join(" ");
}

function isTelling(word: string): boolean {
  return !FILLERS.has(word);
}

function wordsOfKey(key: string): string[] {
  const words = key.match(/[A-Z]{2,}s?(?![a-z])|[A-Z]?[a-z\d]+|[A-Z]/g) ?? [key];
  return words.map((word) => word.toLowerCase().replace(/(?<=..[^s])s$/, ""));
}
