import { distinctBy } from "../collections.ts";
import { type Candidate, offer, wrap } from "../edits/candidate.ts";
import { entryPlace } from "../edits/set-entry.ts";
import type { SourceFiles } from "../edits/source-files.ts";
import { changeBetween, editWrittenText, insertionsBefore } from "../edits/string-edits.ts";
import { wrapInterpolation } from "../edits/yaml-scalar-edits.ts";
import { escapeSetName } from "../helm/set/escape.ts";
import { code, say } from "../report/phrase.ts";
import { excerpt } from "../value/excerpt.ts";
import { formatPath, isJsonObject, jsonAt } from "../value/path.ts";
import { scalarText } from "../value/text.ts";
import type { Path, SetEntry, StringValue } from "../value/value.ts";
import type { Edit } from "../workspace/edit.ts";
import type { Hypothesis, Rule, RuleContext } from "./rule.ts";
import { show } from "./support/describe.ts";
import { changeEntry, entryPath, retext } from "./support/entries.ts";
import { ANY_CHANGE, prints } from "./support/harm.ts";
import { holdsStrings } from "./support/meaning.ts";

interface Reading {
  readonly path: Path;
  /** `sure`: the name or the chart's defaults show it. */
  readonly sure: boolean;
}

export const setNameEscaping: Rule = {
  inEntry(entry, context) {
    if (entry.type?.value === "literal") return [];
    const path = entryPath(entry);
    const readings = [
      ...quotedReadings(entry.name.value),
      ...indexReadings(path, context),
      ...splitReadings(path, context),
      ...joinedReadings(path, context),
    ];
    return distinctBy(readings, (reading) => escapeSetName(reading.path)).map((reading) =>
      hypothesis(entry, path, reading, context),
    );
  },
};

function hypothesis(entry: SetEntry, path: Path, reading: Reading, context: RuleContext): Hypothesis {
  const name = escapeSetName(reading.path);
  const splits = reading.path.length < path.length;
  return {
    rule: "set-name-escaping",
    span: entryPlace(context.files, entry, "name"),
    path,
    subject: entry.name,
    cause: splits
      ? say`Helm splits this name at each dot that is not escaped`
      : say`Helm does not read this name as the path ${excerpt(formatPath(reading.path))}`,
    wrote: show(entry.name),
    arrives: path.length === 0 ? undefined : say`a value at ${excerpt(formatPath(path))}`,
    patches: changeEntry(entry, { name: retext(entry.name, name) }),
    fixes: () => fixes(entry, name, context),
    advice: say`Write the name as ${show(retext(entry.name, name))}.`,
    harm: reading.sure ? ANY_CHANGE : prints(`map[${path[reading.path.length]}:`),
    likely: reading.sure,
  };
}

