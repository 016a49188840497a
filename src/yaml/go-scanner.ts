import { YamlError } from "./error.ts";
import { isBlank, type Lexeme } from "./lexemes.ts";
import type { Dialect } from "./scalar.ts";

const ESCAPE = /\\(?:x[\da-fA-F]{2}|u([\da-fA-F]{4})|U([\da-fA-F]{8})|[0abt\tnvfre "'\\N_LP\r\n]|(.?))/gs;
const ANCHOR_NAME = /^[&*][\w-]+(?:$|[:?].)/;
const TAG = /^!(?:<[\w;/?:@&=+$,.!~*'()[\]%-]+>|[\w;/?:@&=+$.!~*'()%-]*)$/;
const DOCUMENT_MARK = /\n(?:---|\.\.\.)[ \t\r\n]/;
const LONGEST_KEY = 1024;
const UNPRINTABLE = /[^\t\n\r\x20-\x7e\x85\xa0-\ud7ff\ue000-\ufffd\u{10000}-\u{10ffff}]/u;

/** Refuses a lexeme that YAML 1.2 allows and go-yaml's scanner does not. */
export function checkLexeme(lexeme: Lexeme, dialect: Dialect): YamlError | undefined {
  const { type, source, offset } = lexeme;
  if (type?.endsWith("quoted-scalar") && DOCUMENT_MARK.test(source)) {
    return new YamlError("a closing quote is missing", offset);
  }
  if (type === "double-quoted-scalar") return checkEscapes(lexeme);
  if ((type === "alias" || type === "anchor") && !ANCHOR_NAME.test(source)) {
    return new YamlError(`an unquoted value that starts with \`${source[0]}\` is read as a YAML ${type}`, offset);
  }
  if (type === "tag" && (!TAG.test(source) || (source === "!" && dialect === "yamldecode"))) {
    return new YamlError("an unquoted value that starts with `!` is read as a YAML tag", offset);
  }
  return undefined;
}

export function checkCharacters(text: string, start: number, end: number): YamlError | undefined {
  const offset = text.slice(start, end).search(UNPRINTABLE);
  return offset === -1 ? undefined : new YamlError("YAML does not allow control characters", start + offset);
}

function checkEscapes({ source, offset }: Lexeme): YamlError | undefined {
  for (const match of source.matchAll(ESCAPE)) {
    const [, short, long, unknown] = match;
    const code = Number.parseInt(short ?? long ?? "0", 16);
    if (unknown !== undefined || (code >= 0xd800 && code <= 0xdfff) || code > 0x10ffff) {
      return new YamlError(
        "a backslash in double quotes starts an escape that YAML does not have",
        offset + match.index,
      );
    }
  }
  return undefined;
}

/** Follows the lexemes, and refuses a tab wherever go-yaml would look for a key or measure indentation. */
export class TabCheck {
  #keyMayStart = true;
  #afterPlain = false;
  #header = "";

  next(lexeme: Lexeme): YamlError | undefined {
    const tab = lexeme.source.includes("\t") ? this.#refusedTab(lexeme) : -1;
    const { type, source, offset } = lexeme;
    if (type === "block-scalar-header") this.#header = source;
    if (type === "newline") this.#keyMayStart = true;
    else if (type !== "space" && type !== "signal") {
      this.#keyMayStart = type === "seq-item-ind" || type === "explicit-key-ind" || type === "block-scalar";
      this.#afterPlain = type === "plain";
    }
    return tab === -1 ? undefined : new YamlError("YAML does not allow a tab as indentation", offset + tab);
  }

  #refusedTab({ type, source, inFlow, column, ownerColumn }: Lexeme): number {
    if (type === "plain") return tabLeftOf(ownerColumn + 1, source, /(?<=\n) *\t/g);
    if (type === "block-scalar") {
      const stated = /[1-9]/.exec(this.#header);
      // Unless the header states it, the first line sets the indentation, and go-yaml is still measuring at its tab.
      const measured = (/^(?: *\r?\n)*( *\t?)/.exec(source)?.[1] ?? "").length;
      const indent = stated ? Math.max(ownerColumn, 0) + Number(stated[0]) : Math.max(measured, ownerColumn + 1);
      return tabLeftOf(indent, source, /^ *\t/gm);
    }
    if (type !== "space" || !this.#keyMayStart) return -1;
    const tab = source.indexOf("\t");
    // A plain scalar takes the blanks that follow it, and minds only a tab that stands for indentation.
    return (this.#afterPlain ? column + tab <= ownerColumn : !inFlow) ? tab : -1;
  }
}

function tabLeftOf(column: number, source: string, leadingTabs: RegExp): number {
  for (const { 0: lead, index } of source.matchAll(leadingTabs)) {
    if (lead.length <= column) return index + lead.length - 1;
  }
  return -1;
}

/** Follows the lexemes, and refuses a `?` or a colon inside brackets or braces that is too far from its key's start. */
export class FlowKeyCheck {
  readonly #text: string;
  #first: Lexeme | undefined;

  constructor(text: string) {
    this.#text = text;
  }

  next(lexeme: Lexeme): YamlError | undefined {
    const { type, offset, inFlow } = lexeme;
    if (!inFlow || type === "comma" || type?.startsWith("flow-")) this.#first = undefined;
    else if (!isBlank(lexeme)) this.#first ??= lexeme;
    if (type === "explicit-key-ind" && this.#first && this.#first !== lexeme) {
      return new YamlError("a value with `?` must be quoted inside brackets or braces", offset);
    }
    if (type !== "map-value-ind" || !this.#first || this.#first.type === "explicit-key-ind") return undefined;
    const key = this.#text.slice(this.#first.offset, offset);
    if (key.includes("\n")) {
      return new YamlError("a comma is missing, or a key is not on one line with its colon", this.#first.offset);
    }
    const isTooLong = key.length > LONGEST_KEY && [...key].length > LONGEST_KEY;
    return isTooLong ? new YamlError(`a key is longer than ${LONGEST_KEY} characters`, offset) : undefined;
  }
}
