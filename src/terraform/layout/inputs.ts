import type { Block } from "../../hcl/syntax.ts";
import { attributeOf } from "../../hcl/walk.ts";
import { string, written } from "../../value/build.ts";
import { fromJson, toJson } from "../../value/tree.ts";
import { STRING } from "../../value/type.ts";
import { hasMarker, unknown } from "../../value/unknown.ts";
import type { Value } from "../../value/value.ts";
import { EvaluationError } from "../error.ts";
import { evaluatePart } from "../expressions/evaluate.ts";
import { markedLike, NO_NAMES } from "../expressions/scope.ts";
import type { Files } from "../files.ts";
import type { Inputs } from "../modules/variables.ts";
import type { PlanAnswers } from "../plan/answers.ts";
import { evaluateConstant } from "../standalone.ts";
import { convert } from "../types/convert.ts";

/** Where a root module's variables come from, strongest first. */
export interface InputSources {
  readonly plan?: PlanAnswers;
  readonly variables?: Readonly<Record<string, string>>;
  /** Weakest first. */
  readonly varFiles: readonly string[];
  /** `TF_VAR_` variables. Terragrunt leaves those that are set as they are. */
  readonly exported?: Readonly<Record<string, string>>;
  /** Terragrunt's `inputs`. */
  readonly environment?: Value;
}

export function rootInputs(files: Files, sources: InputSources): Inputs {
  const { plan, variables = {}, varFiles, exported = {}, environment } = sources;
  const bodies = varFiles.map((path) => files.parse(path));
  // Terragrunt's var files may be optional.
  const missing = environment ? [] : varFiles.filter((path) => !files.find(path));
  for (const file of missing) files.notice("config", { file, start: 0, end: 0 }, "This var file does not exist.");
  const unreadable = missing.length > 0 || varFiles.some((path, index) => !bodies[index] && files.find(path));
  // A file that cannot be read may override all weaker ones. An encrypted one is taken to hold only its secrets.
  const hidden = varFiles.findLastIndex((path, index) => !bodies[index] && isCut(files, path));
  const attributes = bodies.slice(hidden + 1).flatMap((body) => body?.attributes ?? []);
  const assigned = new Map(attributes.map(({ name, value }) => [name, value]));
  return (variable, scope) => {
    const [name = ""] = variable.labels;
    const planned = plan?.variable(variable);
    if (planned) return planned;
    if (Object.hasOwn(variables, name)) return fromText(variables[name] ?? "", variable, "--var");
    const expression = assigned.get(name);
    if (expression) return evaluatePart(expression, { ...scope, names: NO_NAMES });
    // The file may well set it, so its default would be a guess.
    if (unreadable) return unknown(`var.${name}`, written(variable.header));
    if (Object.hasOwn(exported, name)) return fromText(exported[name] ?? "", variable, `TF_VAR_${name}`);
    return environment && fromEnvironment(environment, variable);
  };
}

function isCut(files: Files, path: string): boolean {
  const file = files.find(path);
  return files.notices.some(({ span, cutsCode }) => cutsCode && span.file === file);
}

/** A string, unless the variable's type asks for more. It is in no file, so it leads back to the variable. */
function fromText(text: string, variable: Block, source: string): Value {
  const origin = written(variable.header);
  const type = attributeOf(variable.body, "type");
  if (!type || (type.kind === "variable" && /^(string|number|bool)$/.test(type.name))) return string(text, origin);
  try {
    return fromJson(toJson(evaluateConstant(text)), origin);
  } catch (error) {
    if (!(error instanceof EvaluationError)) throw error;
    // Its own message may quote the text, which may be a secret.
    const message = `The variable's type needs a value in HCL, with no reference or function, and ${source} gives none.`;
    throw new EvaluationError(message, variable.header);
  }
}

/** Terragrunt hands its inputs over as `TF_VAR_` text, which a variable with no type takes as a string. */
function fromEnvironment(inputs: Value, variable: Block): Value | undefined {
  const [name = ""] = variable.labels;
  const doubt = markedLike(unknown(`var.${name}`, written(variable.header)), inputs);
  if (!("entries" in inputs)) return doubt;
  const value = inputs.entries.get(name)?.value;
  if (!value) return [...inputs.entries.keys()].some(hasMarker) ? doubt : undefined;
  if (value.kind === "null") return undefined;
  if (attributeOf(variable.body, "type")) return value;
  return "items" in value || "entries" in value
    ? doubt
    : convert(value, STRING, { span: variable.header, by: "variable" });
}

/** The plan, the flag or the `TF_VAR_` variable that gives a root's variable its value, if no file does. */
export function outsideSourceOf(name: string, files: Files, sources: InputSources): string | undefined {
  const { plan, variables = {}, varFiles, exported = {} } = sources;
  if (plan?.fitting.variables.has(name)) return `var.${name} in the plan`;
  if (Object.hasOwn(variables, name)) return `--var ${name}`;
  const isInFile = () => varFiles.some((path) => files.parse(path)?.attributes.some((each) => each.name === name));
  return Object.hasOwn(exported, name) && !isInFile() ? `TF_VAR_${name}` : undefined;
}
