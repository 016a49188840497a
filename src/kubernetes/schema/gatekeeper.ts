import { isJsonObject, jsonAt } from "../../value/path.ts";
import type { Json, JsonObject } from "../../value/value.ts";

const STRING = { type: "string" };
const FREE_FORM = { "x-kubernetes-preserve-unknown-fields": true };
const listOf = (items: Json) => ({ type: "array", items });
const objectOf = (properties: JsonObject) => ({ type: "object", properties });

const SELECTOR = objectOf({
  matchLabels: { type: "object", additionalProperties: STRING },
  matchExpressions: listOf(objectOf({ key: STRING, operator: STRING, values: listOf(STRING) })),
});

const SPEC_FIELDS = {
  enforcementAction: { type: "string", default: "deny" },
  scopedEnforcementActions: listOf(objectOf({ action: STRING, enforcementPoints: listOf(objectOf({ name: STRING })) })),
  match: objectOf({
    kinds: listOf(objectOf({ apiGroups: listOf(STRING), kinds: listOf(STRING) })),
    namespaces: listOf(STRING),
    excludedNamespaces: listOf(STRING),
    labelSelector: SELECTOR,
    namespaceSelector: SELECTOR,
    name: STRING,
    scope: STRING,
    source: { type: "string", enum: ["All", "Generated", "Original"] },
  }),
};

/** The CRD that Gatekeeper makes from a ConstraintTemplate. It is in no repository. */
export function crdOfConstraintTemplate(template: JsonObject): JsonObject {
  const spec = (...path: string[]) => jsonAt(template, ["spec", "crd", "spec", ...path]);
  const isLegacy = spec("validation", "legacySchema") ?? template.apiVersion !== "templates.gatekeeper.sh/v1";
  const written = spec("validation", "openAPIV3Schema");
  const parameters = isLegacy ? loosen(written ?? {}) : written;
  const openAPIV3Schema = objectOf({
    spec: objectOf({ ...SPEC_FIELDS, ...(parameters ? { parameters } : {}) }),
    status: FREE_FORM,
  });
  return {
    spec: {
      group: "constraints.gatekeeper.sh",
      scope: "Cluster",
      names: { kind: spec("names", "kind") ?? null },
      versions: ["v1beta1", "v1alpha1"].map((name) => ({ name, schema: { openAPIV3Schema } })),
    },
  };
}

/** Under `legacySchema`, no field is ever pruned. */
function loosen(schema: Json): Json {
  if (!isJsonObject(schema)) return schema;
  const loose: Record<string, Json> = { ...schema, ...((schema.type ?? "object") === "object" ? FREE_FORM : {}) };
  if (isJsonObject(schema.properties)) {
    loose.properties = Object.fromEntries(Object.entries(schema.properties).map(([k, v]) => [k, loosen(v)]));
  }
  if (schema.items || schema.type === "array") loose.items = loosen(schema.items ?? {});
  if (schema.additionalProperties) loose.additionalProperties = loosen(schema.additionalProperties);
  return loose;
}
