import { numberedBy } from "../collections.ts";
import { jsonAt, jsonText } from "../value/path.ts";
import type { JsonObject } from "../value/value.ts";

type Keying = (objects: readonly JsonObject[], secondRender?: readonly JsonObject[]) => Map<string, JsonObject>;

/** Gives the objects of a render keys that are the same for one object in every render of `all`. */
export function keyingOf(all: readonly JsonObject[]): Keying {
  // A chart may start or stop writing out the release's namespace, and the object is still the same.
  const withoutNamespace = new Set(all.filter((object) => !namespaceOf(object)).map((object) => idOf(object)));
  const keyOf = (object: JsonObject, name?: string) =>
    idOf(object, name) + (withoutNamespace.has(idOf(object)) ? "" : (namespaceOf(object) ?? ""));

  return (objects, secondRender) => {
    const repeated = new Set(secondRender?.map((object) => keyOf(object)));
    return numberedBy(objects, (object) => {
      // An object with a random name is known by the part before its last dash.
      const isRandom = secondRender?.length === objects.length && !repeated.has(keyOf(object));
      return keyOf(object, isRandom ? nameOf(object).split("-").slice(0, -1).join("-") : undefined);
    });
  };
}

export function nameOf(object: JsonObject): string {
  return jsonText(jsonAt(object, ["metadata", "name"]) ?? jsonAt(object, ["metadata", "generateName"])) ?? "";
}

export function namespaceOf(object: JsonObject): string | undefined {
  return jsonText(jsonAt(object, ["metadata", "namespace"])) || undefined;
}

/** A new API version of one group is still the same object. */
function idOf(object: JsonObject, name = nameOf(object)): string {
  return JSON.stringify([jsonText(object.apiVersion)?.split("/").slice(0, -1), object.kind, name]);
}
