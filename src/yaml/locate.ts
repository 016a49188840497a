import type { TextSyntax } from "../hcl/syntax.ts";
import { scalarText, sliceText } from "../value/text.ts";
import type { Piece, StringValue, Value } from "../value/value.ts";
import type { Span } from "../workspace/span.ts";

interface Interpolation {
  /** The `${...}`. */
  readonly span: Span;
  readonly value: Value;
}

export interface Location {
  readonly span: Span;
  /** How the text at `span` is written, if it lies in a template or a file. */
  readonly syntax?: TextSyntax;
  /** The interpolations in the range, empty ones too. */
  readonly inserted: readonly Interpolation[];
  /** The interpolations that brought the text at `span` into the document, outermost first. */
  readonly via: readonly Interpolation[];
  /** Whether `span` is the author's text for just this range, so that it can be quoted or replaced there. */
  readonly exact: boolean;
}

type PieceOf<Kind extends Piece["kind"]> = Extract<Piece, { kind: Kind }>;

/** The best place in a source file for a range of a YAML text. */
export function locate(document: StringValue, start: number, end: number): Location {
  if (start === end) return locateGap(document, start);
  const { pieces } = sliceText(document, start, end);
  const [only, ...others] = pieces.filter((piece) => piece.length > 0);
  if (only?.kind === "inserted" && others.length === 0 && bringsStructure(only)) {
    return locateInside(only, only.offset, only.offset + only.length);
  }
  return locatePieces(document, start, pieces);
}

/** What `yamlencode` or `jsonencode` wrote at an offset, through any interpolations. */
export function encodedAt(document: StringValue, offset: number): PieceOf<"encoded"> | undefined {
  const piece = pieceAt(document, offset);
  if (piece?.kind === "inserted" && piece.value.kind === "string") return encodedAt(piece.value, piece.offset);
  return piece?.kind === "encoded" ? piece : undefined;
}

/** An absent value: the empty interpolation that was meant to fill it, or else the place after the colon. */
function locateGap(document: StringValue, offset: number): Location {
  let end = offset;
  while (document.value[end] === " " || document.value[end] === "\t") end += 1;
  const blanks = sliceText(document, offset, end).pieces.filter((piece) => isInserted(piece) && isBlank(piece));
  if (blanks.length > 0) return locatePieces(document, offset, blanks);
  const before = offset > 0 ? pieceAt(document, offset - 1) : undefined;
  if (before?.kind === "inserted" && bringsStructure(before)) {
    return locateInside(before, before.offset + 1, before.offset + 1);
  }
  if (before?.kind === "written") {
    const span = { ...before.span, start: before.span.end };
    return { span, syntax: before.syntax, inserted: [], via: [], exact: true };
  }
  const neighbour = before ?? pieceAt(document, offset);
  return { ...locatePieces(document, offset, neighbour ? [neighbour] : []), exact: false };
}

function locateInside(piece: PieceOf<"inserted">, start: number, end: number): Location {
  const { span, value } = piece;
  const inner = value.kind === "string" ? locate(value, start, end) : undefined;
  if (inner?.syntax) return { ...inner, via: [{ span, value }, ...inner.via] };
  return { span, inserted: [{ span, value }], via: [], exact: false };
}

function locatePieces(document: StringValue, offset: number, pieces: readonly Piece[]): Location {
  const inserted = pieces.filter(isInserted).map(({ span, value }) => ({ span, value }));
  const spans = pieces.map(spanOf);
  const [first = document.origin.span] = spans;
  const last = spans.at(-1) ?? first;
  const span = last.file === first.file && last.start >= first.start ? { ...first, end: last.end } : first;
  const exact =
    pieces.length > 0 &&
    pieces.every((piece) => piece.kind === "written" || (piece.kind === "inserted" && !bringsStructure(piece))) &&
    spans.every(({ file, start }, index) => file === first.file && start === (spans[index - 1]?.end ?? start));
  return { span, syntax: syntaxOf(document, offset, pieces[0]), inserted, via: [], exact };
}

/** An interpolation is written in the syntax of the text around it. */
function syntaxOf(document: StringValue, offset: number, piece: Piece | undefined): TextSyntax | undefined {
  if (piece?.kind !== "inserted") return piece?.kind === "written" ? piece.syntax : undefined;
  const isAround = (other: Piece | undefined): other is PieceOf<"written"> =>
    other?.kind === "written" && other.span.file === piece.span.file;
  const before = offset > 0 ? pieceAt(document, offset - 1) : undefined;
  return (isAround(before) ? before : document.pieces.find(isAround))?.syntax;
}

/** Whether the inserted text holds more YAML than this run of it. Blanks and a comment do not count. */
function bringsStructure({ value, offset, length }: PieceOf<"inserted">): boolean {
  const text = scalarText(value) ?? "";
  return /\S/.test(text.slice(0, offset)) || !/^\s*(?:#.*\s*)?$/.test(text.slice(offset + length));
}

function pieceAt(document: StringValue, offset: number): Piece | undefined {
  return sliceText(document, offset, offset + 1).pieces.find((piece) => piece.length > 0);
}

function spanOf(piece: Piece): Span {
  if (piece.kind === "encoded") return (piece.key ?? piece.value).origin.span;
  return piece.kind === "computed" ? piece.origin.span : piece.span;
}

function isInserted(piece: Piece): piece is PieceOf<"inserted"> {
  return piece.kind === "inserted";
}

function isBlank({ value }: PieceOf<"inserted">): boolean {
  return !/\S/.test(scalarText(value) ?? "");
}
