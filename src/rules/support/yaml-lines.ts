import { rangeIn, type YamlRange } from "../../edits/yaml-scalar-edits.ts";
import type { Patch } from "../../resources/patch.ts";
import { string, withSensitivity, written } from "../../value/build.ts";
import { joinTexts, sliceText } from "../../value/text.ts";
import type { Piece, StringValue } from "../../value/value.ts";
import { locate } from "../../yaml/locate.ts";

/** An interpolation of a YAML text, and its range there. */
export interface Insertion extends YamlRange {
  readonly piece: Extract<Piece, { kind: "inserted" }>;
}

export function insertionsOf(document: StringValue): Insertion[] {
  let end = 0;
  return document.pieces.flatMap((piece) => {
    end += piece.length;
    return piece.kind === "inserted" ? [{ document, start: end - piece.length, end, piece }] : [];
  });
}

/** The line around an offset, without its ending. */
export function lineAt(document: StringValue, offset: number): YamlRange {
  const text = document.value;
  const start = offset === 0 ? 0 : text.lastIndexOf("\n", offset - 1) + 1;
  const end = text.indexOf("\n", offset);
  return rangeIn(document, start, end === -1 ? text.length : text[end - 1] === "\r" ? end - 1 : end);
}

const LEAD = /^\uFEFF?\s*(?:-\s+)*(?:(?:"[^"]*"|'[^']*'|[^\s"'#][^#]*?):\s+)?/;

/**
 * The value of the line that holds a range: from behind its key or dash to its comment. It goes by the look of the line,
 * since the text may not parse. Nothing inside the range counts as a key or a comment.
 */
export function lineValue({ document, start, end }: YamlRange): YamlRange | undefined {
  const text = document.value;
  const first = lineAt(document, start);
  const before = text.slice(first.start, start === end ? first.end : start);
  if (/^\s*#/.test(before) || isInBlockScalar(text, first.start)) return undefined;
  const from = first.start + (LEAD.exec(before)?.[0].length ?? 0);
  const tailStart = Math.max(end, from);
  const tail = text.slice(tailStart, lineAt(document, tailStart).end).replace(/\s+(#.*)?$/, "");
  return /\s#/.test(text.slice(from, start)) ? undefined : rangeIn(document, from, tailStart + tail.length);
}

function isInBlockScalar(text: string, lineStart: number): boolean {
  let depth = text.slice(lineStart).search(/[^ ]/);
  for (const line of text.slice(0, lineStart).split("\n").toReversed()) {
    const column = line.search(/\S/);
    if (column === -1 || column >= depth) continue;
    if (/(^|\s)[|>][-+\d]*\s*(#.*)?$/.test(line.trimEnd())) return true;
    depth = column;
  }
  return false;
}

/** The document with other text in a range. The rest keeps its sources. */
export function spliced(range: YamlRange, text: string): Patch[] {
  const { document, start, end } = range;
  const sensitive = sliceText(document, start, end).pieces.some((piece) => piece.sensitive);
  const middle = withSensitivity(string(text, written(locate(document, start, end).span)), sensitive);
  const replacement = joinTexts([sliceText(document, 0, start), middle, sliceText(document, end)], document.origin);
  return [{ kind: "document", document, replacement: [replacement] }];
}

/** A range as a string of its own, which knows whether it is sensitive. */
export function stringOf({ document, start, end }: YamlRange): StringValue {
  return joinTexts([sliceText(document, start, end)], written(locate(document, start, end).span));
}
