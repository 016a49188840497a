import { oncePer } from "../../memo.ts";
import { openResource } from "../../resources/registry.ts";
import type { Context, Target } from "../../resources/target.ts";
import { canonical } from "../../value/canonical.ts";
import { valueAt } from "../../value/tree.ts";
import type { Revision } from "../revision.ts";
import { bothBy, matchUp } from "./match-up.ts";
import type { PlacePair } from "./places.ts";

/** The two sides of one entry in a state. */
export interface PlacedPair {
  readonly places: PlacePair;
  readonly before?: Target;
  readonly after?: Target;
}

interface Side {
  readonly pair: PlacedPair;
  readonly target: Target;
  readonly context: Context;
}

/**
 * Leads from each of these resources to the one that it was in the base, wherever its code stood. That is the one which
 * deployed the same release or object there. A copy has none, as the original keeps its own.
 */
export function predecessorsIn(pairs: readonly PlacedPair[], old: Revision, head: Revision): Map<Target, Target> {
  const sides = (side: "before" | "after", { context }: Revision): Side[] =>
    pairs.flatMap((pair) => [pair[side] ?? []].flat().map((target) => ({ pair, target, context })));
  const numbers = new Map<object, number>();
  for (const pair of pairs) numbers.set(pair.places, numbers.size).set(pair, numbers.size);
  const inItsRoot = (side: Side, isUnnamed: boolean) => [rootOf(side), isUnnamed, deploys(side)];

  const matches = matchUp(sides("before", old), sides("after", head), [
    bothBy((side) => [numbers.get(side.pair), deploys(side)]),
    // Its block was renamed or went into a module, or its index or key has changed.
    bothBy((side) => [numbers.get(side.pair.places), deploys(side)]),
    bothBy((side) => [numbers.get(side.pair), deploys(side).name]),
    // Its block went to a root module that the change starts.
    {
      before: (side) => [side.target.environment, deploys(side)],
      after: (side) => (side.pair.places.newRoot === "folder" ? [side.target.environment, deploys(side)] : undefined),
    },
    // Its module has lost its last caller, and is checked by itself.
    {
      before: (side) => (side.target.resource.calls.length > 0 ? blockOf(side) : undefined),
      after: (side) =>
        side.pair.places.newRoot === "module" && side.target.resource.calls.length === 0 ? blockOf(side) : undefined,
    },
    // Its root module has got its first var file, or lost its last.
    {
      before: (side) => (side.pair.places.after ? undefined : inItsRoot(side, !side.target.environment)),
      after: (side) =>
        isOnlyEnvironment(side.pair.places) ? inItsRoot(side, side.target.environment !== "") : undefined,
    },
  ]);
  return new Map([...matches].map(([after, before]) => [after.target, before.target]));
}

function isOnlyEnvironment({ before, after }: PlacePair): boolean {
  return !before && after?.root.environments.length === 1;
}

function rootOf({ pair: { places } }: Side): string | undefined {
  return (places.after ?? places.before)?.root.folder;
}

function blockOf({ target: { resource } }: Side): unknown {
  return [resource.block.span.file, resource.block.labels];
}

/** The release or object that a resource stands for in its cluster. */
export const deploys = oncePer(({ target, context }: Pick<Side, "target" | "context">) => {
  const { type, arguments: given } = target.resource;
  const subject = openResource(target, context);
  const manifest = subject.objectType && subject.read();
  const [name, namespace] = ["name", "namespace"].map((key) => {
    const value = manifest ? valueAt(manifest, ["metadata", key]) : given.get(key)?.value;
    return value && canonical(value);
  });
  return { name: [type, subject.objectType?.()?.kind, name], namespace };
});
