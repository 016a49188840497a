// Reads the YAML that charts commonly hold and print, many times faster than a general parser, as go-yaml would.
// It refuses nothing: at whatever is unusual or wrong, it gives up.
import { LIMITS } from "../limits.ts";
import { Memo } from "../memo.ts";
import { isJsonObject } from "../value/path.ts";
import type { Json } from "../value/value.ts";
import { goNumberKey, resolvePlain } from "./scalar.ts";

/** Control characters, and what go-yaml takes for a line break or a byte order mark. */
const UNUSUAL_CHARACTER = /[^\t\n\x20-\x7e\xa0-\u2027\u202a-\ufefe\uff00-\ufffd]/;
const DOCUMENT_START = /^---(?: +(?:#.*)?)?\n/m;
const OTHER_MARK = /(?:^|\n)(?:---|\.\.\.)/;

/** Up to a comment, a tab, or a colon that ends a key. */
const WORDS = /[^ \t\n:]*(?:(?::(?![ \t\n])| +(?=[^ \t\n#:]|:[^ \t\n]))[^ \t\n:]*)*/y;
const PLAIN = new RegExp(String.raw`(?!$|[\s,[\]{}#&*!|>'"%@\x60]|[-?:]\s)${WORDS.source}`, "y");
const PLAIN_IN_FLOW =
  /(?:[\w./$(+~<]|-(?=\w))[\w./$()+~<>=@*-]*(?:(?::(?=[\w/])| +(?=[\w./$(<-]))[\w./$()+~<>=@*-]*)*/y;
const QUOTED = /"[^"\\]*(?:\\[\s\S][^"\\]*)*"|'[^']*(?:''[^']*)*'/y;
const COLON = / *:(?=[ \n])/y;
const DASH = /-(?=[ \n])/y;
const ANCHOR = /&[\w-]+(?=[ \n])/y;
const ALIAS = /\*[\w-]+(?=[ \n,\]}])/y;
const BLOCK_HEADER = /[|>](?:[1-9]?[+-]?|[+-][1-9])(?: +(?:#.*)?)?\n/y;
const SPACES = / */y;
const BLANKS = /[ \n]*/y;
const COMMENTS_AND_BLANKS = /[ \n]*(?:(?<![^ \n])#.*[ \n]*)*/y;

const FOLD = /(?<![ \t])[ \t]*\n[ \t\n]*/g;
const ESCAPE_OR_FOLD = /\\(?:x[\da-fA-F]{2}|u[\da-fA-F]{4}|U[\da-fA-F]{8}|\n[ \t\n]*|.)|[ \t\n]+/g;
const ESCAPES: Readonly<Record<string, string>> = { n: "\n", t: "\t", r: "\r", " ": " ", '"': '"', "\\": "\\" };

/** Of a key or an indentation. */
const MOST_COLUMNS = 1000;
const UNUSUAL = Symbol("unusual");

/** Each document, with null for an empty one. Undefined where only an exact reader can tell. */
export function readQuickly(written: string): Json[] | undefined {
  const text = written.replaceAll("\r\n", "\n");
  if (UNUSUAL_CHARACTER.test(text)) return undefined;
  try {
    const readers = (text.includes("---") ? text.split(DOCUMENT_START) : [text]).map((part) => new Reader(part));
    const documents = readers.map((reader) => reader.document());
    return readers.some(({ hasAnchors }) => hasAnchors) && !expandsWithinLimits(documents) ? undefined : documents;
  } catch (error) {
    // A regular expression throws a RangeError when it runs out of stack.
    if (error === UNUSUAL || error instanceof RangeError) return undefined;
    throw error;
  }
}

class Reader {
  readonly #text: string;
  readonly #lacksLastBreak: boolean;
  /** An anchor has no value until its node is complete. */
  readonly #anchors = new Map<string, Json | undefined>();
  #at = 0;
  /** Of what follows the last node, or -1 at the end. */
  #column = 0;
  #depth = 0;
  #mergedKeys = 0;

  constructor(text: string) {
    this.#lacksLastBreak = !text.endsWith("\n");
    this.#text = this.#lacksLastBreak ? `${text}\n` : text;
  }

  get hasAnchors(): boolean {
    return this.#anchors.size > 0;
  }

  document(): Json {
    if (OTHER_MARK.test(this.#text)) throw UNUSUAL;
    this.#nextLine();
    const root = this.#column === -1 ? null : this.#node(-1);
    if (this.#column !== -1 || typeof root !== "object") throw UNUSUAL;
    return root;
  }

  /** `outer` is the column of the key or dash that it belongs to. */
  #node(outer: number): Json {
    if (++this.#depth > LIMITS.yamlDepth / 2) throw UNUSUAL;
    const column = this.#column;
    const key = this.#sees(DASH) ? null : this.#key();
    const node = key === null ? this.#list(column) : key === undefined ? this.#inline(outer) : this.#map(column, key);
    this.#depth -= 1;
    return node;
  }

  #list(column: number): Json[] {
    const items: Json[] = [];
    while (this.#column === column && this.#skip(DASH)) items.push(this.#value(column, false));
    return items;
  }

  #map(column: number, first: string): Json {
    const map: Record<string, Json> = {};
    for (let key: string | undefined = first; key !== undefined; key = this.#key()) {
      const value = this.#value(column, true);
      if (key === "<<") this.#merge(map, value);
      else map[key] = value;
      if (this.#column < column) return map;
      if (this.#column > column) break;
    }
    throw UNUSUAL;
  }

  /** Each merge copies keys, so they could take quadratic time. */
  #merge(map: Record<string, Json>, value: Json): void {
    this.#mergedKeys += isJsonObject(value) ? Object.keys(value).length : Number.POSITIVE_INFINITY;
    if (this.#mergedKeys > this.#text.length) throw UNUSUAL;
    Object.assign(map, value);
  }

  /** Undefined, and nothing is taken, if no key stands here. */
  #key(): string | undefined {
    const start = this.#at;
    const isPlain = this.#skip(PLAIN);
    const end = isPlain || this.#skip(QUOTED) ? this.#at : start;
    if (end > start && this.#skip(COLON)) return this.#keyOf(this.#text.slice(start, end), isPlain, start);
    this.#at = start;
    return undefined;
  }

  #keyOf(written: string, isPlain: boolean, start: number): string {
    const key = isPlain ? plainKey(written) : unquoted(written);
    const isOdd = !isPlain && (key === "<<" || written.includes("\n"));
    if (isOdd || key === "__proto__" || this.#at - start > MOST_COLUMNS) throw UNUSUAL;
    return key;
  }

  /** What follows a colon or a dash. */
  #value(outer: number, isOfKey: boolean): Json {
    const start = this.#at;
    this.#skip(SPACES);
    const anchor = this.#text[this.#at] === "&" ? this.#take(ANCHOR).slice(1) : undefined;
    if (anchor) {
      this.#anchors.set(anchor, undefined);
      this.#skip(SPACES);
    }
    const next = this.#text[this.#at];
    let value: Json = null;
    if (next === "\n" || next === "#") {
      this.#nextLine();
      if (anchor && this.#text[this.#at] === "*") throw UNUSUAL;
      if (this.#column > outer || (isOfKey && this.#column === outer && this.#sees(DASH))) value = this.#node(outer);
    } else if (isOfKey || anchor) {
      if (anchor && next === "*") throw UNUSUAL;
      value = this.#inline(outer);
    } else {
      this.#column = outer + 1 + this.#at - start;
      value = this.#node(outer);
    }
    // One of the same name inside it came later, and so counts.
    if (anchor && this.#anchors.get(anchor) === undefined) this.#anchors.set(anchor, value);
    return value;
  }

  #inline(outer: number): Json {
    const start = this.#at;
    const isBlock = this.#text[start] === "|" || this.#text[start] === ">";
    const value = isBlock ? this.#block(outer) : this.#skip(PLAIN) ? this.#plain(start, outer) : this.#flow();
    this.#nextLine();
    return value;
  }

  /** Its first line has been taken, from `start`. */
  #plain(start: number, outer: number): Json {
    let text = this.#text.slice(start, this.#at);
    for (;;) {
      const end = this.#at;
      this.#skip(BLANKS);
      const indent = this.#at - this.#lineStart();
      const goesOn = indent > outer && indent < this.#at - end && (this.#text[this.#at] ?? "#") !== "#";
      if (!goesOn) {
        this.#at = end;
        return plainValue(text);
      }
      text += folded(this.#text.slice(end, this.#at)) + this.#take(WORDS);
    }
  }

  #block(outer: number): string {
    const [header = ""] = this.#take(BLOCK_HEADER).split(" ", 1);
    const start = this.#at;
    const stated = Number(/\d/.exec(header)?.[0] ?? 0);
    this.#skip(BLANKS);
    const first = this.#at - this.#lineStart();
    const indent = stated ? outer + stated : first;
    const blanks = this.#text.slice(start, this.#at);
    const isEmpty = first <= outer || this.#at === this.#text.length;
    if (outer === -1 || this.#text[this.#at] === "\t" || (isEmpty && (stated || header.includes("+")))) throw UNUSUAL;
    if (isEmpty) return "";
    if (indent > MOST_COLUMNS || first < indent || blanks.includes(`${" ".repeat(indent + 1)}\n`)) throw UNUSUAL;

    const [lines, indentation] = blockPatterns.get(indent, () => [
      new RegExp(String.raw`(?: {${indent}}.*\n| *\n)*`, "y"),
      new RegExp(`^ {1,${indent}}`, "gm"),
    ]);
    this.#at = start;
    const literal = this.#take(lines).replace(indentation, "");
    if (this.#lacksLastBreak && this.#at === this.#text.length) throw UNUSUAL;
    const text = header[0] === ">" ? literal.replace(/^([^ \t\n].*)\n(\n*)(?=[^ \t\n])/gm, foldedLine) : literal;
    if (header.includes("+")) return text;
    let end = text.length;
    while (text[end - 1] === "\n") end -= 1;
    return text.slice(0, header.includes("-") ? end : end + 1);
  }

  /** A node in brackets, or one that is written alike inside and outside of them. */
  #flow(): Json {
    const first = this.#text[this.#at];
    if (first === '"' || first === "'") return unquoted(this.#take(QUOTED));
    if (first === "*") return this.#alias();
    if (first !== "[" && first !== "{") return plainValue(this.#take(PLAIN_IN_FLOW));
    if (++this.#depth > LIMITS.yamlDepth / 2) throw UNUSUAL;
    const items: Json[] = [];
    const map: Record<string, Json> = {};
    const closing = first === "[" ? "]" : "}";
    this.#at += 1;
    while (this.#nextInFlow() !== closing) {
      if (first === "[") items.push(this.#flow());
      else map[this.#flowKey()] = this.#flow();
      if (this.#nextInFlow() === closing) break;
      if (this.#text[this.#at++] !== ",") throw UNUSUAL;
    }
    this.#at += 1;
    this.#depth -= 1;
    return first === "[" ? items : map;
  }

  #flowKey(): string {
    const start = this.#at;
    const isPlain = !this.#sees(QUOTED);
    const written = this.#take(isPlain ? PLAIN_IN_FLOW : QUOTED);
    this.#take(isPlain ? COLON : / *:/y);
    const key = this.#keyOf(written, isPlain, start);
    if (key === "<<") throw UNUSUAL;
    this.#nextInFlow();
    return key;
  }

  #nextInFlow(): string | undefined {
    this.#skip(COMMENTS_AND_BLANKS);
    return this.#text[this.#at];
  }

  #alias(): Json {
    const value = this.#anchors.get(this.#take(ALIAS).slice(1));
    if (value === undefined) throw UNUSUAL;
    return value;
  }

  /** Only a comment may be left on this one. */
  #nextLine(): void {
    const start = this.#at;
    this.#skip(COMMENTS_AND_BLANKS);
    const lineStart = this.#lineStart();
    if (lineStart < start && !this.#isIndentation(lineStart)) throw UNUSUAL;
    this.#column = this.#at === this.#text.length ? -1 : this.#at - lineStart;
  }

  #lineStart(): number {
    return this.#at === 0 ? 0 : this.#text.lastIndexOf("\n", this.#at - 1) + 1;
  }

  #isIndentation(lineStart: number): boolean {
    SPACES.lastIndex = lineStart;
    return SPACES.test(this.#text) && SPACES.lastIndex === this.#at;
  }

  #sees(pattern: RegExp): boolean {
    pattern.lastIndex = this.#at;
    return pattern.test(this.#text);
  }

  #skip(pattern: RegExp): boolean {
    const isThere = this.#sees(pattern);
    if (isThere) this.#at = pattern.lastIndex;
    return isThere;
  }

  #take(pattern: RegExp): string {
    const start = this.#at;
    if (!this.#skip(pattern) || this.#at === start) throw UNUSUAL;
    return this.#text.slice(start, this.#at);
  }
}

/** For each indentation: the lines of a block, and what to take off each. */
const blockPatterns = new Memo<[lines: RegExp, indentation: RegExp], number>();

/** Nothing else is a number, a boolean or null. */
function mayBeTyped(text: string): boolean {
  return /^(?:[-+.\d~]|[yntfo][a-z]{0,4}$)/i.test(text);
}

function plainValue(text: string): Json {
  if (!mayBeTyped(text)) return text;
  const resolved = resolvePlain(text, "helm");
  if (resolved.kind !== "number") return resolved.kind === "null" ? null : resolved.value;
  return Number(resolved.digits);
}

function plainKey(text: string): string {
  if (!mayBeTyped(text)) return text;
  const resolved = resolvePlain(text, "helm");
  if (resolved.kind === "null") throw UNUSUAL;
  return resolved.kind === "number" ? goNumberKey(resolved) : String(resolved.value);
}

function unquoted(written: string): string {
  const text = written.slice(1, -1);
  if (written[0] === "'") return text.replace(FOLD, folded).replaceAll("''", "'");
  return /[\\\n]/.test(text) ? text.replace(ESCAPE_OR_FOLD, unescaped) : text;
}

function unescaped(found: string): string {
  if (found[0] !== "\\") return found.includes("\n") ? folded(found) : found;
  if (found[1] === "\n") return folded(found).replace(" ", "");
  const code = Number.parseInt(found.slice(2), 16);
  const isCharacter = code <= 0x10ffff && (code < 0xd800 || code > 0xdfff);
  const character = isCharacter ? String.fromCodePoint(code) : ESCAPES[found.slice(1)];
  if (character === undefined) throw UNUSUAL;
  return character;
}

/** One line break becomes a space, and of several the first is dropped. */
function folded(blanks: string): string {
  return blanks.replace(/[^\n]/g, "").slice(1) || " ";
}

function foldedLine(_: string, line: string, breaks: string): string {
  return line + (breaks || " ");
}

function expandsWithinLimits(json: Json): boolean {
  let size = 0;
  const fits = (node: Json, depth: number): boolean => {
    size += 1;
    if (size > LIMITS.yamlNodes || depth > LIMITS.yamlDepth) return false;
    return typeof node !== "object" || node === null || Object.values(node).every((inner) => fits(inner, depth + 1));
  };
  return fits(json, 0);
}
