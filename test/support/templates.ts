import { written } from "../../src/value/build.ts";
import { joinTexts, scalarText } from "../../src/value/text.ts";
import { literal } from "./values.ts";

/** A template file rendered as `templatefile` would, where each `${name}` is a key of `variables`. */
export function renderTemplate(source, variables, file = "values.tftpl") {
  const texts = Array.from(source.matchAll(/\$\{(\w+)\}|[^$]+/g), ({ 0: text, 1: name, index: start }) => {
    const span = { file, start, end: start + text.length };
    if (!name) return { value: text, pieces: [{ kind: "written", length: text.length, span, syntax: "template" }] };
    const value = variables[name]?.origin ? variables[name] : literal(variables[name]);
    const { sensitive } = value;
    const inserted = scalarText(value);
    return {
      value: inserted,
      pieces: [{ kind: "inserted", length: inserted.length, span, value, offset: 0, sensitive }],
    };
  });
  return joinTexts(texts, written({ file, start: 0, end: source.length }));
}
