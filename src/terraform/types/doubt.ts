import { mapLeaves } from "../../value/tree.ts";
import { isKnown, isMarker, unknown } from "../../value/unknown.ts";
import type { Mapping, Sequence, UnknownValue, Value } from "../../value/value.ts";
import { elementsOf } from "./type-of.ts";

/** An unknown whose type Terraform may know, as it does for a resource's attribute, though helmproof does not. */
export function isUntyped(value: Value): boolean {
  return value.kind === "unknown" && value.type.kind === "any";
}

export function holdsUntyped(value: Value): boolean {
  return isCollection(value) ? elementsOf(value).some(holdsUntyped) : isUntyped(value);
}

/** The type of an unknown or a null may have come from what helmproof cannot see. */
export function hasSureType(value: Value): boolean {
  if (isCollection(value)) return isKnown(value) && elementsOf(value).every(hasSureType);
  return value.kind !== "null" && isKnown(value);
}

/** An unknown that was written into a text and read back is a string here, and may be anything to Terraform. */
export function hasSureKind(value: Value): boolean {
  return value.kind !== "unknown" && !(value.kind === "string" && isMarker(value.value));
}

/**
 * For values that are about to be unified. An untyped unknown may be a string, and then the bools and numbers in the
 * same position become strings too. So do those of a flat collection, if it is a list or map of strings.
 * Nothing can be proven about those, so they are made unknown.
 */
export function withDoubt(values: Value[]): Value[] {
  if (!values.some(holdsUntyped)) return values;
  const causes = new Map(doubtsAmong(values));
  if (causes.size === 0) return values;
  return values.map((value, index) =>
    mapLeaves(value, (leaf, path) => {
      const cause = causes.get(leaf);
      if (!cause) return leaf;
      return { ...unknown(JSON.stringify([cause.marker, index, path]), leaf.origin), sensitive: leaf.sensitive };
    }),
  );
}

function doubtsAmong(peers: readonly Value[]): [leaf: Value, cause: UnknownValue][] {
  const cause = peers.some((peer) => peer.kind === "string") ? undefined : peers.find(isUntyped);
  if (cause?.kind !== "unknown") return innerPeers(peers).flatMap(doubtsAmong);
  const leaves = peers.flatMap((peer) =>
    isCollection(peer) && !elementsOf(peer).some(isCollection) ? elementsOf(peer) : peer,
  );
  return leaves.filter(({ kind }) => kind === "bool" || kind === "number").map((leaf) => [leaf, cause]);
}

function isCollection(value: Value): value is Sequence | Mapping {
  return "items" in value || "entries" in value;
}

/** Objects or tuples of one shape are unified position by position. In others, every element meets every other. */
function innerPeers(peers: readonly Value[]): Value[][] {
  const collections = peers.filter(isCollection);
  const columns = new Map<string | number, Value[]>();
  for (const collection of collections) {
    const names = "items" in collection ? collection.items.keys() : collection.entries.keys();
    const elements = elementsOf(collection);
    for (const [index, name] of [...names].entries()) {
      const column = columns.get(name) ?? [];
      column.push(...elements.slice(index, index + 1));
      columns.set(name, column);
    }
  }
  const groups = [...columns.values()];
  const haveOneShape =
    collections.every(({ kind }) => kind === "object" || kind === "tuple") &&
    groups.every((group) => group.length === collections.length);
  return haveOneShape ? groups : [groups.flat()];
}
