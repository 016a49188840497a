import { type Context, ifOn, type Target } from "../../resources/target.ts";
import type { Connection, Placement } from "../../terraform/model.ts";
import { hasMarker } from "../../value/unknown.ts";
import { addressIn, withoutKeys } from "../change/addresses.ts";
import { blocksAt } from "../change/blocks.ts";
import type { Reach } from "../change/reach.ts";
import type { Deployment } from "../revision.ts";

/** `maybe`: they are the same configuration of two providers, and find their cluster in different ways. */
export function shareCluster(a: Connection, b: Connection): "yes" | "maybe" | "no" {
  const [left, right] = [a.endpoint, b.endpoint];
  if (left.host && left.host === right.host) return "yes";
  const keys = ["host", "config_context", "config_path"] as const;
  if (keys.every((key) => left[key] === right[key]))
    return a.name === b.name || Object.keys(left).length > 0 ? "yes" : "no";
  const isKnown = (text: string | undefined): boolean => text !== undefined && !hasMarker(text);
  const differ = keys.some((key) => isKnown(left[key]) && isKnown(right[key]) && left[key] !== right[key]);
  return a.name === b.name && !differ ? "maybe" : "no";
}

/** Names an entry of a state. It stays under a fix. */
export function entryOf({ root, environment, resource }: Target): string {
  return JSON.stringify([root, environment, resource.address]);
}

/** Whether an `import` block takes it from what the cluster has. */
export function isImported({ address }: Placement, { files, targets }: Deployment): boolean {
  // The key of an import may be any expression.
  const blockOf = (text: string): string => withoutKeys(text).replace(/\[.*?\]/g, "");
  return blocksAt(files, targets[0]?.resource.rootFolder ?? ".").some(
    (block) => block.type === "import" && blockOf(addressIn(block, "to", files)) === blockOf(address),
  );
}

/** What each resource was in the base. One that the change does not reach was what it is. */
export class History {
  /** The base's side of all that the change reaches, if it was on. */
  readonly changed: readonly Target[];
  readonly addedObjects: Reach["addedObjects"];
  readonly #reached: ReadonlyMap<string, Target | undefined>;

  constructor(
    { pairs, addedObjects }: Reach,
    readonly context: Context,
  ) {
    this.addedObjects = addedObjects;
    this.changed = pairs.flatMap(({ before }) => ifOn(before) ?? []);
    this.#reached = new Map(
      pairs.flatMap(({ before, after, predecessor }) => (after ? [[entryOf(after), ifOn(predecessor ?? before)]] : [])),
    );
  }

  reaches(target: Target): boolean {
    return this.#reached.has(entryOf(target));
  }

  /** Undefined if the change adds it, or switches it on. */
  was(target: Target): Target | undefined {
    return this.reaches(target) ? this.#reached.get(entryOf(target)) : target;
  }
}
