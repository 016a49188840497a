import { withSensitivity } from "../../value/build.ts";
import { ANY, BOOL, NUMBER, STRING, type Type } from "../../value/type.ts";
import { isKnown } from "../../value/unknown.ts";
import { type Builtin, type Builtins, define } from "./builtin.ts";
import { anything } from "./parameters.ts";

function conversionTo(type: Type): Builtin {
  return { ...define([anything], type, (call, value) => call.handOn(call.convert(value, type))), marks: "kept" };
}

function marking(sensitive: boolean): Builtin {
  return { ...define([anything], ANY, (call, value) => call.handOn(withSensitivity(value, sensitive))), marks: "own" };
}

export const CONVERSION_FUNCTIONS: Builtins = {
  tobool: conversionTo(BOOL),
  tonumber: conversionTo(NUMBER),
  tostring: conversionTo(STRING),
  tolist: conversionTo({ kind: "list", element: ANY }),
  tomap: conversionTo({ kind: "map", element: ANY }),
  toset: conversionTo({ kind: "set", element: ANY }),
  sensitive: marking(true),
  nonsensitive: marking(false),
  issensitive: {
    ...define([anything], BOOL, (_, value) => value.sensitive || (isKnown(value) ? false : undefined)),
    marks: "own",
  },
};