/** Quotes and brackets around a key are a shell's or HCL's habit. Helm takes them as part of the key. */
function quotedReadings(name: string): Reading[] {
  const [, parent, , key] = /^(.+?)(?:\.|\[)(["'])(.+)\2\]?$/.exec(name) ?? [];
  return parent && key ? [{ path: [...parent.split("."), key.replaceAll("\\", "")], sure: true }] : [];
}

/** `a.0.b` makes a map with the key "0", where `a[0].b` makes a list. */
function indexReadings(path: Path, { defaults }: RuleContext): Reading[] {
  const indexed = path.map((step, at) => (at > 0 && /^(0|[1-9]\d?)$/.test(String(step)) ? Number(step) : step));
  const first = indexed.findIndex((step, at) => step !== path[at]);
  return first === -1 ? [] : [{ path: indexed, sure: Array.isArray(jsonAt(defaults, path.slice(0, first))) }];
}

function splitReadings(path: Path, { defaults }: RuleContext): Reading[] {
  if (jsonAt(defaults, path) !== undefined) return [];
  return path.flatMap((step, index) => {
    const [before, parts] = [path.slice(0, index), String(step).split(".")];
    if (parts.length === 1 || jsonAt(defaults, [...before, step]) !== undefined) return [];
    let known = 0;
    while (known < parts.length - 1 && isJsonObject(jsonAt(defaults, [...before, ...parts.slice(0, known + 1)])))
      known += 1;
    const split = [...parts.slice(0, known), parts.slice(known).join(".")];
    return known === 0 ? [] : [{ path: [...before, ...split, ...path.slice(index + 1)], sure: true }];
  });
}

function joinedReadings(path: Path, { defaults }: RuleContext): Reading[] {
  const join = (from: number, to: number): Path => {
    const key = path
      .slice(from, to)
      .map((step) => String(step).replace(/\\+$/, ""))
      .join(".");
    return [...path.slice(0, from), key, ...path.slice(to)];
  };
  const readings: Reading[] = [];
  const qualified = path.findIndex((step) => String(step).includes("/"));
  for (let from = 0; from < path.length - 1; from += 1) {
    for (let to = from + 2; to <= path.length && jsonAt(defaults, path.slice(0, from + 1)) === undefined; to += 1) {
      if (jsonAt(defaults, join(from, to).slice(0, from + 1)) !== undefined)
        readings.push({ path: join(from, to), sure: true });
    }
    if (from === 0 || path.slice(from).some((step) => typeof step === "number")) continue;
    const parent = jsonAt(defaults, path.slice(0, from));
    const isOwnKey = jsonAt(defaults, path.slice(0, from + 1)) !== undefined;
    const isFree = parent === null || (isJsonObject(parent) && !isOwnKey);
    const sure = holdsStrings(path[from - 1]) && !isOwnKey;
    if (sure || isFree || (qualified >= from && !isOwnKey)) readings.push({ path: join(from, path.length), sure });
  }
  return readings.sort((a, b) => Number(b.sure) - Number(a.sure));
}

function fixes({ name }: SetEntry, meant: string, { files }: RuleContext): Candidate[] {
  const remedy = say`Escape exactly the dots that belong to a key.`;
  const dots = missingEscapes(name.value, meant);
  const typed = editWrittenText(name, dots ? insertionsBefore(dots, "\\") : [changeBetween(name.value, meant)]);
  // Where the key is data, such as a map's key, every key must be escaped, not only today's.
  const escaping = say`Escape the dots of the key with ${code("replace")}.`;
  const dotted = name.pieces.filter((piece) => piece.kind === "inserted" && scalarText(piece.value)?.includes("."));
  const wrapped = dotted.flatMap(
    (piece) => (piece.kind === "inserted" && wrapInterpolation(files, piece.span, "replace(", ', ".", "\\\\.")')) || [],
  );
  return [...offer(escaping, wrapped), ...offer(remedy, typed), ...offer(remedy, escapeOnlyKeys(name, files))];
}

/** Moves a `replace` that escapes the whole name to the interpolations in it. */
function escapeOnlyKeys(name: StringValue, files: SourceFiles): Edit[] | undefined {
  const call = files.expressionAt(name.origin.span)?.expression;
  const [text] = call?.kind === "call" && call.name === "replace" ? call.arguments : [];
  if (!call || text?.kind !== "template") return undefined;
  const rest = { ...call.span, start: text.span.end };
  const keys = text.parts.flatMap((part) =>
    part.kind === "interpolation" ? wrap(part.expression.span, "replace(", files.slice(rest)) : [],
  );
  return [{ span: { ...call.span, end: text.span.start }, text: "" }, ...keys, { span: rest, text: "" }];
}

/** The offsets of the dots that `meant` escapes and `name` does not, if that is their only difference. */
function missingEscapes(name: string, meant: string): number[] | undefined {
  const offsets: number[] = [];
  for (let at = 0; at < name.length; at += 1) {
    if (name[at] === "." && meant[at + offsets.length] === "\\") offsets.push(at);
    if (name[at] !== meant[at + offsets.length]) return undefined;
  }
  return offsets;
}
