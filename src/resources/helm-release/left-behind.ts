import { jsonAt } from "../../value/path.ts";
import type { KubeObject } from "../model.ts";
import { writtenAt } from "../stages/arguments.ts";
import { type Conflict, holdingsOf, labelOf, markOf } from "../stages/owners.ts";
import { planOfArguments } from "../stages/planned-change.ts";
import { deployedBase, doubtAboutBase } from "../stages/update.ts";
import { isSet } from "../target.ts";
import type { Installer } from "./install.ts";

/**
 * The objects of a replaced release that the new one makes too, and that are still there with the old one's marks: those
 * that a resource policy keeps, or all of them if the new release is made first.
 */
export async function leftBehind(
  { target, base, release }: Pick<Installer, "target" | "base" | "release">,
  objects: readonly KubeObject[],
): Promise<Conflict[]> {
  const { action, forcedBy, createsFirst } = planOfArguments(target);
  if (action !== "replace" || !base?.owner || isSet(target.resource, "take_ownership")) return [];
  const deployed = await deployedBase(base);
  if (!deployed?.objects) return [];
  const isKept = ({ body }: KubeObject) =>
    jsonAt(body, ["metadata", "annotations", "helm.sh/resource-policy"]) === "keep";
  const staying = deployed.objects.filter(
    (object) => createsFirst || (object.text.includes("resource-policy") && isKept(object)),
  );
  // A custom kind is taken to have namespaces, so that no release that moves is held against its own objects.
  const marksIn = (namespace: string, some: readonly KubeObject[]) =>
    holdingsOf({ namespace, adopts: false }, some).map((each) => ({
      object: each.object,
      mark: markOf({ ...each, isNamespaced: each.isNamespaced ?? true }),
    }));
  const held = new Set(marksIn(base.owner.namespace, staying).map(({ mark }) => mark));
  const { object } = marksIn(release.namespace, objects).find(({ mark }) => held.has(mark)) ?? {};
  if (!object) return [];
  const span = forcedBy ? writtenAt(forcedBy, target) : target.resource.block.header;
  const { kind, name } = object;
  return [{ kind, name, object: labelOf(object), span, doubt: doubtAboutBase(target, deployed) }];
}
