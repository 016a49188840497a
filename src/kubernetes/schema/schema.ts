import { once } from "../../memo.ts";
import { isJsonObject, jsonAt, jsonList, jsonMap, jsonText } from "../../value/path.ts";
import type { Json, JsonObject, Path } from "../../value/value.ts";

const TYPES = ["string", "integer", "number", "boolean", "array", "object"] as const;
const BOUNDS = [
  "minimum",
  "maximum",
  "multipleOf",
  "minLength",
  "maxLength",
  "minItems",
  "maxItems",
  "minProperties",
  "maxProperties",
] as const;

/** An OpenAPI schema node, from the built-in table or a CRD. */
export interface Schema extends Partial<Readonly<Record<(typeof BOUNDS)[number], number>>> {
  /** A built-in Go type, such as `core.v1.Container`. */
  readonly name?: string;
  readonly type?: (typeof TYPES)[number];
  readonly format?: string;
  readonly properties?: ReadonlyMap<string, Schema>;
  /** `additionalProperties` */
  readonly values?: Schema;
  readonly items?: Schema;
  readonly required?: readonly string[];
  readonly enum?: readonly Json[];
  readonly default?: Json;
  readonly pattern?: string;
  readonly nullable?: boolean;
  readonly exclusiveMinimum?: boolean;
  readonly exclusiveMaximum?: boolean;
  readonly allOf?: readonly Schema[];
  readonly anyOf?: readonly Schema[];
  readonly oneOf?: readonly Schema[];
  readonly not?: Schema;
  readonly intOrString?: boolean;
  readonly keepsUnknownFields?: boolean;
  readonly embedsResource?: boolean;
  /** Server-side apply replaces the map whole, and does not merge it. */
  readonly atomic?: boolean;
  /** A label selector whose description tells an empty one from none. */
  readonly emptySelectsAll?: boolean;
  /** The fields that tell the items of a list apart. With none, the items themselves must differ. */
  readonly uniqueBy?: readonly string[];
  /** For a built-in field whose `""`, `0` or `false` counts as not set: `dropped`, `defaulted`, or `unset` if kept. */
  readonly zero?: string;
  readonly rules?: readonly CelRule[];
}

/** An item of `x-kubernetes-validations`. */
export interface CelRule {
  readonly text: string;
  readonly message?: string;
  readonly messageExpression?: string;
  readonly fieldPath?: string;
  readonly optionalOldSelf: boolean;
}

/** A kind of object, at one API version. */
export interface KindSchema {
  readonly schema: Schema;
  readonly namespaced: boolean;
  /** Present for a custom resource. */
  readonly custom?: { readonly prunes: boolean; readonly hasStatusSubresource: boolean };
}

/** A CRD is untrusted, so a keyword of the wrong type is left out. `resolve` follows the built-in table's `$ref`s. */
export function readSchema(json: Json | undefined, resolve?: (name: string) => Schema): Schema {
  if (!isJsonObject(json)) return {};
  if (resolve && typeof json.$ref === "string") return resolve(json.$ref);
  const read = (inner: Json | undefined) => readSchema(inner, resolve);
  const readAll = (list: Json | undefined) => (Array.isArray(list) ? list.map(read) : undefined);
  const properties = once(() => {
    const declared = Object.entries(jsonMap(json.properties));
    return declared.length > 0 ? new Map(declared.map(([name, inner]) => [name, read(inner)])) : undefined;
  });
  const bounds: Partial<Record<(typeof BOUNDS)[number], number>> = {};
  for (const name of BOUNDS) if (typeof json[name] === "number") bounds[name] = json[name];
  return {
    type: TYPES.find((type) => type === json.type),
    format: jsonText(json.format),
    // An object uses a small part of a large CRD.
    get properties() {
      return properties();
    },
    values: isJsonObject(json.additionalProperties) ? read(json.additionalProperties) : undefined,
    items: isJsonObject(json.items) ? read(json.items) : undefined,
    required: textsOf(json.required),
    enum: Array.isArray(json.enum) && json.enum.length > 0 ? json.enum : undefined,
    default: json.default ?? undefined,
    pattern: jsonText(json.pattern),
    nullable: json.nullable === true,
    exclusiveMinimum: json.exclusiveMinimum === true,
    exclusiveMaximum: json.exclusiveMaximum === true,
    allOf: readAll(json.allOf),
    anyOf: readAll(json.anyOf),
    oneOf: readAll(json.oneOf),
    not: isJsonObject(json.not) ? read(json.not) : undefined,
    intOrString: json["x-kubernetes-int-or-string"] === true,
    keepsUnknownFields: json["x-kubernetes-preserve-unknown-fields"] === true || json.additionalProperties === true,
    embedsResource: json["x-kubernetes-embedded-resource"] === true,
    atomic: json["x-kubernetes-map-type"] === "atomic",
    emptySelectsAll: emptySelectsAll(json),
    uniqueBy: uniqueBy(json),
    zero: resolve && jsonText(json.zero),
    rules: rulesOf(json["x-kubernetes-validations"]),
    ...bounds,
  };
}

/** That of a list's item, an object's field or a map's value. */
export function schemaBelow(schema: Schema | undefined, step: string | number): Schema | undefined {
  return typeof step === "number" ? schema?.items : (schema?.properties?.get(step) ?? schema?.values);
}

export function schemaAt(root: Schema, path: Path): Schema | undefined {
  return path.reduce<Schema | undefined>(schemaBelow, root);
}

function textsOf(json: Json | undefined): string[] {
  return jsonList(json).filter((item) => typeof item === "string");
}

function rulesOf(json: Json | undefined): CelRule[] | undefined {
  if (!Array.isArray(json)) return undefined;
  return json.filter(isJsonObject).flatMap((rule) => {
    const [text, message, messageExpression, fieldPath] = ["rule", "message", "messageExpression", "fieldPath"].map(
      (key) => jsonText(rule[key]),
    );
    return text?.trim()
      ? { text, message, messageExpression, fieldPath, optionalOldSelf: rule.optionalOldSelf === true }
      : [];
  });
}

function emptySelectsAll({ properties, description }: JsonObject): boolean {
  if (typeof description !== "string" || !jsonAt(properties, ["matchLabels"])) return false;
  return /\bempty\b/i.test(description) && /\b(null|nil)\b/i.test(description);
}

function uniqueBy(json: JsonObject): string[] | undefined {
  const listType = json["x-kubernetes-list-type"];
  return listType === "map" || listType === "set" ? textsOf(json["x-kubernetes-list-map-keys"]) : undefined;
}
