import type { ValuesFailure, ValuesInput } from "../../helm/model.ts";
import type { StringValue, Value } from "../../value/value.ts";
import { positionAt } from "../../workspace/span.ts";
import { readYaml } from "../../yaml/read.ts";
import type { Dialect } from "../../yaml/scalar.ts";
import type { Failure, Stage } from "../model.ts";

/** A reader stops at its first failure, so the next one shows only once this one is patched. */
export function unreadableFailure(stage: Stage, key: string, unreadable: ValuesFailure, input: ValuesInput): Failure {
  return {
    kind: "unreadable",
    stage,
    key,
    unreadable,
    input,
    isPast({ failures }) {
      const now = failures.find((failure) => failure.key === key);
      return now?.kind !== "unreadable" || readsFurther(unreadable, input, now.unreadable, now.input);
    },
  };
}

export type ReadText =
  | { readonly value: Value; readonly hasUnknownLines: boolean; readonly failure?: undefined }
  | { readonly value?: undefined; readonly failure: Failure };

export function readYamlText(stage: Stage, key: string, text: StringValue, dialect: Dialect): ReadText {
  const result = readYaml(text, dialect);
  if (result.ok) return result;
  const syntax = { kind: "yaml-syntax", document: 0, offset: result.offset, message: result.message } as const;
  return { failure: unreadableFailure(stage, key, syntax, { documents: [text], entries: [] }) };
}

function readsFurther(old: ValuesFailure, oldInput: ValuesInput, now: ValuesFailure, input: ValuesInput): boolean {
  if ("entry" in old) return !("entry" in now) || (now.entry !== old.entry && oldInput.entries.includes(now.entry));
  if ("entry" in now || now.document !== old.document || input.documents.length < oldInput.documents.length)
    return true;
  if (old.kind !== "yaml-syntax" || now.kind !== "yaml-syntax") return now.kind !== old.kind;
  const linesLeft = (document: Value | undefined, offset: number): number =>
    document?.kind === "string" ? positionAt(document.value.slice(offset), Number.POSITIVE_INFINITY).line : 0;
  return linesLeft(input.documents[now.document], now.offset) < linesLeft(oldInput.documents[old.document], old.offset);
}
