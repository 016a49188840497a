// ajv takes far longer to compile a schema than to use it, and nearly all values fit. So they are first held against the
// schema itself. This can only say yes: whatever is refused, unusual or malformed is left to ajv.
import { goPattern } from "../../go-pattern.ts";
import { isJsonObject } from "../../value/path.ts";
import type { Json, JsonObject } from "../../value/value.ts";
import type { Draft } from "./dialect.ts";
import { referredBy } from "./pointer.ts";

/** A schema of which `isPlain` holds. */
type Schema =
  | boolean
  | ({
      readonly $ref?: string;
      readonly type?: string | readonly string[];
      readonly enum?: readonly Json[];
      readonly const?: Json;
      readonly required?: readonly string[];
      readonly pattern?: string;
      readonly format?: string;
      readonly uniqueItems?: boolean;
    } & { readonly [Word in (typeof BOUNDS)[number]]?: number } & {
      readonly [Word in (typeof SINGLE)[number]]?: Schema;
    } & { readonly [Word in (typeof LISTS)[number]]?: readonly Schema[] } & {
      readonly [Word in (typeof MAPS)[number]]?: Readonly<Record<string, Schema>>;
    });
type Keywords = Exclude<Schema, boolean>;

const BOUNDS = [
  "minimum",
  "maximum",
  "minLength",
  "maxLength",
  "minItems",
  "maxItems",
  "minProperties",
  "maxProperties",
] as const;
const SINGLE = ["items", "additionalProperties", "not", "if", "then", "else"] as const;
const LISTS = ["allOf", "anyOf", "oneOf"] as const;
const MAPS = ["properties", "patternProperties", "definitions", "$defs"] as const;
const TYPES: readonly Json[] = ["null", "boolean", "integer", "number", "string", "array", "object"];

/** The other words that ajv acts on. */
const LEFT_TO_AJV =
  /^(\$.*|id|exclusive.*|multipleOf|(additional|prefix)Items|(min|max)?[cC]ontains|dependen.*|propertyNames|unevaluated.*)$/;
const MOST_STEPS = 1_000_000;
const UNDECIDED = Symbol("undecided");

/** Takes the schema as ajv would get it. The result is true only for values that ajv would take. */
export function quickCheck(root: Json, draft: Draft): (values: JsonObject) => boolean {
  const isUsable = unlessUndecided(() => isPlainRoot(root));
  return (values) => isUsable && unlessUndecided(() => new Check(root, draft).fits(values, root as Schema));
}

/** A RangeError is a cycle of references. */
function unlessUndecided(decide: () => boolean): boolean {
  try {
    return decide();
  } catch (error) {
    if (error === UNDECIDED || error instanceof RangeError) return false;
    throw error;
  }
}

