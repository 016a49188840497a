import { ANY, STRING } from "../../value/type.ts";
import { type Builtins, define, keepingMarks } from "./builtin.ts";
import { decodeJson } from "./json-decode.ts";
import { encodeJson } from "./json-encode.ts";
import { anything, tracedText } from "./parameters.ts";

export const JSON_FUNCTIONS: Builtins = keepingMarks({
  jsondecode: define([tracedText], ANY, decodeJson),
  jsonencode: define([anything], STRING, encodeJson),
});
