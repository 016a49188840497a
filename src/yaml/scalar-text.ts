import { CST, type Scalar } from "yaml";
import { LimitError } from "../limits.ts";
import { sliceText, type Text } from "../value/text.ts";
import type { YamlSource } from "../value/value.ts";

/** A scalar's text without its quotes, escapes and indentation, where go-yaml's differs from the library's. */
export function textOfScalar({ type, range, source }: Scalar.Parsed, document: string): string {
  const written = document.slice(range[0], range[1]);
  // go-yaml has one escape more, and keeps each empty line below an escaped line break.
  if (type === "QUOTE_DOUBLE" && /\\['\r\n]/.test(written)) {
    const standard = written.replace(/\\\r?\n([ \t\r\n]*)|\\./gs, (sequence, blanks?: string) =>
      blanks?.includes("\n") ? blanks.replace(/[^\n]/g, "").replaceAll("\n", "\\n") : sequence.replace("\\'", "'"),
    );
    return CST.resolveAsScalar({ type: "double-quoted-scalar", source: standard, offset: 0, indent: 0 }).value;
  }
  if (type?.startsWith("BLOCK") && !/[^\n]/.test(source)) return textOfBlankBlock(written);
  // It adds no line break to a block that the text ends in.
  const isCutOff = type?.startsWith("BLOCK") && range[1] === document.length && endsInContent(written, source);
  return isCutOff ? source.replace(/\n$/, "") : source;
}

/** Whether a block's last line holds more than its indentation. */
function endsInContent(written: string, text: string): boolean {
  const lead = (lines: string) => /^ *(?=[^ \r\n])/m.exec(lines)?.[0].length ?? 0;
  const indent = lead(written.slice(written.indexOf("\n"))) - lead(text);
  return written.length - written.lastIndexOf("\n") - 1 > indent;
}

/** The library takes such a block for empty, and does not say from which column a stated indentation counts. */
function textOfBlankBlock(written: string): string {
  const [header = "", ...lines] = written.split(/\r\n?|\n/);
  const stated = Number(/^.[+-]?(\d)/.exec(header)?.[1] ?? Number.POSITIVE_INFINITY);
  if (lines.some((line) => line.length > stated)) {
    throw new LimitError(
      "helmproof cannot read a YAML block scalar that states its indentation and holds only spaces.",
    );
  }
  return /^.\d?\+/.test(header) ? "\n".repeat(Math.max(lines.length - 1, 0)) : "";
}

/** A literal block's text with the sources of its lines, so that YAML inside it leads back to the file too. */
export function blockText(text: string, { document, start }: YamlSource): Text | undefined {
  const source = document.value;
  const pieces: Text["pieces"][number][] = [];
  let lineStart = source.indexOf("\n", start) + 1;
  for (const [, line = "", ending] of text.matchAll(/(?!$)([^\n]*)(\n?)/g)) {
    const found = source.indexOf("\n", lineStart);
    const lineEnd = found === -1 ? source.length : found;
    const contentEnd = source[lineEnd - 1] === "\r" ? lineEnd - 1 : lineEnd;
    const from = contentEnd - line.length;
    if (from < lineStart || !source.startsWith(line, from) || (ending && found === -1)) return undefined;
    const runs =
      contentEnd === lineEnd
        ? [[from, lineEnd + (ending ? 1 : 0)]]
        : [
            [from, contentEnd],
            [lineEnd, lineEnd + (ending ? 1 : 0)],
          ];
    for (const [runStart = 0, runEnd] of runs) pieces.push(...sliceText(document, runStart, runEnd).pieces);
    lineStart = lineEnd + 1;
  }
  return pieces.length > 0 ? { value: text, pieces } : undefined;
}
