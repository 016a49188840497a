import { graphemes } from "../../hcl/graphemes.ts";
import { sliceText, type Text } from "../../value/text.ts";
import { BOOL, NUMBER, STRING } from "../../value/type.ts";
import { hasMarker } from "../../value/unknown.ts";
import type { StringValue, Value } from "../../value/value.ts";
import { isPrimitive } from "../types/unify.ts";
import { type Builtins, type Call, defineVariadic, keepingMarks } from "./builtin.ts";
import { formatNumber, type Verb } from "./format-number.ts";
import { encodeJson } from "./json-encode.ts";
import { anything, STRINGS, tracedText } from "./parameters.ts";
import { assemble, stringOf } from "./text.ts";

const VERB = /%(?:%|([-+# 0]*)([1-9]\d*)?(?:\.(\d*))?(?:\[([1-9]\d*)\])?([A-Za-z]?))/g;

export const FORMAT_FUNCTIONS: Builtins = keepingMarks({
  format: defineVariadic([tracedText], anything, STRING, format),
  formatlist: defineVariadic([tracedText], anything, STRINGS, formatlist),
});

function format(call: Call, template: StringValue, args: Value[]): StringValue | undefined {
  const texts: (Text | undefined)[] = [];
  let [done, next, highest] = [0, 0, 0];
  for (const match of template.value.matchAll(VERB)) {
    const [whole, flags = "", width = "0", precision, position, letter] = match;
    texts.push(sliceText(template, done, letter === undefined ? match.index + 1 : match.index));
    done = match.index + whole.length;
    if (letter === undefined) continue;
    next = position ? Number(position) : next + 1;
    highest = Math.max(highest, next);
    const value = args[next - 1];
    if (!value) throw call.error("has more verbs than values");
    const verb = {
      letter,
      flags,
      width: Number(width),
      precision: precision === undefined ? undefined : Number(precision),
    };
    call.site.charge(verb.width + (verb.precision ?? 0));
    texts.push(formatValue(call, verb, value));
  }
  if (highest < args.length) {
    // An unknown part of the template may hold the missing verbs.
    if (hasMarker(template.value)) return undefined;
    throw call.error("has more values than verbs");
  }
  return texts.every((text) => text !== undefined) ? assemble(call, [...texts, sliceText(template, done)]) : undefined;
}

function formatValue(call: Call, verb: Verb, value: Value): Text | undefined {
  const { letter } = verb;
  if (!/[vtsqbdoxXeEfgG]/.test(letter)) throw call.error("has a verb that Terraform does not know");
  if (letter === "v") return padded(call, verb, asItIs(call, verb, value));
  if (value.kind === "null") throw call.error("cannot format null");
  if (letter === "t") return stringOf(call, call.convert(value, BOOL));
  if (letter === "s" || letter === "q") {
    const text = shortened(call, stringOf(call, value), verb.precision);
    return text && padded(call, verb, letter === "q" ? encodeJson(call, text) : text);
  }
  const number = call.convert(value, NUMBER);
  if (number.kind !== "number") return stringOf(call, number);
  if (/[bdoxX]/.test(letter) && !number.value.isInteger()) throw call.error(`needs a whole number for %${letter}`);
  return call.computed(formatNumber(number.value, verb), number.sensitive);
}

function asItIs(call: Call, verb: Verb, value: Value): Text {
  if (verb.flags.includes("#")) return encodeJson(call, value);
  if (value.kind === "string") return value;
  if (value.kind === "unknown") return stringOf(call, { ...value, type: STRING });
  if (value.kind !== "number") return encodeJson(call, value);
  return call.computed(formatNumber(value.value, { letter: "g", flags: "", width: 0 }), value.sensitive);
}

function shortened(call: Call, text: StringValue, length: number | undefined): StringValue | undefined {
  if (!length) return text;
  if (hasMarker(text.value)) return undefined;
  return assemble(call, [sliceText(text, 0, graphemes(text.value).slice(0, length).join("").length)]);
}

function padded(call: Call, { flags, width }: Verb, text: Text): Text | undefined {
  if (width === 0) return text;
  if (hasMarker(text.value)) return undefined;
  const padding = call.computed(
    (flags.includes("0") ? "0" : " ").repeat(Math.max(width - graphemes(text.value).length, 0)),
  );
  return assemble(call, flags.includes("-") ? [text, padding] : [padding, text]);
}

function formatlist(call: Call, template: StringValue, args: Value[]): Value | undefined {
  if (args.some((value) => value.kind === "unknown" && !isPrimitive(value.type))) return undefined;
  const lengths = new Set(args.flatMap((value) => ("items" in value ? value.items.length : [])));
  if (lengths.size > 1) throw call.error("needs lists of one length");
  const [length = 1] = lengths;
  const rows = Array.from({ length }, (_, index) =>
    format(
      call,
      template,
      args.map((value) => ("items" in value && value.items[index]) || value),
    ),
  );
  return rows.every((row) => row !== undefined) ? call.list(rows, STRING) : undefined;
}
