import { STRING } from "../../value/type.ts";
import { numberText } from "../types/number.ts";
import { sortedEntries } from "../types/order.ts";
import { type Builtins, define, keepingMarks } from "./builtin.ts";
import { anything } from "./parameters.ts";
import { encodeYaml, type YamlFlavour } from "./yaml-encode.ts";

const TERRAFORM: YamlFlavour = {
  mayBePlain: () => false,
  entries: sortedEntries,
  number: (value) => numberText(value).replace("Inf", ".Inf"),
};

export const YAML_FUNCTIONS: Builtins = keepingMarks({
  yamlencode: define([anything], STRING, (call, value) => encodeYaml(call, value, TERRAFORM)),
});
