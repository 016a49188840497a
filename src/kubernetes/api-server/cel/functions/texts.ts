import { goPattern } from "../../../../go-pattern.ts";
import { callStandard, spendOnCall, unusualCall } from "../library.ts";
import { type RuleBudget, Stop } from "../outcome.ts";
import { isScalar, List, type Operand } from "../value.ts";
import { type Functions, INT, LIST, type Overload, TEXT, taking } from "./overload.ts";

const MOST_REPEATS = 1000;

export const TEXT_FUNCTIONS: Functions = {
  matches: taking([TEXT, TEXT], ([text, pattern], budget) => matchesIn(text, pattern, 1n, budget).length > 0),
  find: taking([TEXT, TEXT], ([text, pattern], budget) => matchesIn(text, pattern, 1n, budget)[0] ?? ""),
  findAll: [
    taking([TEXT, TEXT], ([text, pattern], budget) => List.of(matchesIn(text, pattern, -1n, budget))),
    taking([TEXT, TEXT, INT], ([text, pattern, most], budget) => List.of(matchesIn(text, pattern, most, budget))),
  ],
  // The library's `split` and `replace` take their limits otherwise, and it counts UTF-16 units.
  split: [
    taking([TEXT, TEXT], ([text, separator], budget) => List.of(split(text, separator, -1n, budget))),
    taking([TEXT, TEXT, INT], ([text, separator, most], budget) => List.of(split(text, separator, most, budget))),
  ],
  replace: [
    taking([TEXT, TEXT, TEXT], ([text, from, to], budget) => replace(text, from, to, -1n, budget)),
    taking([TEXT, TEXT, TEXT, INT], ([text, from, to, most], budget) => replace(text, from, to, most, budget)),
  ],
  join: [
    taking([LIST], ([list], budget) => join(textsOf(list), "", budget)),
    taking([LIST, TEXT], ([list, separator], budget) => join(textsOf(list), separator, budget)),
  ],
  substring: [
    taking([TEXT, INT], ([text, start]) => substring(text, start)),
    taking([TEXT, INT, INT], ([text, start, end]) => substring(text, start, end)),
  ],
  charAt: taking([TEXT, INT], ([text, at]) => [...substring(text, at)][0] ?? ""),
  indexOf: searching("indexOf"),
  lastIndexOf: searching("lastIndexOf"),
  "strings.quote": taking([TEXT], ([text]) => callStandard("strings.quote", [text])),
  format: taking([TEXT, LIST], ([template, list], budget) => {
    const values = list.items();
    // The server prints other values, and other verbs, by an earlier version of this function.
    const isPlain = (value: Operand) => typeof value !== "object" && typeof value !== "number";
    if (/%[^sd]/.test(template.replaceAll("%%", "")) || !values.every(isPlain)) throw unusualCall("format");
    budget.spend(values.length);
    spendOnCall(values, budget);
    return callStandard("format", [template, values.filter(isScalar)], true);
  }),
  string: ([value]) => {
    // Go writes an exponent where JavaScript does not.
    const size = typeof value === "number" ? Math.abs(value) : 0;
    if (size !== 0 && !(size >= 1e-4 && size < 1e6)) throw unusualCall("string");
    return undefined;
  },
};

/** A negative limit is none. */
function matchesIn(text: string, pattern: string, most: bigint, budget: RuleBudget): string[] {
  // Compiling writes each counted repeat out.
  const counts = Array.from(pattern.matchAll(/(\d+),?\}/g), ([, count]) => Math.max(Number(count), 1));
  const repeats = Math.min(
    MOST_REPEATS,
    counts.reduce((product, count) => product * count, 1),
  );
  budget.spendOnce(`/${pattern}/`, pattern.length * (20 + repeats / 4));
  const compiled = goPattern(pattern);
  if (!compiled) throw Stop.gap("it has a pattern that cannot be read");
  const matcher = compiled.matcher(text);
  const found: string[] = [];
  for (let end = -1; most < 0n || found.length < most; end = matcher.end()) {
    budget.spendOnText(compiled.programSize() * (text.length - end));
    if (!matcher.find()) break;
    // Go skips an empty match that follows another at once.
    if (matcher.end() !== end) found.push(matcher.group() ?? "");
  }
  return found;
}

function split(text: string, separator: string, most: bigint, budget: RuleBudget): string[] {
  budget.spend(text.length / 4);
  const parts = separator === "" ? [...text] : text.split(separator);
  if (most < 0n || parts.length <= most) return parts;
  const last = Number(most) - 1;
  return most === 0n ? [] : [...parts.slice(0, last), parts.slice(last).join(separator)];
}

function replace(text: string, from: string, to: string, most: bigint, budget: RuleBudget): string {
  if (from === "") throw unusualCall("replace");
  return join(split(text, from, most < 0n ? most : most + 1n, budget), to, budget);
}

function join(texts: readonly string[], separator: string, budget: RuleBudget): string {
  budget.spendOnText(texts.reduce((length, text) => length + text.length + separator.length + 16, 0));
  return texts.join(separator);
}

function textsOf(list: List): string[] {
  const items = list.items();
  if (!items.every(TEXT)) throw unusualCall("join");
  return items;
}

function substring(text: string, start: bigint, end?: bigint): string {
  const characters = [...text];
  const [from, to] = [Number(start), Number(end ?? characters.length)];
  if (from < 0 || from > to || to > characters.length) throw Stop.error("index out of range");
  return characters.slice(from, to).join("");
}

function searching(name: string): Overload {
  return (operands, budget) => {
    const [text, part] = operands;
    if (typeof text !== "string" || typeof part !== "string" || !operands.every(isScalar)) return undefined;
    budget.spendOnText(text.length * part.length);
    if (/[\u{10000}-\u{10ffff}]/u.test(text)) throw unusualCall(name);
    return callStandard(name, operands, true);
  };
}
