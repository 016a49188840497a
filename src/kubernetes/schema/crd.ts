import { jsonAt, jsonList, jsonText } from "../../value/path.ts";
import { hasMarker } from "../../value/unknown.ts";
import type { Json, JsonObject } from "../../value/value.ts";
import { CRD } from "../names.ts";
import { type KindSchema, readSchema } from "./schema.ts";

/** One served version of a custom kind. Most are never used, so the schema is read on demand. */
export interface CustomKind {
  readonly apiVersion: string;
  readonly kind: string;
  readonly read: () => KindSchema;
}

/** The kinds that a v1 or v1beta1 CustomResourceDefinition serves. */
export function kindsOfCrd(crd: JsonObject): CustomKind[] {
  const spec = (...path: string[]) => jsonAt(crd.spec, path);
  const [group, kind] = [jsonText(spec("group")), jsonText(spec("names", "kind"))];
  if (!group || !kind) return [];
  const isBeta = crd.apiVersion === "apiextensions.k8s.io/v1beta1";
  const versions = spec("versions") ? jsonList(spec("versions")) : [{ name: spec("version") ?? null }];

  const read = (version: Json): KindSchema => ({
    schema: readSchema(jsonAt(version, ["schema", "openAPIV3Schema"]) ?? spec("validation", "openAPIV3Schema")),
    namespaced: spec("scope") !== "Cluster",
    custom: {
      prunes: !(spec("preserveUnknownFields") ?? isBeta),
      hasStatusSubresource: Boolean(jsonAt(version, ["subresources", "status"]) ?? spec("subresources", "status")),
    },
  });

  return versions.flatMap((version) => {
    const name = jsonText(jsonAt(version, ["name"]));
    if (!name || jsonAt(version, ["served"]) === false) return [];
    let schema: KindSchema | undefined;
    return { apiVersion: `${group}/${name}`, kind, read: () => (schema ??= read(version)) };
  });
}

/** The API versions in which a CRD serves a kind. Undefined if it is no CRD of that kind, or they are not all known. */
export function servedApiVersions(crd: JsonObject, kind: string): string[] | undefined {
  if (crd.kind !== CRD || jsonAt(crd.spec, ["names", "kind"]) !== kind) return undefined;
  const served = kindsOfCrd(crd).map(({ apiVersion }) => apiVersion);
  const listed = jsonList(jsonAt(crd.spec, ["versions"]));
  const isRead = listed.length > 0 ? listed.every((each) => jsonText(jsonAt(each, ["name"]))) : served.length > 0;
  return isRead && !served.some(hasMarker) ? served : undefined;
}
