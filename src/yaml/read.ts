import { string, withSensitivity } from "../value/build.ts";
import { hasMarker, replaceMarkers, unknown } from "../value/unknown.ts";
import type { StringValue, Value } from "../value/value.ts";
import { ValueBuilder } from "./builder.ts";
import { YamlError } from "./error.ts";
import { parseDocument } from "./parse.ts";
import type { Dialect } from "./scalar.ts";
import { maskLines, unknownLinesOf } from "./unknown-lines.ts";

export type YamlResult =
  | {
      readonly ok: true;
      readonly value: Value;
      /** Unknowns fill whole lines, so at apply the document may hold more. */
      readonly hasUnknownLines: boolean;
      /** Where text starts that go-yaml never reads: a second document, or what follows the top node. */
      readonly droppedAt?: number;
    }
  | {
      readonly ok: false;
      /** A clause in lower case, which never quotes the text. */
      readonly message: string;
      readonly offset: number;
    };

const CONTENT = /^(?!(?:---|\.\.\.)[ \t]*(?:#.*)?$)[ \t\ufeff]*[^#\s]/m;
const DOCUMENT_START = /^---(?=\s|$)/gm;

// Every experiment on a release reads the same texts again.
const lastReadings = new WeakMap<StringValue, { dialect: Dialect; result: YamlResult }>();

/** Reads the first document. Throws a LimitError if it is nested too deeply or its aliases expand too far. */
export function readYaml(document: StringValue, dialect: Dialect): YamlResult {
  const last = lastReadings.get(document);
  const result = last?.dialect === dialect ? last.result : readFirst(document, dialect);
  lastReadings.set(document, { dialect, result });
  return result;
}

function readFirst(document: StringValue, dialect: Dialect): YamlResult {
  const text = document.value;
  if (dialect === "yamldecode" && !/^[ \t\ufeff]*[^#\s]/m.test(text)) {
    return { ok: false, message: "the text is empty or holds only comments", offset: 0 };
  }
  const { result, end } = readPart(document, dialect, 0, text.length);
  if (!result.ok) return result;
  const rest = text.slice(end);
  const dropped = rest.search(CONTENT);
  const next = rest.search(DOCUMENT_START);
  if (dialect === "yamldecode" && (dropped !== -1 || next !== -1)) {
    return { ok: false, message: "more text follows the first document", offset: end + Math.max(next, 0) };
  }
  return dropped === -1 ? result : { ...result, droppedAt: end + dropped + rest.slice(dropped).search(/\S/) };
}

/** Reads each document that holds more than comments. */
export function readYamlDocuments(document: StringValue, dialect: Dialect): YamlResult[] {
  const text = document.value;
  const starts = [0, ...Array.from(text.matchAll(DOCUMENT_START), (match) => match.index)];
  return starts.flatMap((start, index) => {
    const end = starts[index + 1] ?? text.length;
    const hasContent = CONTENT.test(text.slice(start, end).replace(/^%.*/gm, ""));
    return hasContent ? [readPart(document, dialect, start, end).result] : [];
  });
}

function readPart(document: StringValue, dialect: Dialect, start: number, limit: number) {
  const reading = attempt(document, dialect, start, limit, "#");
  const text = document.value.slice(start, limit);
  if (reading.result.ok || !hasMarker(text)) return reading;
  // As a comment, a line of unknowns ends a scalar that goes on below it.
  const blanked = attempt(document, dialect, start, limit, " ");
  if (blanked.result.ok) return blanked;
  // The encoding of an unknown may be any number of keys.
  const encoded = attempt(document, dialect, start, limit, " ", true);
  if (encoded.result.ok) return encoded;
  // An unknown may be empty at apply, and then a fault that needs its marker is none.
  const emptied = string(
    replaceMarkers(text, () => ""),
    document.origin,
  );
  if (!attempt(emptied, dialect, 0, emptied.value.length, " ").result.ok) return blanked;
  const value = withSensitivity(unknown(text, document.origin), Boolean(document.sensitive));
  return { result: { ok: true, value, hasUnknownLines: true } satisfies YamlResult, end: limit };
}

function attempt(
  document: StringValue,
  dialect: Dialect,
  start: number,
  limit: number,
  fill: "#" | " ",
  quoted = false,
): { result: YamlResult; end: number } {
  const text = document.value.slice(0, limit);
  const lines = unknownLinesOf(text, start, quoted);
  try {
    const layout = maskLines(text, lines, fill);
    const { root, end } = parseDocument(fill === "#" ? text : layout, layout, start, dialect);
    const builder = new ValueBuilder(document, dialect, lines);
    const value = builder.build(root);
    const lostText = fill === " " && lines.length > 0;
    return { result: { ok: true, value, hasUnknownLines: builder.skippedLines || lostText }, end };
  } catch (error) {
    if (!(error instanceof YamlError)) throw error;
    return { result: { ok: false, message: error.message, offset: pastBlankLines(text, error.offset) }, end: limit };
  }
}

/** The parser counts the blank lines above a node as a part of it, though they are never at fault. */
function pastBlankLines(text: string, offset: number): number {
  const lineStart = offset === 0 ? 0 : text.lastIndexOf("\n", offset - 1) + 1;
  const content = text.slice(lineStart).search(/[^ \r\n]/);
  const isOnBlankLine = content > 0 && text.slice(offset, lineStart + content).includes("\n");
  return isOnBlankLine ? lineStart + content : offset;
}
