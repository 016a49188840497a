import { placeOf, stopsOf } from "../../edits/journey.ts";
import { isJsonFile } from "../../hcl/file-names.ts";
import { constantText } from "../../hcl/walk.ts";
import { nearNames } from "../../report/near-names.ts";
import { say } from "../../report/phrase.ts";
import { EvaluationError } from "../../terraform/error.ts";
import type { EvaluatedBody } from "../../terraform/model.ts";
import { nestedType } from "../../terraform/modules/module.ts";
import type { ArgumentSchema, BodySchema } from "../../terraform/provider-table.ts";
import { convert } from "../../terraform/types/convert.ts";
import { scalarText } from "../../value/text.ts";
import { isKnown } from "../../value/unknown.ts";
import type { Value } from "../../value/value.ts";
import type { Span } from "../../workspace/span.ts";
import type { ArgumentProblem, Failure } from "../model.ts";
import type { Target } from "../target.ts";

/** What the provider needs of an argument's text, if it does not have that. It completes "It needs ...". */
export type Validator = (text: string) => string | false;

/** What a provider checks in its resource's block. Names of nested arguments are joined by dots. */
export interface ProviderChecks {
  /** One for each release that it may be. A failure must hold under each. */
  readonly schemas: readonly BodySchema[];
  readonly validators: Readonly<Record<string, Validator>>;
  /** Names whose form or value a later stage judges. */
  readonly judgedLater: RegExp;
  /** Whether a name that the schema lacks is lacking in every release that it may be. */
  readonly isNeverSupported: (name: string) => boolean;
}

export const COMPUTED = "to be left out, as the provider computes it";

export const GO_DURATION: Validator = (text) =>
  !/^[-+]?(0|((\d+\.?\d*|\.\d+)(ns|[uµμm]s|[smh]))+)$/.test(text) && "a duration with a unit up to hours, such as 10m";

export const FIELD_MANAGER: Validator = (text) => (text === "" || Buffer.byteLength(text) > 128) && "1 to 128 bytes";

export function oneOf(...members: string[]): Validator {
  return (text) => !members.includes(text) && `one of ${members.join(", ")}`;
}

export function argumentFailure(
  problem: ArgumentProblem,
  span: Span,
  more?: Partial<Pick<Failure, "doubt" | "refusal" | "isSilent" | "hidesMore">>,
): Failure {
  const key = `${problem.code} ${"name" in problem ? problem.name : ""}`;
  return { kind: "argument", stage: "plan", key, problem, span, ...more };
}

/** Where a value that was only handed on to an argument is written. */
export function writtenAt(value: Value, { files }: Target): Span {
  return stopsOf(files, value).at(-1)?.expression.span ?? placeOf(value);
}

/** Where the `""` stands in an argument such as `description = try(var.app.description, "")`. */
export function emptyFallbackOf(name: string, { arguments: given }: EvaluatedBody): Span | undefined {
  const value = given.get(name)?.attribute.value;
  const last = value?.kind === "call" && /^(try|lookup)$/.test(value.name) ? value.arguments.at(-1) : undefined;
  return constantText(last) === "" ? last?.span : undefined;
}

export function refusedArgument(name: string, value: Value, needs: string, target: Target): Failure {
  return argumentFailure({ code: "refused", name, needs, value }, writtenAt(value, target));
}

/** The start of the `plan` stage: the block against the provider's schema and validators. */
export function argumentFailures(target: Target, checks: ProviderChecks): Failure[] {
  const [first = [], ...others] = checks.schemas.map((schema) =>
    new BlockCheck(target, checks).body(target.resource, schema, "", target.resource.enabled !== "off"),
  );
  return first.filter(({ key }) => others.every((failures) => failures.some((other) => other.key === key)));
}

class BlockCheck {
  constructor(
    readonly target: Target,
    readonly checks: ProviderChecks,
  ) {}

