import { printable } from "../output/printable.ts";
import { code, type Phrase } from "../report/phrase.ts";

const PHRASE_CHARACTERS = 1000;
// GitHub finds mentions, references and bare links after it has read the Markdown, so only code keeps them as text.
const BECOMES_A_LINK = /@|:\/\/|www\.|#\d|\bGH-\d|\b[0-9a-f]{7,40}\b/i;

/** A phrase as one line of Markdown in which nothing but its code spans has any effect. */
export function inline(phrase: Phrase): string {
  return render(phrase, codeSpan);
}

/** The same for a table's cell, where even code must escape a pipe. */
export function cell(phrase: Phrase): string {
  // Parsers disagree on a backslash before an escaped pipe, so a look-alike stands in there.
  return render(phrase, (text) => codeSpan(text.replaceAll("\\|", "\\\u2223").replaceAll("|", "\\|")));
}

/** A plain sentence of a report, whose `code` parts are marked with backticks. */
export function sentence(text: string): Phrase {
  return text.split(/`([^`]+)`/).map((part, index) => (index % 2 === 1 ? code(part) : part));
}

/** Code inside raw HTML, such as a `<summary>`, where Markdown is not read. */
export function htmlCode(text: string): string {
  const safe = shorten(printable(text), PHRASE_CHARACTERS).replace(/[&<>"`*_[\]\\]/g, (c) => `&#${c.charCodeAt(0)};`);
  return `<code>${safe}</code>`;
}

/** The lines are kept as they are. The fence is longer than any run of backticks in them, so none can close it. */
export function fenced(language: string, lines: readonly string[]): string {
  const fence = "`".repeat(Math.max(3, longestBacktickRun(lines.join("\n")) + 1));
  return [`${fence}${language}`, ...lines, fence].join("\n");
}

export function table(header: readonly string[], rows: readonly (readonly string[])[]): string {
  return [header, header.map(() => "---"), ...rows].map(tableRow).join("\n");
}

export function tableRow(cells: readonly string[]): string {
  return `| ${cells.join(" | ")} |`;
}

export function paragraphs(...blocks: readonly (string | false | undefined)[]): string {
  return blocks.filter(Boolean).join("\n\n");
}

/** The leading items that fit in a number of bytes, with a line break or two after each. */
export function fitting(items: readonly string[], bytes: number): string[] {
  let room = bytes;
  const end = items.findIndex((item) => {
    room -= Buffer.byteLength(item) + 2;
    return room < 0;
  });
  return items.slice(0, end === -1 ? undefined : end);
}

export function shorten(text: string, characters: number): string {
  if (text.length <= characters) return text;
  return `${text.slice(0, Math.max(0, characters - 1)).replace(/[\uD800-\uDBFF]$/, "")}…`;
}

interface Piece {
  text: string;
  readonly isCode: boolean;
}

function render(phrase: Phrase, asCode: (text: string) => string): string {
  let room = PHRASE_CHARACTERS;
  const parts = phrase.map((part): Piece => {
    const text = room > 0 ? shorten(printable(typeof part === "string" ? part : part.code), room) : "";
    room -= text.length;
    return { text, isCode: typeof part !== "string" };
  });
  const words = merged(parts).flatMap((part) =>
    part.isCode ? part : part.text.split(/(\s+)/).map((text) => ({ text, isCode: BECOMES_A_LINK.test(text) })),
  );
  const markdown = merged(words).map(({ text, isCode }) => (isCode ? asCode(text) : escapeText(text)));
  // At the start of a line, these would open a heading or a list.
  return markdown
    .join("")
    .trim()
    .replace(/^(\d*)([#+=-]|(?<=\d)[.)](?=\s|$))/, "$1\\$2");
}

/** Two code spans side by side would read as one with other delimiters. */
function merged(pieces: readonly Piece[]): Piece[] {
  const result: Piece[] = [];
  for (const piece of pieces.filter(({ text }) => text !== "")) {
    const last = result.at(-1);
    if (last?.isCode === piece.isCode) last.text += piece.text;
    else result.push({ ...piece });
  }
  return result;
}

function escapeText(text: string): string {
  return text.replace(/[\\`*_[\]<>&|~$!]/g, "\\$&");
}

function codeSpan(text: string): string {
  const ticks = "`".repeat(longestBacktickRun(text) + 1);
  const padding = /^[` ]|[` ]$/.test(text) && text.trim() !== "" ? " " : "";
  return `${ticks}${padding}${text}${padding}${ticks}`;
}

function longestBacktickRun(text: string): number {
  return (text.match(/`+/g) ?? []).reduce((longest, run) => Math.max(longest, run.length), 0);
}
