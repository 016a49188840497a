import { Decimal } from "decimal.js";
import { counted } from "../../report/phrase.ts";
import { bool, number, withSensitivity } from "../../value/build.ts";
import { holdsSensitive } from "../../value/tree.ts";
import { ANY, type Type } from "../../value/type.ts";
import { unknown } from "../../value/unknown.ts";
import type { Value } from "../../value/value.ts";
import { DOUBTS } from "../doubts.ts";
import { EvaluationError } from "../error.ts";
import { type Builtin, Call, type CallSite, type Result } from "./builtin.ts";
import { BUILTINS } from "./catalogue.ts";

export type { CallSite };

/** A function that is not in the catalogue, such as another provider's, gives an unknown. */
export function callFunction(name: string, args: readonly Value[], site: CallSite): Value {
  const plainName = name.replace(/^core::/, "");
  const builtin = BUILTINS.get(plainName);
  const call = new Call(plainName, args, site);
  const result = builtin && run(builtin, call);
  if (result === undefined) {
    return { ...unknown(site.identity, call.origin, builtin?.returns ?? ANY), sensitive: args.some(holdsSensitive) };
  }
  return withMarks(toValue(result, call), args, builtin?.marks);
}

function run(builtin: Builtin, call: Call): Result {
  const { parameters, rest } = builtin;
  const args = call.origin.arguments;
  const wrongCount = (): Error =>
    call.refusal(`takes ${rest ? "at least " : ""}${counted(parameters.length, "argument")}`);
  if (args.length < parameters.length) throw wrongCount();
  const read = args.map((value, index) => {
    const parameter = parameters[index] ?? rest;
    if (!parameter) throw wrongCount();
    if (value.kind === "null" && !parameter.nullable) {
      // Newer versions of go-cty let `contains` search for a null.
      const doubt = call.origin.name === "contains" && index === 1 ? DOUBTS.version : undefined;
      throw call.refusal(`cannot take null as argument ${index + 1}`, { doubt });
    }
    return parameter.read(converted(value, parameter.type, index, call), call);
  });
  if (read.includes(undefined)) return undefined;
  return builtin.run(call, ...read.slice(0, parameters.length), read.slice(parameters.length));
}

function converted(value: Value, type: Type, index: number, call: Call): Value {
  try {
    return call.convert(value, type);
  } catch (error) {
    if (!(error instanceof EvaluationError)) throw error;
    throw call.refusal(`cannot take argument ${index + 1}. ${error.message.slice(0, -1)}`, error.details);
  }
}

function toValue(result: NonNullable<Result>, call: Call): Value {
  if (typeof result === "boolean") return bool(result, call.origin);
  if (typeof result === "number" || Decimal.isDecimal(result)) return number(result, call.origin);
  if (typeof result !== "string") return result;
  call.site.charge(result.length);
  return call.string(result);
}

function withMarks(result: Value, args: readonly Value[], marks: Builtin["marks"]): Value {
  if (marks === "own") return result;
  if (marks === undefined) return args.some(holdsSensitive) ? withSensitivity(result, true) : result;
  return result.sensitive || !args.some((value) => value.sensitive) ? result : withSensitivity(result, true);
}
