import type { ApiServer } from "./api-server.ts";

/** The part of OpenAPI that the table keeps, and `zero`, which says what the server makes of `""`, `0` or `false`. */
export interface Node {
  $ref?: string;
  type?: string;
  format?: string;
  enum?: string[];
  required?: string[];
  properties?: Record<string, Node>;
  additionalProperties?: Node;
  items?: Node;
  "x-kubernetes-list-type"?: string;
  "x-kubernetes-list-map-keys"?: string[];
  zero?: "dropped" | "defaulted" | "unset";
}

export interface Kind {
  readonly apiVersion: string;
  readonly kind: string;
  readonly type: string;
  readonly namespaced: boolean;
  /** Where to create one. */
  readonly url: string;
}

type Definition = Node & { "x-kubernetes-group-version-kind"?: { group: string; version: string; kind: string }[] };
type Resource = { name: string; kind: string; namespaced: boolean; verbs: string[] };

/** Reads the kinds that can be stored, and the types that they reach. */
export async function readOpenApi(server: ApiServer): Promise<{ kinds: Kind[]; types: Record<string, Node> }> {
  const { definitions } = await server.get<{ definitions: Record<string, Definition> }>("/openapi/v2");
  const types: Record<string, Node> = {};

  function compact(node: Node): Node {
    if (node.$ref) return reference(node.$ref.replace("#/definitions/", ""));
    const { type, format, required, properties, additionalProperties, items } = node;
    const listType = node["x-kubernetes-list-type"];
    return {
      type,
      format,
      enum: node.enum,
      required,
      properties: properties && Object.fromEntries(Object.entries(properties).map(([k, v]) => [k, compact(v)])),
      additionalProperties: additionalProperties && compact(additionalProperties),
      items: items && compact(items),
      "x-kubernetes-list-type": listType === "atomic" ? undefined : listType,
      "x-kubernetes-list-map-keys": node["x-kubernetes-list-map-keys"],
    };
  }

  function reference(name: string): Node {
    const definition = definitions[name] ?? {};
    if (name.endsWith(".Quantity")) return { type: "string", format: "quantity" };
    // The one recursive type. The kubernetes provider takes it as free-form too.
    if (name.endsWith(".JSONSchemaProps")) return {};
    if (!definition.properties) return compact(definition);
    const shortName = name.split(".").slice(-3).join(".");
    types[shortName] ??= compact(definition);
    return { $ref: shortName };
  }

  const kinds: Kind[] = [];
  for (const [name, definition] of Object.entries(definitions)) {
    const [id, ...others] = definition["x-kubernetes-group-version-kind"] ?? [];
    if (!id || others.length > 0 || !definition.properties?.metadata?.$ref?.endsWith(".ObjectMeta")) continue;
    const apiVersion = id.group ? `${id.group}/${id.version}` : id.version;
    const base = id.group ? `/apis/${apiVersion}` : `/api/${apiVersion}`;
    const { resources } = await server.get<{ resources: Resource[] }>(base);
    const resource = resources.find((r) => r.kind === id.kind && !r.name.includes("/") && r.verbs.includes("patch"));
    if (!resource) continue;
    const { namespaced } = resource;
    const url = `${base}${namespaced ? "/namespaces/default" : ""}/${resource.name}`;
    kinds.push({ apiVersion, kind: id.kind, type: reference(name).$ref ?? "", namespaced, url });
  }
  return { kinds, types };
}
