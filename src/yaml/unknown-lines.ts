import { hasMarker, replaceMarkers } from "../value/unknown.ts";

/** A line that holds only unknowns. At apply it may be nothing, a value, or any number of keys. */
export interface UnknownLine {
  readonly start: number;
  readonly end: number;
  readonly column: number;
}

const BARE_WORDS = /^([ \t]*)(\w+(?:[ \t]+\w+)*)(?:[ \t]+#.*|[ \t]*)$/gm;
const BARE_WORDS_OR_QUOTED = /^([ \t]*)(\w+(?:[ \t]+\w+)*|"\w+")(?:[ \t]+#.*|[ \t]*)$/gm;

/** `quoted` counts an unknown in quotes too, which is how `yamlencode` and `jsonencode` write one. */
export function unknownLinesOf(text: string, from: number, quoted = false): UnknownLine[] {
  if (!hasMarker(text)) return [];
  return [...text.slice(from).matchAll(quoted ? BARE_WORDS_OR_QUOTED : BARE_WORDS)]
    .filter(([, , words = ""]) => hasMarker(words) && /^[\s"]*$/.test(replaceMarkers(words, () => "")))
    .map(({ index, 1: indent = "", 2: words = "" }) => {
      const start = from + index + indent.length;
      return { start, end: start + words.length, column: indent.length };
    });
}

/** The text with each line overwritten by `fill`, so that no offset moves. */
export function maskLines(text: string, lines: readonly UnknownLine[], fill: "#" | " "): string {
  const masked = lines.map(
    ({ start, end }, at) => text.slice(lines[at - 1]?.end ?? 0, start) + fill.repeat(end - start),
  );
  return masked.join("") + text.slice(lines.at(-1)?.end);
}
