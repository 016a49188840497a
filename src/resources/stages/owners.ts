import { digestOf } from "../../digest.ts";
import type { CrdDocument } from "../../helm/crd-files.ts";
import { CRD, groupOf } from "../../kubernetes/names.ts";
import { builtInKind } from "../../kubernetes/schema/table.ts";
import { code, type Phrase, say } from "../../report/phrase.ts";
import type { NamedObject } from "../../terraform/model.ts";
import { unmarked } from "../../value/canonical.ts";
import { excerpt } from "../../value/excerpt.ts";
import { scalarText } from "../../value/text.ts";
import type { Span } from "../../workspace/span.ts";
import { type Failure, type KubeObject, UNKNOWN_NAME } from "../model.ts";
import type { Target } from "../target.ts";

/** Where a resource puts its objects. */
interface Destination {
  /** For one that names no namespace. */
  readonly namespace: string;
  /** It goes there even if it names one. */
  readonly overridesNamespace?: boolean;
}

/** How a resource comes to own what it makes in the cluster. */
export interface Owner extends Destination {
  /** It takes over an object that exists, where any other fails. */
  readonly adopts: boolean;
  /** It makes its namespace, unless that exists. */
  readonly makesNamespace?: boolean;
  readonly release?: { readonly name: string; readonly adopts: boolean };
}

/** A name in a cluster that only one resource can have: an object's, or a release's. */
export interface Holding {
  /** A built-in kind in lower case, a custom kind with its group, or `RELEASE`. */
  readonly type: string;
  readonly name: string;
  readonly namespace: string;
  /** Undefined where the type alone does not tell. */
  readonly isNamespaced?: boolean;
  readonly object?: KubeObject;
  /** It is made only if it is missing, and never deleted. */
  readonly isIfNeedBe?: boolean;
}

/** Another resource makes one of this resource's objects, or its release, so that the apply fails. */
export interface Conflict {
  /** The object's, or `RELEASE`. */
  readonly kind: string;
  readonly name: string;
  /** By `labelOf`. Absent for what no template makes: the release, and its namespace. */
  readonly object?: string;
  /** The address of the one that is not blamed. Absent for the release that this one replaces. */
  readonly rival?: string;
  /** The other's line, if it is the one to fail and is not checked itself. */
  readonly span?: Span;
  readonly doubt?: Phrase;
}

export const RELEASE = "Helm release";

/** An empty argument is none. */
export function destinationOf({ resource }: Target): Destination {
  const [own, override] = ["namespace", "override_namespace"].map((name) => {
    const value = resource.arguments.get(name)?.value;
    return value && scalarText(value);
  });
  return { namespace: override || own || "default", overridesNamespace: Boolean(override) };
}

export function namespaceAt({ namespace, overridesNamespace }: Destination, object: KubeObject): string {
  return (!overridesNamespace && object.namespace) || namespace;
}

/** Helm makes a hook anew, whoever made the last one. */
export function holdingsOf(owner: Owner | undefined, objects: readonly KubeObject[] = []): Holding[] {
  if (!owner) return [];
  const { namespace, release } = owner;
  const held = objects.filter(({ name, hooks }) => name && name !== UNKNOWN_NAME && !hooks?.length);
  return [
    ...(release ? [{ type: RELEASE, name: release.name, namespace, isNamespaced: true }] : []),
    ...held.map((object) => {
      const builtIn = builtInKind(object.apiVersion, object.kind);
      return {
        type: builtIn ? object.kind.toLowerCase() : `${groupOf(object.apiVersion)}/${object.kind}`,
        name: object.name,
        namespace: namespaceAt(owner, object),
        isNamespaced: builtIn?.namespaced,
        object,
      };
    }),
  ];
}

/** The namespace that a resource makes if need be. It holds that only against one that is known to come later. */
export function holdingsOfNamespace(owner: Owner | undefined): Holding[] {
  return owner?.makesNamespace
    ? [{ type: "namespace", name: owner.namespace, namespace: "", isNamespaced: false, isIfNeedBe: true }]
    : [];
}

export function holdingsOfShipped(crds: readonly CrdDocument[]): Holding[] {
  const type = CRD.toLowerCase();
  return crds.map(({ plural, group }) => ({
    type,
    name: `${plural}.${group}`,
    namespace: "",
    isNamespaced: false,
    isIfNeedBe: true,
  }));
}

/** Its type spells its kind, as `kubernetes_config_map_v1` does. One that only patches an object spells none. */
export function holdingOf({ block, metadata }: NamedObject): Holding | undefined {
  const [name, namespace] = ["name", "namespace"].map((key) => {
    const value = metadata.get(key)?.value;
    return value && scalarText(value);
  });
  const type = String(block.labels[0]).replace(/^kubernetes_|_v\d[a-z\d]*$|_/g, "");
  return name ? { type, name, namespace: namespace || "default" } : undefined;
}

/** Equal for two holdings that may be one. It may go to disk, and stays when an unknown's source moves. */
export function markOf({ type, name, namespace, isNamespaced }: Holding): string {
  return digestOf([type, unmarked(name), isNamespaced && unmarked(namespace)].filter(Boolean)).slice(0, 12);
}

/** Tells apart the objects of one resource. */
export function labelOf({ apiVersion, kind, name, namespace }: KubeObject): string {
  return JSON.stringify([groupOf(apiVersion), kind, name, namespace]);
}

/** With no objects, those over the release itself. */
export function conflictFailures({ conflicts = [] }: Target, objects?: readonly KubeObject[]): Failure[] {
  const labelled = new Map(conflicts.length > 0 ? objects?.map((object) => [labelOf(object), object]) : []);
  return conflicts.flatMap(({ kind, name, object: label, rival, span, doubt }) => {
    const object = label === undefined ? undefined : labelled.get(label);
    if (objects ? !object : label !== undefined) return [];
    // Only bisection can tell which value makes a chart's object.
    const closeness = object?.template && !span ? () => 0 : undefined;
    const refusal =
      rival === undefined
        ? { label: "The old release leaves", text: say`${kind} ${excerpt(name)}` }
        : { label: "The cluster also gets", text: say`${kind} ${excerpt(name)} from ${code(rival)}` };
    const stage = object ? "admit" : "plan";
    return {
      kind: "conflict",
      stage,
      key: `conflict ${rival}`,
      held: { kind, name },
      with: rival === undefined ? "replaced-release" : "rival",
      object,
      span,
      doubt,
      closeness,
      refusal,
    };
  });
}
