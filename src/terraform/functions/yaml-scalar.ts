/** How libyaml writes a string. Both `yamlencode` and the kubernetes provider print through ports of it. */
export type ScalarStyle = "plain" | "single" | "double" | "literal";

export interface ScalarPlace {
  /** Where the scalar starts on its line. */
  readonly column: number;
  /** The indentation of further lines. Undefined in a key, which cannot be folded. */
  readonly indent?: number;
}

const LINE_WIDTH = 80;
const BREAK = /[\n\u2028\u2029]/;
const UNPRINTABLE = /[^\n -~\u00a0-\ud7ff\ue000-\ufefe\uff00-\ufffd]/u;
const ESCAPED = new RegExp(`["\\\\]|${BREAK.source}|${UNPRINTABLE.source}`, "gu");
const NOT_PLAIN = /^(---|\.\.\.|[ #,[\]{}&*!|>'"%@`]|[-?]( |$))|:( |$)| #| $|^$/;
const ESCAPES = new Map(
  Array.from('\0\x07\b\t\n\v\f\r\x1b"\\\x85\u2028\u2029', (raw, at) => [raw, '0abtnvfre"\\NLP'[at]]),
);

export function hasLineBreak(text: string): boolean {
  return /[\r\n\x85\u2028\u2029]/.test(text);
}

/** A style that cannot carry the text gives way to one that can. */
export function writeScalar(text: string, wanted: ScalarStyle, place: ScalarPlace): string {
  const isPrintable = !UNPRINTABLE.test(text);
  if (wanted === "literal" && isPrintable && !/ ([\n\u2028\u2029]|$)/.test(text))
    return literal(text, place.indent ?? 0);
  if (wanted !== "plain" || !isPrintable || BREAK.test(text)) {
    return folded(`"${text.replace(ESCAPED, escapeOf)}"`, "double", place);
  }
  return NOT_PLAIN.test(text)
    ? folded(`'${text.replaceAll("'", "''")}'`, "single", place)
    : folded(text, "plain", place);
}

function escapeOf(character: string): string {
  const digits = (character.codePointAt(0) ?? 0).toString(16).toUpperCase();
  if (digits.length > 4) return `\\U${digits.padStart(8, "0")}`;
  return `\\${ESCAPES.get(character) ?? (digits.length > 2 ? `u${digits.padStart(4, "0")}` : `x${digits.padStart(2, "0")}`)}`;
}

/** A line is broken at the first space past the width. Only double quotes can protect a second space after it. */
function folded(written: string, style: ScalarStyle, { column, indent }: ScalarPlace): string {
  if (indent === undefined || column + written.length <= LINE_WIDTH) return written;
  const characters = [...written];
  let at = column;
  return characters
    .map((character, index) => {
      const isInner = style === "plain" || (index > 1 && index < characters.length - 2);
      const spaceFollows = characters[index + 1] === " ";
      const isFirstSpace = character === " " && characters[index - 1] !== " ";
      const breaks = isFirstSpace && isInner && at > LINE_WIDTH && (style === "double" || !spaceFollows);
      at = breaks ? indent + Number(spaceFollows) : at + 1;
      return breaks ? `\n${" ".repeat(indent)}${spaceFollows ? "\\" : ""}` : character;
    })
    .join("");
}

function literal(text: string, indent: number): string {
  const [last = "", beforeLast = "\n"] = [text.at(-1), text.at(-2)];
  const keeping = BREAK.test(beforeLast) ? "+" : "";
  const header = `|${/^[ \n\u2028\u2029]/.test(text) ? "2" : ""}${BREAK.test(last) ? keeping : "-"}`;
  return `${header}\n${text.replace(/^(?=.)/gm, " ".repeat(indent))}`;
}
