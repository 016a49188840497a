import type { ErrorObject } from "ajv";

const TYPE_NAMES: Readonly<Record<string, string>> = {
  string: "a string",
  number: "a number",
  integer: "a whole number",
  boolean: "a boolean",
  object: "a map",
  array: "a list",
};

const COMPARISONS: Readonly<Record<string, string>> = {
  ">=": "of at least",
  "<=": "of at most",
  ">": "above",
  "<": "below",
};

const SIZED: Readonly<Record<string, readonly [string, string]>> = {
  Length: ["a string", "character"],
  Items: ["a list", "item"],
  Properties: ["a map", "key"],
};

const MEMBERS_SHOWN = 8;

const alternatives = (words: readonly string[]) => new Intl.ListFormat("en", { type: "disjunction" }).format(words);

/** What would fit, to follow "the schema needs". It quotes the schema, and never the value. */
export function needsOf(
  { keyword, params }: ErrorObject,
  types: readonly string[],
  allowed: readonly unknown[],
): string {
  const [, bound, measure = ""] = /^(min|max)(\w+)$/.exec(keyword) ?? [];
  const [what, unit] = SIZED[measure] ?? [];
  if (what)
    return `${what} of at ${bound === "min" ? "least" : "most"} ${params.limit} ${unit}${params.limit === 1 ? "" : "s"}`;
  if (params.comparison) return `a number ${COMPARISONS[params.comparison]} ${params.limit}`;
  if (params.missingProperty !== undefined) return "a value";
  switch (keyword) {
    case "type":
      return alternatives(types.map((type) => TYPE_NAMES[type] ?? type));
    case "enum":
    case "const": {
      const shown = allowed.slice(0, MEMBERS_SHOWN).map((member) => JSON.stringify(member));
      return alternatives(allowed.length > MEMBERS_SHOWN ? [...shown, "another that it lists"] : shown);
    }
    case "additionalProperties":
    case "unevaluatedProperties":
    case "propertyNames":
      return "a key that it allows";
    case "pattern":
      return `a string that matches ${params.pattern}`;
    case "format":
      return `a string in the format ${params.format}`;
    case "multipleOf":
      return `a multiple of ${params.multipleOf}`;
    case "uniqueItems":
      return "a list without repeats";
    case "false schema":
      return "no value";
    default:
      return "one of the forms that it allows";
  }
}
