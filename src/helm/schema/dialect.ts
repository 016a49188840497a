import type { ProviderMajor } from "../../terraform/model.ts";
import { isJsonObject, jsonAt } from "../../value/path.ts";
import type { Json, JsonObject } from "../../value/value.ts";

export type Draft = 4 | 6 | 7 | 2019 | 2020;

const DRAFTS = new Map<string, Draft>([
  ["draft-04/schema", 4],
  ["draft-06/schema", 6],
  ["draft-07/schema", 7],
  ["draft/2019-09/schema", 2019],
  ["draft/2020-12/schema", 2020],
  ["schema", 2020],
]);

/** Provider 2's Helm reads all that it does not know as draft 7. Provider 3's defaults to 2020, and refuses the rest. */
export function draftOf(schema: Json, major: ProviderMajor): Draft | undefined {
  const url = jsonAt(schema, ["$schema"]);
  if (typeof url !== "string") return major === 2 ? 7 : 2020;
  const draft = DRAFTS.get(url.replace(/^https?:\/\/json-schema\.org\/|#$/g, ""));
  return major === 2 && (!draft || draft > 7) ? 7 : draft;
}

const BY_NAME = new Set([
  "properties",
  "patternProperties",
  "definitions",
  "$defs",
  "dependencies",
  "dependentSchemas",
]);
const DATA = new Set(["enum", "const", "required", "dependentRequired"]);

/** Words that ajv would act on and Helm does not, and notes that only cost time. */
const IGNORED = ["nullable", "$async", "$schema", "description", "title", "default", "examples", "$comment"];
const IGNORED_BY_DRAFT: Record<Draft, readonly string[]> = {
  4: ["$id", "const", "contains", "propertyNames", "if", "then", "else"],
  6: ["id", "if", "then", "else"],
  7: ["id"],
  2019: ["id", "format"],
  2020: ["id", "format"],
};

/** The schema as ajv must see it to judge as Helm does. */
export function forAjv(schema: Json, draft: Draft): Json {
  const ignored = new Set([...IGNORED, ...IGNORED_BY_DRAFT[draft]]);
  const convert = (json: Json): Json => {
    if (Array.isArray(json)) return json.map(convert);
    if (!isJsonObject(json)) return json;
    // Up to draft 7, nothing beside a `$ref` counts.
    const hasRef = draft <= 7 && typeof json.$ref === "string";
    const kept = Object.entries(json).filter(([word]) => !ignored.has(word) && !(hasRef && word === "type"));
    return Object.fromEntries(kept.map(([word, value]) => [word, convertBelow(word, value)]));
  };
  const convertBelow = (word: string, value: Json): Json => {
    if (DATA.has(word)) return value;
    return BY_NAME.has(word) && isJsonObject(value) ? mapValues(value, convert) : convert(value);
  };
  return convert(schema);
}

function mapValues(object: JsonObject, change: (value: Json) => Json): JsonObject {
  return Object.fromEntries(Object.entries(object).map(([key, value]) => [key, change(value)]));
}