function isPlainRoot(root: Json): boolean {
  const [seen, targets, ids] = [new Set<Json | undefined>(), new Set<Json | undefined>(), new Set<Json>()];
  const isScalar = (json: Json): boolean => json === null || typeof json !== "object";
  const isListOf = (json: Json, isItem: (item: Json) => boolean): boolean =>
    Array.isArray(json) && json.length > 0 && json.every(isItem);
  const isPattern = (json: Json): boolean => typeof json === "string" && goPattern(json) !== undefined;
  const checks = new Map<string, (json: Json, holder: JsonObject) => boolean>([
    ...BOUNDS.map((word) => [word, (json: Json) => typeof json === "number"] as const),
    ...SINGLE.map((word) => [word, isPlain] as const),
    ...LISTS.map((word) => [word, (json: Json) => isListOf(json, isPlain)] as const),
    ...MAPS.map((word) => [word, (json: Json) => isJsonObject(json) && Object.values(json).every(isPlain)] as const),
    ["type", (json) => isListOf([json].flat(), (type) => TYPES.includes(type))],
    ["enum", (json) => isListOf(json, isScalar)],
    ["const", isScalar],
    ["required", (json) => Array.isArray(json) && json.every((key) => typeof key === "string")],
    ["pattern", isPattern],
    ["format", (json) => typeof json === "string"],
    ["uniqueItems", (json) => typeof json === "boolean"],
    ["$ref", (json) => /^#[\w$./-]*$/.test(String(json)) && Boolean(targets.add(referredBy(json, root)))],
    [
      "$id",
      (json, holder) =>
        typeof json === "string" &&
        (holder === root ? /^(https?:\/\/\w)?[\w./-]+#?$/ : /^#\/[\w./-]+$/).test(json) &&
        (holder === root || ids.size < ids.add(json).size),
    ],
  ]);
  function isPlain(json: Json): boolean {
    seen.add(json);
    if (!isJsonObject(json)) return typeof json === "boolean";
    const hasOnlyPlain = Object.entries(json).every(
      ([word, value]) =>
        checks.get(word)?.(value, json) ??
        // ajv looks for names also below a word that it does not know.
        (!LEFT_TO_AJV.test(word) && !/"(id"|\$)/.test(JSON.stringify(value))),
    );
    return hasOnlyPlain && Object.keys(json.patternProperties ?? {}).every(isPattern);
  }
  if (!isJsonObject(root) || !isPlain(root) || (ids.size > 0 && targets.size > 0)) return false;
  return [...targets].every((target) => seen.has(target) && isJsonObject(target) && target.$ref === undefined);
}

/** Each answer is exact, as `not`, `if` and `oneOf` need. */
class Check {
  #steps = 0;

  constructor(
    readonly root: Json,
    readonly draft: Draft,
  ) {}

  fits(json: Json, schema: Schema | undefined): boolean {
    if (typeof schema !== "object") return schema ?? true;
    if (++this.#steps > MOST_STEPS) throw UNDECIDED;
    if (schema.$ref !== undefined) {
      const fitsReferred = this.fits(json, referredBy(schema.$ref, this.root) as Schema);
      if (!fitsReferred || this.draft <= 7) return fitsReferred;
    }
    const { type, allOf, anyOf, oneOf, not } = schema;
    const fits = (part: Schema): boolean => this.fits(json, part);
    return (
      (type === undefined ||
        (typeof type === "string" ? hasType(json, type) : type.some((one) => hasType(json, one)))) &&
      (schema.enum?.includes(json) ?? true) &&
      (schema.const === undefined || schema.const === json) &&
      this.#fitsItsType(json, schema) &&
      (allOf?.every(fits) ?? true) &&
      (anyOf?.some(fits) ?? true) &&
      (oneOf === undefined || oneOf.filter(fits).length === 1) &&
      (not === undefined || !fits(not)) &&
      (schema.if === undefined || this.fits(json, fits(schema.if) ? schema.then : schema.else))
    );
  }

  #fitsItsType(json: Json, schema: Keywords): boolean {
    if (typeof json === "string") return this.#fitsText(json, schema);
    if (isJsonObject(json)) return this.#fitsMap(json, schema);
    if (typeof json === "number") {
      if (!Number.isFinite(json)) throw UNDECIDED;
      return isWithin(json, schema.minimum, schema.maximum);
    }
    if (!Array.isArray(json)) return true;
    if (schema.uniqueItems && json.length > 1 && !areDistinctScalars(json)) throw UNDECIDED;
    return (
      isWithin(json.length, schema.minItems, schema.maxItems) && json.every((item) => this.fits(item, schema.items))
    );
  }

  #fitsText(text: string, { format, pattern, minLength, maxLength }: Keywords): boolean {
    if (format !== undefined) throw UNDECIDED;
    const length = (minLength ?? maxLength) === undefined ? 0 : [...text].length;
    return isWithin(length, minLength, maxLength) && (pattern === undefined || matches(text, pattern));
  }

  #fitsMap(map: JsonObject, schema: Keywords): boolean {
    const { properties = {}, patternProperties = {}, required = [] } = schema;
    const [entries, patterned] = [Object.entries(map), Object.entries(patternProperties)];
    if (Object.hasOwn(map, "__proto__")) throw UNDECIDED;
    const fitsEntry = ([key, value]: [string, Json]): boolean => {
      const matching = patterned.filter(([pattern]) => matches(key, pattern));
      const other = matching.length === 0 ? schema.additionalProperties : undefined;
      const own = Object.hasOwn(properties, key) ? properties[key] : other;
      return this.fits(value, own) && matching.every(([, part]) => this.fits(value, part));
    };
    return (
      isWithin(entries.length, schema.minProperties, schema.maxProperties) &&
      required.every((key) => Object.hasOwn(map, key)) &&
      entries.every(fitsEntry)
    );
  }
}

function hasType(json: Json, type: string): boolean {
  if (typeof json === "number" && !Number.isFinite(json)) throw UNDECIDED;
  if (type === "integer") return Number.isInteger(json);
  return type === (json === null ? "null" : Array.isArray(json) ? "array" : typeof json);
}

function matches(text: string, pattern: string): boolean {
  return goPattern(pattern)?.matcher(text).find() === true;
}

function isWithin(number: number, least = -Infinity, most = Infinity): boolean {
  return least <= number && number <= most;
}

function areDistinctScalars(items: readonly Json[]): boolean {
  return items.every((item) => typeof item !== "object") && new Set(items).size === items.length;
}
