import { groupBy } from "../../collections.ts";
import { CRD } from "../../kubernetes/names.ts";
import { listed, type Phrase, say } from "../../report/phrase.ts";
import { excerpt } from "../../value/excerpt.ts";
import { jsonAt, jsonList, jsonText } from "../../value/path.ts";
import { hasMarker } from "../../value/unknown.ts";
import type { Json } from "../../value/value.ts";
import type { Failure, KubeObject } from "../model.ts";
import { isSet, type Target } from "../target.ts";
import { destinationOf, namespaceAt } from "./owners.ts";

export const CLAIM = "PersistentVolumeClaim";
const HOLDERS = [CLAIM, "StatefulSet", CRD, "Namespace"] as const;
const MOST_NAMES = 2;

/** An object that takes data with it when it is deleted. A StatefulSet stands for the claims of one of its templates. */
export interface Loss {
  readonly kind: (typeof HOLDERS)[number];
  readonly name: string;
  /** Empty for a kind that has none. */
  readonly namespace: string;
  /** The chart's template that made it. */
  readonly template?: string;
  /** What a claim asks for. Absent for the cluster's default class. */
  readonly storageClass?: string;
  readonly volume?: string;
  /** For a StatefulSet that stays: only the claims of the replicas that it loses. */
  readonly isShrunk?: boolean;
  /** For a Namespace: the address of a resource that has a claim in it. */
  readonly holder?: string;
}

/** How a change comes to delete it. `left-out`: the resource is updated, and no longer has it. */
export type Route = "left-out" | "replaced" | "deleted" | "switched-off" | "renamed";

export function lossFailure(losses: readonly Loss[], route: Route): Failure {
  const key = `loss ${JSON.stringify(losses.map(({ kind, name, namespace }) => [kind, name, namespace]))}`;
  return { kind: "loss", stage: "update", key, losses, route, isSilent: true, closeness: () => 0 };
}

/** All that holds data, whatever keeps it from Helm and Terraform. */
export function dataIn(objects: readonly KubeObject[], target: Target): Loss[] {
  return objects.flatMap((object): Loss[] => {
    const kind = HOLDERS.find((each) => each === object.kind);
    const { name, template } = object;
    if (kind === CRD || kind === "Namespace") return [{ kind, name, template, namespace: "" }];
    if (!kind) return [];
    const claims = kind === CLAIM ? [object.body] : jsonList(jsonAt(object.body, ["spec", "volumeClaimTemplates"]));
    return claims.map((claim) => ({
      kind,
      name,
      template,
      namespace: namespaceFor(object, target),
      ...storageOf(claim),
    }));
  });
}

/** What goes when the resource is destroyed. Helm uninstalls nothing that has a resource policy, whichever it is. */
export function lostByDestroying(objects: readonly KubeObject[], target: Target): Loss[] {
  if (isSet(target.resource, "apply_only")) return [];
  const deleted = managed(objects).filter((object) => policyOf(object) === undefined && takesItsData(object));
  return dataIn(deleted, target);
}

/** What goes in an update. Helm reads the policy from the cluster, so the base's counts, and only as `keep`. */
export function lostByUpdating(before: readonly KubeObject[], after: readonly KubeObject[], target: Target): Loss[] {
  const idOf = (object: KubeObject): string => JSON.stringify([object.kind, object.name, namespaceFor(object, target)]);
  const [old, now] = [managed(before), managed(after)];
  const [had, staying] = [new Set(old.map(idOf)), new Map(now.map((object) => [idOf(object), object]))];
  const added = now.filter((object) => !had.has(idOf(object)));
  return old.flatMap((was) => {
    const is = staying.get(idOf(was));
    if (is) return shrinks(was, is) ? dataIn([was], target).map((loss) => ({ ...loss, isShrunk: true })) : [];
    const mayBeSame = added.some((other) => other.kind === was.kind && hasMarker(idOf(was) + idOf(other)));
    return mayBeSame || policyOf(was) === "keep" || !takesItsData(was) ? [] : dataIn([was], target);
  });
}

/** Completes "the apply deletes ...". */
export function lossesInWords(losses: readonly Loss[]): Phrase {
  const groups = groupBy(losses, ({ kind, isShrunk }) => `${kind} ${isShrunk}`);
  return listed([...groups.values()].map(groupInWords), "; ");
}

function groupInWords(group: readonly [Loss, ...Loss[]]): Phrase {
  const all = [...new Set(group.map(({ name }) => name))];
  const shown = listed(
    all.slice(0, MOST_NAMES).map((name) => excerpt(name)),
    ", ",
  );
  const names = all.length > MOST_NAMES ? say`${shown} and ${String(all.length - MOST_NAMES)} more` : shown;
  const [{ kind, isShrunk, holder = "" }] = group;
  const s = all.length > 1 ? "s" : "";
  if (kind === CRD) return say`the CRD${s} ${names}, with every object of ${s ? "those kinds" : "that kind"}`;
  if (kind === "Namespace") return say`the Namespace${s} ${names}, with the claims of ${excerpt(holder)}`;
  if (kind === CLAIM) return say`the ${kind}${s} ${names}`;
  return say`the claims of ${isShrunk ? "the replicas taken from " : ""}the ${kind}${s} ${names}`;
}

/** A hook is no part of a release, so Helm neither deletes it with one nor keeps an object that becomes one. */
function managed(objects: readonly KubeObject[]): KubeObject[] {
  return objects.filter(({ kind, hooks = [] }) => hooks.length === 0 && HOLDERS.some((each) => each === kind));
}

function namespaceFor(object: KubeObject, target: Target): string {
  return object.kind === CRD || object.kind === "Namespace" ? "" : namespaceAt(destinationOf(target), object);
}

/** It means nothing in a manifest, which has no template. */
function policyOf({ template, body }: KubeObject): Json | undefined {
  const policy = template ? jsonAt(body, ["metadata", "annotations", "helm.sh/resource-policy"]) : undefined;
  return hasMarker(String(policy)) ? "keep" : policy;
}

function takesItsData(object: KubeObject): boolean {
  return object.kind !== "StatefulSet" || deletesClaims(object, "whenDeleted");
}

/** The new policy and the new size arrive together, so the head's policy counts. */
function shrinks(was: KubeObject, is: KubeObject): boolean {
  if (was.kind !== "StatefulSet" || !deletesClaims(is, "whenScaled")) return false;
  const sizeOf = ({ body }: KubeObject): number => Number(jsonAt(body, ["spec", "replicas"]) ?? 1);
  return sizeOf(is) < sizeOf(was);
}

function deletesClaims({ body }: KubeObject, when: string): boolean {
  return jsonAt(body, ["spec", "persistentVolumeClaimRetentionPolicy", when]) === "Delete";
}

function storageOf(claim: Json): Pick<Loss, "storageClass" | "volume"> {
  const annotated = jsonAt(claim, ["metadata", "annotations", "volume.beta.kubernetes.io/storage-class"]);
  return {
    storageClass: jsonText(annotated ?? jsonAt(claim, ["spec", "storageClassName"])),
    volume: jsonText(jsonAt(claim, ["spec", "volumeName"])) || undefined,
  };
}
