import type { RE2JS } from "re2js";
import { nullValue, object, tuple } from "../../value/build.ts";
import { sliceText, type Text } from "../../value/text.ts";
import { ANY, STRING } from "../../value/type.ts";
import { hasMarker } from "../../value/unknown.ts";
import type { Piece, StringValue, Value } from "../../value/value.ts";
import { typeOf } from "../types/type-of.ts";
import { type Builtins, type Call, define, keepingMarks } from "./builtin.ts";
import { ANY_LIST, knownText, tracedText, whollyKnown } from "./parameters.ts";
import { compilePattern, findMatches, groupRange, type Match } from "./re2.ts";
import { assemble } from "./text.ts";

const GROUP_REFERENCE = /\$(?:\$|\{(\w+)\}|(\w+))/g;

export const PATTERN_FUNCTIONS: Builtins = keepingMarks({
  regex: define([knownText, whollyKnown(tracedText)], ANY, (call, source, text) => {
    const pattern = compilePattern(call, source);
    const [match] = findMatches(pattern, text.value, 1);
    if (!match) throw call.error("found no match");
    return captures(call, pattern, text, match);
  }),
  regexall: define([knownText, whollyKnown(tracedText)], ANY_LIST, (call, source, text) => {
    const pattern = compilePattern(call, source);
    const items = findMatches(pattern, text.value).map((match) => captures(call, pattern, text, match));
    return call.list(items, typeOf(captures(call, pattern, text, [])));
  }),
  replace: define([tracedText, knownText, tracedText], STRING, replace),
});

/** A string for a pattern with no groups, a tuple for unnamed groups, and an object for named ones. */
function captures(call: Call, pattern: RE2JS, text: Text, match: Match): Value {
  call.site.charge(pattern.groupCount());
  const group = (index: number): Value => {
    const range = groupRange(match, index);
    return range ? assemble(call, [sliceText(text, ...range)]) : nullValue(call.origin, STRING);
  };
  const named = Object.entries(pattern.namedGroups());
  if (pattern.groupCount() === 0) return group(0);
  if (named.length === 0)
    return tuple(
      Array.from({ length: pattern.groupCount() }, (_, at) => group(at + 1)),
      call.origin,
    );
  if (named.length < pattern.groupCount()) throw call.error("cannot mix named and unnamed groups");
  return object(
    named.map(([name, index]) => ({ key: call.string(name), value: group(index) })),
    call.origin,
  );
}

function replace(call: Call, text: StringValue, search: string, replacement: StringValue): Value | undefined {
  if (hasMarker(text.value)) return undefined;
  const isPattern = search.length > 1 && search.startsWith("/") && search.endsWith("/");
  const pattern = isPattern ? compilePattern(call, search.slice(1, -1)) : undefined;
  const matches = pattern ? findMatches(pattern, text.value) : occurrences(text.value, search);
  call.site.charge(matches.length * replacement.value.length);
  const texts: Text[][] = [];
  let done = 0;
  for (const match of matches) {
    const [start = 0, end = 0] = match;
    const inserted = pattern ? expand(replacement, pattern, text, match) : [replacement];
    // What stands in for a part of a secret tells something about that secret.
    const isSecret = sliceText(text, start, end).pieces.some((piece) => piece.sensitive);
    texts.push([sliceText(text, done, start)], isSecret ? inserted.map(asSensitive) : inserted);
    done = end;
  }
  return assemble(call, [...texts.flat(), sliceText(text, done)]);
}

function asSensitive({ value, pieces }: Text): Text {
  return { value, pieces: pieces.map((piece): Piece => ({ ...piece, sensitive: true })) };
}

/** The empty string occurs before each character, and at the end. */
function occurrences(text: string, search: string): Match[] {
  const parts = search === "" ? ["", ...text] : text.split(search).slice(0, -1);
  let end = 0;
  return parts.map((part) => {
    end += part.length + search.length;
    return [end - search.length, end];
  });
}

/** Fills in `$1`, `${name}` and `$$`. As in Go, `$1x` names the group "1x", and a missing group is empty. */
function expand(replacement: Text, pattern: RE2JS, text: Text, match: Match): Text[] {
  const texts: Text[] = [];
  let done = 0;
  for (const { 0: reference, 1: braced, 2: bare, index } of replacement.value.matchAll(GROUP_REFERENCE)) {
    const name = braced ?? bare;
    texts.push(sliceText(replacement, done, name ? index : index + 1));
    const group = name && /^(0|[1-9]\d*)$/.test(name) ? Number(name) : pattern.namedGroups()[name ?? ""];
    const range = typeof group === "number" && groupRange(match, group);
    if (range) texts.push(sliceText(text, ...range));
    done = index + reference.length;
  }
  return [...texts, sliceText(replacement, done)];
}
