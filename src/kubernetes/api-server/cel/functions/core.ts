import { concatenate, contains, equals } from "../equality.ts";
import { callStandard } from "../library.ts";
import { Stop } from "../outcome.ts";
import { asKey, Dict, isScalar, List, type Operand, Optional } from "../value.ts";
import { ANY, BOOL, type Functions, INT, instanceOf, LIST, TEXT, taking } from "./overload.ts";

const DICT = instanceOf(Dict);
const OPTIONAL = instanceOf(Optional);
const ZEROS: readonly Operand[] = [null, false, 0n, 0, ""];

export const CORE_FUNCTIONS: Functions = {
  "!_": taking([BOOL], ([value]) => !value),
  "_==_": taking([ANY, ANY], ([left, right], budget) => equals(left, right, budget)),
  "_!=_": taking([ANY, ANY], ([left, right], budget) => !equals(left, right, budget)),
  "_+_": taking([LIST, LIST], ([left, right], budget) => concatenate(left, right, budget)),
  "@in": [
    taking([ANY, LIST], ([value, list], budget) => contains(list, value, budget)),
    taking([ANY, DICT], ([key, dict]) => dict.find(asKey(key)) !== undefined),
  ],
  size: [taking([LIST], ([{ size }]) => BigInt(size)), taking([DICT], ([{ size }]) => BigInt(size))],
  dyn: taking([ANY], ([value]) => value),
  type: [taking([LIST], () => callStandard("type", [[]])), taking([DICT], () => callStandard("type", [new Map()]))],
  // JavaScript reads more texts as numbers than Go does, such as an empty one.
  int: taking([TEXT], ([text]) => callStandard("int", [numeral(text, /^[+-]?\d+$/)])),
  uint: taking([TEXT], ([text]) => callStandard("uint", [numeral(text, /^\d+$/)])),
  double: taking([TEXT], ([text]) => {
    if (/^[+-]?(0x|inf|nan)|_|e\+?\d{3}/i.test(text)) throw Stop.gap("it reads a number in an unusual spelling");
    return Number(numeral(text, /^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i));
  }),
  duration: ([text]) => {
    if (typeof text !== "string") return undefined;
    if (/^[+-]?$/.test(text)) throw Stop.error("a duration cannot be read");
    return callStandard("duration", [text.replaceAll("μ", "u")]);
  },
  // The library takes the number as milliseconds.
  timestamp: taking([INT], ([seconds]) => callStandard("timestamp", [seconds * 1000n])),
  // The library gives only the part below a second.
  getMilliseconds: ([value, zone]) => {
    if (value === undefined || zone !== undefined || !isScalar(value)) return undefined;
    const text = String(callStandard("string", [value]));
    const [, seconds, fraction = ""] = /^(-?\d+)(?:\.(\d+))?s$/.exec(text) ?? [];
    return seconds === undefined ? undefined : BigInt(seconds + fraction.padEnd(3, "0").slice(0, 3));
  },

  "optional.of": taking([ANY], ([value]) => new Optional(value)),
  "optional.none": taking([], () => new Optional()),
  "optional.ofNonZeroValue": ([value = null]) => {
    if (value instanceof List || value instanceof Dict) return new Optional(value.size > 0 ? value : undefined);
    if (typeof value === "object" && value !== null) return undefined;
    return new Optional(ZEROS.includes(value) ? undefined : value);
  },
  hasValue: taking([OPTIONAL], ([{ value }]) => value !== undefined),
  value: taking([OPTIONAL], ([{ value }]) => {
    if (value === undefined) throw Stop.error("an optional has no value");
    return value;
  }),
};

function numeral(text: string, pattern: RegExp): string {
  if (text.length > 400) throw Stop.gap("it reads a very long number");
  if (!pattern.test(text)) throw Stop.error("a number cannot be read");
  return text;
}