  /** `hasValues` is false for what may have no instance, since its arguments are then not what it would get. */
  body(
    { block, arguments: given, blocks }: EvaluatedBody,
    schema: BodySchema,
    prefix: string,
    hasValues: boolean,
  ): Failure[] {
    // JSON does not tell a block from an argument.
    const isJson = isJsonFile(block.span.file);
    const inArguments = [...given].flatMap(([name, { attribute, value }]) => {
      const own = schema.arguments.get(name);
      if (own) return hasValues ? this.#value(prefix + name, value, own) : [];
      if (!schema.blocks.has(name)) return [this.#unsupported(name, attribute.nameSpan, schema)];
      return isJson ? [] : this.#refused(prefix + name, attribute.nameSpan, "to be written as a block");
    });
    const inBlocks = blocks.flatMap((nested) => {
      const { type, dynamic } = nested;
      const [own, { header }] = [schema.blocks.get(type), dynamic?.block ?? nested.block];
      if (!own && schema.arguments.has(type))
        return this.#refused(prefix + type, header, "to be written as an argument");
      if (!own) return [this.#unsupported(type, header, schema)];
      const written = block.body.blocks.filter((each) => each.type === type);
      return [
        ...(written.indexOf(nested.block) >= own.max ? this.#refused(prefix + type, header, "no second block") : []),
        ...this.body(nested, own, `${prefix}${type}.`, hasValues && (!dynamic || isKnown(dynamic.element))),
      ];
    });
    const present = new Set([...given.keys(), ...block.body.blocks.map(nestedType)]);
    const missing = [...schema.arguments].filter(([name, { use }]) => use === "required" && !present.has(name));
    // A misspelt name also makes the right one go missing.
    const isMisspelt = inArguments.some((each) => each.kind === "argument" && each.problem.code === "unsupported");
    const lacking = isMisspelt
      ? []
      : missing.flatMap(([name]) => this.#refused(prefix + name, block.header, "a value"));
    return [...inArguments, ...inBlocks, ...lacking];
  }

  #value(name: string, value: Value, schema: ArgumentSchema): Failure[] {
    if (value.kind === "unknown" || this.checks.judgedLater.test(`${name}=`)) return [];
    const needs = needsOf(value, schema, this.checks.validators[name]);
    if (needs) return [refusedArgument(name, value, needs, this.target)];
    const { nested } = schema;
    if (!nested || value.kind === "null") return [];
    return ("items" in value ? value.items : [value]).flatMap((item) => {
      if (item.kind === "unknown") return [];
      if (!("entries" in item)) return [refusedArgument(name, item, "an object for each item", this.target)];
      return [...nested.arguments].flatMap(([key, own]) => {
        const inner = item.entries.get(key)?.value;
        if (inner) return this.#value(`${name}.${key}`, inner, own);
        const isLacking = own.use === "required" && isKnown(item);
        return isLacking ? this.#refused(`${name}.${key}`, writtenAt(item, this.target), "a value") : [];
      });
    });
  }

  #refused(name: string, span: Span, needs: string): Failure[] {
    return this.checks.judgedLater.test(name) ? [] : [argumentFailure({ code: "refused", name, needs }, span)];
  }

  #unsupported(name: string, span: Span, schema: BodySchema): Failure {
    const settable = [...schema.arguments].flatMap(([own, { use }]) => (use === "computed" ? [] : own));
    const [nearName] = nearNames(name, [...settable, ...schema.blocks.keys()]);
    const isProven = nearName !== undefined || this.checks.isNeverSupported(name);
    const doubt = isProven ? undefined : say`a release of the provider that helmproof does not know may have it`;
    return argumentFailure({ code: "unsupported", name, nearName }, span, { doubt });
  }
}

const SCALARS = { string: "a string", number: "a whole number", bool: "true or false" } as const;

function needsOf(value: Value, { use, type }: ArgumentSchema, validator: Validator | undefined): string | false {
  if (value.kind === "null") return use === "required" && "a value";
  if (use === "computed") return COMPUTED;
  if (type.kind === "any") return false;
  if (type.kind === "map" || type.kind === "object") return !("entries" in value) && "an object";
  if (type.kind !== "string" && type.kind !== "number" && type.kind !== "bool") return !("items" in value) && "a list";
  try {
    const converted = convert(value, type, { span: value.origin.span, by: "argument" });
    if (converted.kind === "number" && !converted.value.isInteger()) return SCALARS.number;
    return isKnown(converted) && (validator?.(scalarText(converted) ?? "") ?? false);
  } catch (error) {
    if (error instanceof EvaluationError) return SCALARS[type.kind];
    throw error;
  }
}
