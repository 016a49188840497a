import { placeOf } from "../../edits/journey.ts";
import type { Loss, Route } from "../../resources/stages/losses.ts";
import { holdingOf } from "../../resources/stages/owners.ts";
import type { Target } from "../../resources/target.ts";
import { lifecycleOf } from "../../terraform/modules/lifecycle.ts";
import { hasMarker } from "../../value/unknown.ts";
import { isRemote } from "../../workspace/mount.ts";
import type { Span } from "../../workspace/span.ts";
import { withoutKeys } from "../change/addresses.ts";
import type { PlacePair } from "../change/places.ts";
import { addressOf } from "../gate.ts";
import type { Base } from "../request.ts";
import type { Deployment, Revision } from "../revision.ts";
import { DepartureLines } from "./departure-line.ts";
import { isDestroyed } from "./departures.ts";
import type { Storage } from "./storage.ts";

interface LostNamespace {
  readonly loss: Loss;
  /** A resource of the base that has a claim in it. */
  readonly holder: Target;
  readonly route: Route;
  readonly span: Span | undefined;
  readonly is: Deployment;
}

/** The `kubernetes_namespace` resources that a change destroys or replaces, and that hold claims. */
export async function lostNamespaces(
  places: readonly PlacePair[],
  storage: Storage,
  { changes }: Base,
  head: Revision,
): Promise<LostNamespace[]> {
  const lost: LostNamespace[] = [];
  for (const { before, after } of places) {
    if (!before || !after) continue;
    const was = await storage.old.deployment(before.root, before.environment);
    const is = await head.deployment(after.root, after.environment);
    const lines = new DepartureLines({ was, is }, changes);
    for (const object of was.namedObjects) {
      const { type, name = "" } = holdingOf(object) ?? {};
      if (type !== "namespace" || object.enabled !== "on") continue;
      const kept = is.namedObjects.find(({ address }) => address === object.address);
      const newName = kept && holdingOf(kept)?.name;
      const isReplaced = newName !== undefined && newName !== name && !hasMarker(name + newName);
      if (
        kept
          ? !isReplaced || lifecycleOf(kept.block).preventsDestroy
          : !isDestroyed(object, { was, is }, is.namedObjects)
      )
        continue;
      const [claim] = await storage.claimsIn(name, was, object.connection.name);
      const holder = was.targets.find((target) => addressOf(target) === claim?.holder);
      if (!holder) continue;
      const value = kept?.metadata.get("name")?.value;
      const twin = is.namedObjects.find(({ address }) => withoutKeys(address) === withoutKeys(object.address));
      const span = value ? placeOf(value) : twin ? lines.ofInstance(object, twin) : lines.ofBlock(object);
      const route = kept ? "replaced" : twin ? "switched-off" : "deleted";
      const loss = { kind: "Namespace", name, namespace: "" } as const;
      lost.push({ loss, holder, route, span: span && !isRemote(span.file) ? span : undefined, is });
    }
  }
  return lost;
}
