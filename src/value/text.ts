import { oncePer } from "../memo.ts";
import type { Origin, Piece, StringValue, Value } from "./value.ts";

/** Text with its sources: a string, or a part of one. */
export type Text = Pick<StringValue, "value" | "pieces">;

export function joinTexts(texts: readonly Text[], origin: Origin): StringValue {
  const pieces = texts.flatMap((text) => text.pieces);
  const sensitive = pieces.some((piece) => piece.sensitive);
  return { kind: "string", value: texts.map((text) => text.value).join(""), pieces, origin, sensitive };
}

/** The range of a text, with the pieces cut to fit. An empty piece is kept if it lies in the range or at its ends. */
export function sliceText(text: Text, start: number, end: number = text.value.length): Text {
  const pieces: Piece[] = [];
  const starts = pieceStarts(text.pieces);
  for (let index = firstPieceReaching(starts, start); index < text.pieces.length; index += 1) {
    const piece = text.pieces[index];
    const at = starts[index] ?? 0;
    if (!piece || at > end) break;
    const from = Math.max(start - at, 0);
    const to = Math.min(end - at, piece.length);
    if (from < to || piece.length === 0) pieces.push(slicePiece(piece, from, to));
  }
  return { value: text.value.slice(start, end), pieces };
}

/** What a value reads as in a template: undefined for null and collections, a marker for an unknown. */
export function scalarText(value: Value): string | undefined {
  if (value.kind === "string") return value.value;
  if (value.kind === "unknown") return value.marker;
  return value.kind === "bool" || value.kind === "number" ? value.value.toString() : undefined;
}

function slicePiece(piece: Piece, from: number, to: number): Piece {
  const length = to - from;
  if (length === piece.length) return piece;
  if (piece.kind === "inserted") return { ...piece, length, offset: piece.offset + from };
  if (piece.kind !== "written") return { ...piece, length };
  const { file, start } = piece.span;
  return { ...piece, length, span: { file, start: start + from, end: start + to } };
}

/** Where each piece starts, and last where the text ends. A YAML reader asks about one long text for each node. */
const pieceStarts = oncePer((pieces: readonly Piece[]): readonly number[] => {
  const starts = [0];
  for (const piece of pieces) starts.push((starts.at(-1) ?? 0) + piece.length);
  return starts;
});

function firstPieceReaching(starts: readonly number[], offset: number): number {
  let [low, high] = [0, starts.length - 1];
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((starts[middle + 1] ?? 0) < offset) low = middle + 1;
    else high = middle;
  }
  return low;
}
