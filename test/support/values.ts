import { string, written } from "../../src/value/build.ts";
import { fromJson } from "../../src/value/tree.ts";

export const somewhere = written({ file: "main.tf", start: 0, end: 0 });

export const literal = (json) => fromJson(json, somewhere);

/** A string as `file()` gives it. */
export function fileText(text, file = "values.yaml", syntax = "plain") {
  const span = { file, start: 0, end: text.length };
  return { ...string(text, written(span)), pieces: [{ kind: "written", length: text.length, span, syntax }] };
}

/** `value` is JSON, or a value that was built already. */
function setEntry(argument, { name, value, type }) {
  return {
    argument,
    span: { file: "main.tf", start: 10, end: 20 },
    name: literal(name),
    value: value?.origin ? value : literal(value),
    type: type === undefined ? undefined : literal(type),
  };
}

/** A release's arguments, written as in the golden tables. */
export function valuesInput({ values = [], ...sets }) {
  return {
    documents: values.map((document) => (document?.origin ? document : literal(document))),
    entries: Object.entries(sets).flatMap(([argument, entries]) => entries.map((entry) => setEntry(argument, entry))),
  };
}
