import { sliceText } from "../value/text.ts";
import type { StringValue } from "../value/value.ts";
import type { Edit } from "../workspace/edit.ts";
import { escapeFor } from "./hcl-text.ts";
import { yamlStep } from "./journey.ts";
import { replaceRange, textIn } from "./yaml-scalar-edits.ts";

/** A change to a string's text. An empty range inserts before the character at `start`. */
export interface TextChange {
  readonly start: number;
  readonly end: number;
  readonly text: string;
}

export function changedText(text: string, changes: readonly TextChange[]): string {
  return changes.reduceRight(
    (result, change) => result.slice(0, change.start) + change.text + result.slice(change.end),
    text,
  );
}

export function insertionsBefore(offsets: readonly number[], text: string): TextChange[] {
  return offsets.map((start) => ({ start, end: start, text }));
}

/** The one change that turns a text into another. */
export function changeBetween(from: string, to: string): TextChange {
  const shorter = Math.min(from.length, to.length);
  let [start, kept] = [0, 0];
  while (start < shorter - 1 && from[start] === to[start]) start += 1;
  while (kept < shorter - start && from.at(-1 - kept) === to.at(-1 - kept)) kept += 1;
  return { start, end: from.length - kept, text: to.slice(start, to.length - kept) };
}

/** Makes the changes where the characters were typed, or gives undefined if some were computed. */
export function editWrittenText(value: StringValue, changes: readonly TextChange[]): Edit[] | undefined {
  const yaml = yamlStep(value);
  // YAML's double quotes have escapes of their own.
  const isEscaped = yaml?.style === "quoted" && textIn(yaml).startsWith('"');
  const edits = changes.map((change) =>
    editAt(value, isEscaped ? { ...change, text: JSON.stringify(change.text).slice(1, -1) } : change),
  );
  if (edits.every((edit) => edit !== undefined)) return edits;
  return yaml?.style === "quoted" ? replaceRange(yaml, JSON.stringify(changedText(value.value, changes))) : undefined;
}

function editAt(value: StringValue, { start, end, text }: TextChange): Edit | undefined {
  const pieces = sliceText(value, start, Math.max(end, start + 1)).pieces.filter(({ length }) => length > 0);
  const [first, last] = [pieces[0], pieces.at(-1)];
  if (first?.kind === "inserted" && first === last && first.value.kind === "string") {
    return editAt(first.value, { start: first.offset, end: first.offset + end - start, text });
  }
  if (first?.kind !== "written" || last?.kind !== "written" || pieces.some(({ kind }) => kind !== "written"))
    return undefined;
  return {
    span: { ...first.span, end: start === end ? first.span.start : last.span.end },
    text: escapeFor(first.syntax, text),
  };
}
