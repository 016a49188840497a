import { once } from "../../../memo.ts";
import { isJsonObject } from "../../../value/path.ts";
import { hasMarker } from "../../../value/unknown.ts";
import type { Json, JsonObject, Path } from "../../../value/value.ts";
import type { Schema } from "../../schema/schema.ts";
import { fitsShape, isWhollyUnknown } from "../shape.ts";
import { callStandard } from "./library.ts";
import { attempt, type RuleBudget, Stop } from "./outcome.ts";
import { Dict, List, type Operand, type Slot } from "./value.ts";

const RESOURCE_FIELDS = new Map<string, Schema>([
  ["apiVersion", {}],
  ["kind", {}],
  ["metadata", { properties: new Map(["name", "generateName"].map((name) => [name, {}])) }],
]);

const ESCAPES: Record<string, string> = { underscores: "__", dot: ".", dash: "-", slash: "/" };

/** A part of an object as a rule sees it, with the types that its schema gives. */
export function typedSlot(json: Json, schema: Schema, path: Path, budget: RuleBudget): Slot {
  const typed = once(() => attempt(() => typedValue(json, schema, path, budget)));
  const read = (): Operand => {
    const value = typed();
    if (value instanceof Stop) throw value;
    return value;
  };
  if (typeof json === "string") budget.spendOnText(json.length);
  return { read, path, isUnknown: isWhollyUnknown(json) };
}

/** A rule writes the field `max-age` as `max__dash__age`, and `namespace` as `__namespace__`. */
export function unescaped(name: string): string {
  return name.replace(/__([^_]+)__/g, (_, word: string) => (Object.hasOwn(ESCAPES, word) && ESCAPES[word]) || word);
}

function typedValue(json: Json, schema: Schema, path: Path, budget: RuleBudget): Operand {
  if (json === null) return null;
  // A value that the schema refuses is a failure of its own. In an old object, it is from before the CRD changed.
  if (!fitsShape(json, schema)) throw Stop.UNKNOWN;
  if (typeof json === "string") return typedText(json, schema);
  if (typeof json === "boolean") return json;
  if (typeof json === "number") {
    if (schema.type === "number" || !Number.isInteger(json)) return json;
    if (!Number.isSafeInteger(json)) throw Stop.gap("it reads an integer of more than 53 bits");
    return BigInt(json);
  }
  if (isJsonObject(json)) return typedEntries(json, schema, path, budget);
  budget.spend(json.length);
  const slots = json.map((item, index) => typedSlot(item, schema.items ?? {}, [...path, index], budget));
  return new List(slots, schema.uniqueBy);
}

function typedEntries(json: JsonObject, schema: Schema, path: Path, budget: RuleBudget): Dict {
  const isResource = schema.embedsResource || path.length === 0;
  const fieldOf = (name: string) => (isResource && RESOURCE_FIELDS.get(name)) || schema.properties?.get(name);
  const entries = Object.entries(json);
  budget.spend(entries.length);
  const slots = entries
    .filter(([key, value]) => !hasMarker(key) && (value !== null || schema.values))
    .map(
      ([key, value]) => [key, typedSlot(value, fieldOf(key) ?? schema.values ?? {}, [...path, key], budget)] as const,
    );
  return new Dict(new Map(slots), {
    path,
    hasUnknownKey: entries.some(([key]) => hasMarker(key)),
    declares: schema.values ? undefined : (name) => fieldOf(name) !== undefined,
  });
}

function typedText(text: string, { format }: Schema): Operand {
  if (hasMarker(text)) throw Stop.UNKNOWN;
  const typed = attempt((): Operand => {
    if (format === "duration") return callStandard("duration", [text]);
    if (format === "date") return callStandard("timestamp", [`${text}T00:00:00Z`]);
    if (format === "date-time") return callStandard("timestamp", [text]);
    if (format !== "byte") return text;
    // The server checks one alphabet of base64, and decodes the other.
    if (/[+/]/.test(text)) throw Stop.UNKNOWN;
    return new Uint8Array(Buffer.from(text, "base64"));
  });
  // The server reads more spellings than CEL does, such as `2 days`.
  if (typed instanceof Stop) throw Stop.gap(`it reads a ${format} in an unusual spelling`);
  return typed;
}
