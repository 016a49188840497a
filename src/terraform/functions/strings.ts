import { graphemes } from "../../hcl/graphemes.ts";
import { sliceText, type Text } from "../../value/text.ts";
import { BOOL, STRING } from "../../value/type.ts";
import { hasMarker } from "../../value/unknown.ts";
import type { Sequence, StringValue, Value } from "../../value/value.ts";
import { knownRuns } from "../types/equals.ts";
import { type Builtin, type Builtins, type Call, define, defineVariadic, keepingMarks } from "./builtin.ts";
import { integer, knownText, listOf, STRINGS, tracedText, whollyKnown } from "./parameters.ts";
import { assemble, stringOf } from "./text.ts";

const SPACE = /\p{White_Space}/u;
/** Go starts a word after a space, and after any ASCII character but a letter, a digit or an underscore. */
const WORD_START = /(?<=^|\p{White_Space}|[^\w\P{ASCII}])\p{L}/gu;

export const STRING_FUNCTIONS: Builtins = {
  ...keepingMarks({
    chomp: define([tracedText], STRING, (call, text) => cut(call, text, 0, endWithout(text.value, /[\r\n]/))),
    indent: define([integer, tracedText], STRING, indent),
    join: defineVariadic([tracedText], listOf(STRING), STRING, join),
    lower: changingCase(/\P{Ll}/gu, (character) => character.replace("İ", "i").toLowerCase()),
    split: define([knownText, whollyKnown(tracedText)], STRINGS, split),
    substr: define([whollyKnown(tracedText), integer, integer], STRING, substr),
    title: changingCase(WORD_START, (character) => character.toUpperCase()),
    trim: define([tracedText, knownText], STRING, (call, text, set) =>
      trim(call, text, { test: (c) => set.includes(c) }),
    ),
    trimprefix: define([tracedText, knownText], STRING, (call, text, prefix) =>
      cut(call, text, knownStart(text).startsWith(prefix) ? prefix.length : 0),
    ),
    trimspace: define([tracedText], STRING, (call, text) => trim(call, text, SPACE)),
    trimsuffix: define([tracedText, knownText], STRING, (call, text, suffix) =>
      cut(call, text, 0, text.value.length - (knownEnd(text).endsWith(suffix) ? suffix.length : 0)),
    ),
    upper: changingCase(/\P{Lu}/gu, (character) => character.toUpperCase()),
  }),
  endswith: define([tracedText, knownText], BOOL, (_, text, suffix) => {
    const end = knownEnd(text);
    return hasMarker(text.value) && end.length < suffix.length ? undefined : end.endsWith(suffix);
  }),
  startswith: define([tracedText, knownText], BOOL, (_, text, prefix) => {
    const start = knownStart(text);
    return hasMarker(text.value) && start.length < prefix.length ? undefined : start.startsWith(prefix);
  }),
  strcontains: define([tracedText, knownText], BOOL, (_, { value }, part) => {
    if (knownRuns(value).some((run) => run.includes(part))) return true;
    return hasMarker(value) ? undefined : false;
  }),
  strrev: define([knownText], STRING, (_, text) => graphemes(text).reverse().join("")),
};

type CharacterTest = Pick<RegExp, "test">;

function knownStart(text: Text): string {
  return knownRuns(text.value)[0] ?? "";
}

function knownEnd(text: Text): string {
  return knownRuns(text.value).at(-1) ?? "";
}

function cut(call: Call, text: Text, start: number, end?: number): StringValue {
  return assemble(call, [sliceText(text, start, end)]);
}

/** Trimming stops at a marker, whose letters stand for other text. */
function trim(call: Call, text: StringValue, unwanted: CharacterTest): Value {
  const start = lengthOfRun([...knownStart(text)], unwanted);
  return cut(call, text, start, Math.max(start, endWithout(text.value, unwanted)));
}

function endWithout(text: string, unwanted: CharacterTest): number {
  return text.length - lengthOfRun([...(knownRuns(text).at(-1) ?? "")].reverse(), unwanted);
}

function lengthOfRun(characters: readonly string[], unwanted: CharacterTest): number {
  const count = characters.findIndex((character) => !unwanted.test(character));
  return characters.slice(0, count === -1 ? undefined : count).join("").length;
}

/** Go maps one character to one, so `ß` stays as it is and the pieces still fit. Markers match in either case. */
function changingCase(letters: RegExp, change: (character: string) => string): Builtin {
  return define([tracedText], STRING, (call, text) => {
    const value = text.value.replace(letters, (letter) =>
      change(letter).length === letter.length ? change(letter) : letter,
    );
    return assemble(call, [{ value, pieces: text.pieces }]);
  });
}

function indent(call: Call, width: number, text: StringValue): Value {
  if (width < 0) throw call.error("cannot indent by a negative width");
  const lines = text.value.split("\n");
  call.site.charge(width * lines.length);
  const padding = call.computed(" ".repeat(width));
  let start = 0;
  const texts = lines.flatMap((line, index) => {
    const own = sliceText(text, start, start + line.length + 1);
    start += line.length + 1;
    return index === 0 ? [own] : [padding, own];
  });
  return assemble(call, texts);
}

function join(call: Call, separator: StringValue, lists: Sequence[]): Value {
  if (lists.length === 0) throw call.error("needs at least one list");
  const items = lists.flatMap((list) => list.items).map((item) => stringOf(call, item));
  const texts = items.flatMap((item, index) => (index === 0 ? [item] : [separator, item]));
  // An empty string has no piece to carry its mark.
  return { ...assemble(call, texts), sensitive: texts.some((text) => text.sensitive) };
}

function split(call: Call, separator: string, text: StringValue): Value {
  const parts = separator === "" ? [...text.value] : text.value.split(separator);
  let start = 0;
  const items = parts.map((part) => {
    const item = cut(call, text, start, start + part.length);
    start += part.length + separator.length;
    return item;
  });
  return call.list(items, STRING);
}

function substr(call: Call, text: StringValue, offset: number, length: number): Value {
  const characters = graphemes(text.value);
  const first = offset < 0 ? Math.max(characters.length + offset, 0) : offset;
  // go-cty reads a length of 0 as "to the end" after a negative offset.
  const takesRest = length < 0 || (length === 0 && offset < 0);
  const offsetOf = (index: number): number => characters.slice(0, index).join("").length;
  return cut(call, text, offsetOf(first), takesRest ? undefined : offsetOf(first + length));
}
