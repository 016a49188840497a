import { CRD } from "../../kubernetes/names.ts";
import { nameOf, namespaceOf } from "../../kubernetes/object-keys.ts";
import { code, listed, type Phrase, say } from "../../report/phrase.ts";
import { maskedObject } from "../../secrets/markers.ts";
import { isJsonObject, jsonAt, jsonList, jsonText } from "../../value/path.ts";
import type { Json, JsonObject } from "../../value/value.ts";
import { bothBy, matchUp } from "../change/match-up.ts";

/** An object of one side of a change, with a marker for each secret. */
export interface Item {
  readonly kind: string;
  readonly name: string;
  /** Empty for the resource's own, so that a release that moves is still compared with itself. */
  readonly namespace: string;
  readonly body: JsonObject;
}

/** One object before and after a change, under whichever names. */
export interface Counterparts {
  readonly was?: Item;
  readonly is?: Item;
}

/** CRDs are left out: they are most of a large render, and a schema's `image` is no image. */
export function itemsOf(objects: readonly JsonObject[], ownNamespace: string): Item[] {
  return objects
    .filter(({ kind }) => kind !== CRD)
    .map((object) => ({
      kind: jsonText(object.kind) ?? "",
      name: nameOf(object),
      namespace: namespaceOf(object) === ownNamespace ? "" : (namespaceOf(object) ?? ""),
      body: maskedObject(object),
    }));
}

export function counterpartsIn(before: readonly Item[], after: readonly Item[]): Counterparts[] {
  const containersOf = (item: Item) => podsOf(item).flatMap((pod) => listAt(pod, "containers").map(nameIn));
  const ifPod = (item: Item, key: unknown) => (containersOf(item).length > 0 ? key : undefined);
  const partOf = ({ body }: Item) => jsonAt(body, ["metadata", "labels", "app.kubernetes.io/component"]);
  const matches = matchUp(before, after, [
    bothBy(({ kind, name, namespace }) => [kind, name, namespace]),
    bothBy((item) => ifPod(item, item.name)),
    bothBy((item) => [item.kind, partOf(item), containersOf(item)]),
    bothBy((item) => ifPod(item, [item.kind, containersOf(item)])),
  ]);
  const kept = new Set(matches.values());
  return [
    ...after.map((is) => ({ was: matches.get(is), is })),
    ...before.filter((was) => !kept.has(was)).map((was) => ({ was })),
  ];
}

/** Each pod's spec, at any depth. A custom resource mostly has a pod's fields in its own spec. */
export function podsOf({ body: { spec } }: Item): JsonObject[] {
  const search = (json: Json | undefined): JsonObject[] => {
    if (isJsonObject(json) && Array.isArray(json.containers)) return [json];
    return typeof json === "object" && json !== null ? Object.values(json).flatMap(search) : [];
  };
  const pods = search(spec);
  return pods.length === 0 && isJsonObject(spec) ? [spec] : pods;
}

export function listAt(json: Json | undefined, ...path: string[]): readonly Json[] {
  return jsonList(jsonAt(json, path));
}

export function textsAt(json: Json | undefined, ...path: string[]): string[] {
  return listAt(json, ...path).flatMap((item) => jsonText(item) ?? []);
}

export function nameIn(json: Json | undefined): string {
  return jsonText(jsonAt(json, ["name"])) ?? "";
}

/** Such as "Deployment `web`: a, b". Nothing, if there is nothing to say. */
export function factsAbout({ kind, name }: Pick<Item, "kind" | "name">, facts: readonly Phrase[]): Phrase[] {
  return facts.length > 0 ? [say`${kind} ${code(name)}: ${listed(facts, "; ")}`] : [];
}
