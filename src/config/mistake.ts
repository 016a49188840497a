import type { ErrorObject } from "ajv";
import { nearestName } from "../report/near-names.ts";
import { formatPath } from "../value/path.ts";
import type { Path } from "../value/value.ts";

interface Mistake {
  readonly path: Path;
  readonly message: string;
}

const TYPE_WORDS: Readonly<Record<string, string>> = {
  array: "a list",
  boolean: "`true` or `false`",
  object: "a map",
  string: "a string",
};

/** The validator's complaint as a sentence, or undefined where it only repeats another. */
export function describeMistake(error: ErrorObject): Mistake | undefined {
  if (error.keyword === "propertyNames") return undefined;
  const path = pathOf(error.instancePath);
  if (error.propertyName !== undefined) {
    return unknownName(path, error.propertyName, "rule", error.params.allowedValues);
  }
  if (error.keyword === "additionalProperties") {
    return unknownName(path, error.params.additionalProperty, "option", Object.keys(error.parentSchema?.properties));
  }
  return { path, message: `${path.length > 0 ? `\`${formatPath(path)}\`` : "The file"} ${demandOf(error)}.` };
}

function demandOf({ keyword, params, data, parentSchema, message }: ErrorObject): string {
  switch (keyword) {
    case "type": {
      const needsQuotes = params.type === "string" && typeof data !== "object";
      return `must be ${TYPE_WORDS[params.type]}${needsQuotes ? ": put it in quotes" : ""}`;
    }
    case "enum":
      return `must be one of ${params.allowedValues.join(", ")}`;
    case "required":
      return `needs \`${params.missingProperty}\``;
    case "pattern":
      return `must look like \`${parentSchema?.examples[0]}\``;
    default:
      return (message ?? "is not valid").replace("NOT", "not");
  }
}

function unknownName(parent: Path, name: string, what: string, known: readonly string[]): Mistake {
  const near = nearestName(name, known);
  return {
    path: [...parent, name],
    message: `There is no ${what} \`${name}\`.${near ? ` Did you mean \`${near}\`?` : ""}`,
  };
}

function pathOf(pointer: string): Path {
  return pointer
    .split("/")
    .slice(1)
    .map((step) => (/^\d+$/.test(step) ? Number(step) : step.replaceAll("~1", "/").replaceAll("~0", "~")));
}
