import { LIMITS } from "../../limits.ts";
import type { Span } from "../../workspace/span.ts";

export class SyntaxFault extends Error {
  constructor(
    message: string,
    readonly span: Span,
  ) {
    super(message);
  }
}

const IDENTIFIER = /[\p{ID_Start}_][\p{ID_Continue}-]*/uy;
const NEWLINE = /\r?\n/y;

/** A position in a text. HCL's tokens depend on where they stand, so the parsers read characters through this. */
export class Scanner {
  at: number;
  /** Where the last token ended, before the blanks and comments that follow it. */
  #tokenEnd = 0;
  #newlinesCount = true;
  #depth = 0;

  /** `offsets` maps a text that was unescaped, such as a JSON string, back to its file. */
  constructor(
    readonly file: string,
    readonly text: string,
    readonly offsets?: readonly number[],
  ) {
    this.at = !offsets && text.startsWith("\uFEFF") ? 1 : 0;
  }

  /** From `start` to the end of the last token, unless `end` is given. */
  span(start: number, end: number = this.#tokenEnd): Span {
    return { file: this.file, start: this.offsets?.[start] ?? start, end: this.offsets?.[end] ?? end };
  }

  fail(message: string, start: number = this.at): never {
    throw new SyntaxFault(message, this.span(start, Math.min(start + 1, this.text.length)));
  }

  /** Skips blanks and comments, and returns where the next token starts. */
  next(): number {
    const { text } = this;
    for (;;) {
      const char = text[this.at];
      if (char === " " || char === "\t") this.at += 1;
      else if (char === "\n" && !this.#newlinesCount) this.at += 1;
      else if (char === "\r" && text[this.at + 1] === "\n") this.at += 1;
      else if (char === "#" || (char === "/" && text[this.at + 1] === "/")) this.at = this.lineEnd();
      else if (char === "/" && text[this.at + 1] === "*") this.#skipBlockComment();
      else return this.at;
    }
  }

  /** The first character of the next token, or undefined at the end. */
  peek(): string | undefined {
    return this.text[this.next()];
  }

  lineEnd(): number {
    const end = this.text.indexOf("\n", this.at);
    return end === -1 ? this.text.length : end;
  }

  advance(length: number): void {
    this.at += length;
    this.#tokenEnd = this.at;
  }

  accept(token: string): boolean {
    const found = this.text.startsWith(token, this.next());
    if (found) this.advance(token.length);
    return found;
  }

  expect(token: string, where: string): void {
    if (!this.accept(token)) this.fail(`Expected ${token} ${where}.`);
  }

  /** Reads what a sticky pattern matches right here, with no blanks skipped. */
  match(pattern: RegExp): string | undefined {
    pattern.lastIndex = this.at;
    if (!pattern.test(this.text)) return undefined;
    const found = this.text.slice(this.at, pattern.lastIndex);
    this.advance(found.length);
    return found;
  }

  identifier(): string | undefined {
    this.next();
    return this.match(IDENTIFIER);
  }

  acceptKeyword(keyword: string): boolean {
    IDENTIFIER.lastIndex = this.next();
    if (!this.text.startsWith(keyword, this.at) || IDENTIFIER.exec(this.text)?.[0] !== keyword) return false;
    this.advance(keyword.length);
    return true;
  }

  /** Skips line endings, and says whether there were any. */
  skipNewlines(): boolean {
    const tokenEnd = this.#tokenEnd;
    let found = false;
    for (this.next(); this.match(NEWLINE); this.next()) found = true;
    this.#tokenEnd = tokenEnd;
    return found;
  }

  /** Reads the inside of some brackets, where a newline is either a separator or a blank. */
  inside<Node>(newlines: "separate" | "blank", read: () => Node): Node {
    const outer = this.#newlinesCount;
    this.#newlinesCount = newlines === "separate";
    const node = this.nested(read);
    this.#newlinesCount = outer;
    return node;
  }

  nested<Node>(read: () => Node): Node {
    const depth = this.#depth;
    this.deepen();
    const node = read();
    this.#depth = depth;
    return node;
  }

  /** Counts a level until the enclosing `nested` ends. Each link of `a + b + c` or `a.b.c` makes the tree deeper. */
  deepen(): void {
    this.#depth += 1;
    if (this.#depth > LIMITS.syntaxNesting) {
      this.fail(`The code is nested deeper than the limit of ${LIMITS.syntaxNesting} levels.`);
    }
  }

  #skipBlockComment(): void {
    const end = this.text.indexOf("*/", this.at + 2);
    if (end === -1) this.fail("This comment is never closed with */.");
    this.at = end + 2;
  }
}
