// A plan marks a YAML text as a whole for one secret in it, and each `yaml_body` for none.
import { unlessPastLimit } from "../../limits.ts";
import type { Range } from "../../secrets/ranges.ts";
import { string, withSensitivity } from "../../value/build.ts";
import { joinTexts, scalarText, sliceText } from "../../value/text.ts";
import { valueAt, walk } from "../../value/tree.ts";
import type { StringValue, Value } from "../../value/value.ts";
import { readYaml } from "../../yaml/read.ts";

const LINE = /.+/g;
/** From a line's first letter or digit to its end. */
const WORDS = /[\p{L}\p{N}].*/gu;

/**
 * The text with only its values marked, so that it keeps its structure once they are masked. What the texts of the code
 * show stays readable too, and so do the `names` of the object.
 */
export function withValuesMarked(
  text: StringValue,
  code: readonly StringValue[],
  names: readonly string[],
): StringValue {
  const plain = string(text.value, text.origin);
  const publicLines = new Set(code.flatMap(publicLinesOf));
  const lines = [...text.value.matchAll(LINE)];
  if (lines.every(([line]) => publicLines.has(line))) return plain;
  const document = documentIn(plain);
  if (!document) return text;

  const isSecret = new Uint8Array(text.value.length);
  const mark = ({ start, end }: Range, secret: boolean) => isSecret.fill(Number(secret), start, end);
  const scalars = scalarsOf(
    document,
    code.flatMap((each) => documentIn(each) ?? []),
    names,
  );
  // Such as comments, and a second document.
  const rest = text.value.split("");
  for (const { start, end } of scalars) rest.fill("\n", start, end);
  for (const match of rest.join("").matchAll(WORDS)) mark(rangeOf(match), true);
  for (const scalar of scalars) if (scalar.isSecret) mark(scalar, true);
  for (const line of lines) if (publicLines.has(line[0])) mark(rangeOf(line), false);
  const parts = Array.from(isSecret.join("").matchAll(/0+|1+/g), ({ 0: run, index }) =>
    withSensitivity(string(text.value.slice(index, index + run.length), text.origin), run.startsWith("1")),
  );
  return joinTexts(parts, text.origin);
}

/** Undefined for a text that is no YAML. */
export function documentIn(text: StringValue): Value | undefined {
  const read = unlessPastLimit(() => readYaml(text, "manifest"));
  return read?.ok ? read.value : undefined;
}

function publicLinesOf(text: StringValue): string[] {
  return [...text.value.matchAll(LINE)].flatMap(({ 0: line, index }) =>
    sliceText(text, index, index + line.length).pieces.some(({ sensitive }) => sensitive) ? [] : line,
  );
}

/** Where each key and each value is written. Quotes are syntax, and no part of a secret. */
function scalarsOf(document: Value, code: readonly Value[], names: readonly string[]) {
  const placed = ({ origin }: Value, isSecret: boolean) => {
    if (origin.step !== "yaml") return [];
    const quote = Number(origin.style === "quoted");
    return [{ start: origin.start + quote, end: origin.end - quote, isSecret }];
  };
  return [...walk(document)].flatMap(({ path, value }) => {
    const twins = code.flatMap((each) => valueAt(each, path) ?? []);
    if ("items" in value) return [];
    if (!("entries" in value)) {
      const shown = [...names, ...twins.filter(({ sensitive }) => !sensitive).map(scalarText)];
      return placed(value, !shown.includes(scalarText(value)));
    }
    const isShown = (name: string) =>
      twins.some(
        (twin) => "entries" in twin && twin.entries.get(name)?.key.sensitive !== true && twin.entries.has(name),
      );
    const areSecret = twins.some(hasSecretKeys);
    return [...value.entries].flatMap(([name, { key }]) => placed(key, areSecret && !isShown(name)));
  });
}

/** The keys of a map that is secret as a whole are its structure. A secret in the place of a scalar may read as a map. */
function hasSecretKeys(twin: Value): boolean {
  if (!("entries" in twin)) return twin.kind === "string" && twin.sensitive === true;
  return !twin.sensitive && [...twin.entries.values()].some(({ key }) => key.sensitive);
}

function rangeOf({ 0: text, index }: RegExpExecArray): Range {
  return { start: index, end: index + text.length };
}
