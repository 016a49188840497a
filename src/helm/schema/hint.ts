import { isJsonObject, jsonAt, jsonList } from "../../value/path.ts";
import type { Json, JsonObject, Path } from "../../value/value.ts";
import { referredBy } from "./pointer.ts";

export interface Hint {
  /** JSON Schema's names. */
  readonly types: string[];
  /** The members of `enum` and `const`. */
  readonly allowed: Json[];
}

/** Gathers from every branch, so it says what may fit and not what must. */
export function hintAt(root: JsonObject, path: Path): Hint | undefined {
  const schemas = path.reduce(
    (parents, step) =>
      expand(
        root,
        parents.map((parent) => childOf(parent, step)),
      ),
    expand(root, [root]),
  );
  const types = schemas.flatMap(({ type }) => [type].flat()).filter((type) => typeof type === "string");
  const allowed = schemas.flatMap((schema) => (schema.const === undefined ? jsonList(schema.enum) : [schema.const]));
  return types.length + allowed.length > 0 ? { types: [...new Set(types)], allowed: [...new Set(allowed)] } : undefined;
}

/** The schemas with all that they refer to or are combined from. */
function expand(root: JsonObject, schemas: readonly (Json | undefined)[]): JsonObject[] {
  const found = new Set(schemas.filter(isJsonObject));
  for (const { $ref, allOf, anyOf, oneOf } of found) {
    for (const next of [referredBy($ref, root), ...jsonList(allOf), ...jsonList(anyOf), ...jsonList(oneOf)]) {
      if (isJsonObject(next)) found.add(next);
    }
  }
  return [...found];
}

function childOf(schema: JsonObject, step: string | number): Json | undefined {
  if (typeof step === "number")
    return jsonAt(schema, ["prefixItems", step]) ?? jsonList(schema.items)[step] ?? schema.items;
  // No pattern is run here. Where one pattern is all that a map allows, it must be the one.
  const patterns = isJsonObject(schema.patternProperties) ? Object.values(schema.patternProperties) : [];
  const others = patterns.length === 1 && !schema.additionalProperties ? patterns[0] : schema.additionalProperties;
  return jsonAt(schema, ["properties", step]) ?? others;
}
