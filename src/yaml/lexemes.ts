import { CST, Lexer } from "yaml";
import { insideOfFlow } from "./flow.ts";

export interface Lexeme {
  /** `signal` is one of the lexer's own marks, which takes up no text. */
  readonly type: CST.TokenType | "plain" | "block-scalar" | "signal" | null;
  readonly source: string;
  readonly offset: number;
  readonly column: number;
  /** Whether it lies between the brackets of a flow collection. */
  readonly inFlow: boolean;
  /** The column of the last key or dash outside brackets, to which a value belongs. -1 before the first. */
  readonly ownerColumn: number;
}

const SIGNALS: readonly string[] = [CST.DOCUMENT, CST.SCALAR, CST.FLOW_END];

/** The `yaml` package's lexemes with their places, cut as go-yaml would cut them. */
export function* lexemesOf(text: string, start: number): Generator<Lexeme> {
  let [offset, lineStart, depth, ownerColumn] = [start, start, 0, -1];
  let keyColumn: number | undefined;
  let scalarType: "plain" | "block-scalar" = "plain";
  let scalarIsNext = false;
  const lexer = lenientLexer(() => depth > 0 || (scalarType === "plain" && /["']/.test(text.charAt(offset))));

  function* sources(): Generator<string> {
    for (const source of lexer.lex(text.slice(start))) {
      const [from, wasInFlow] = [offset + source.length, depth > 0];
      yield source;
      if (wasInFlow || depth === 0) continue;
      yield* insideOfFlow(text, from);
      lexer.pos += offset - from;
    }
  }

  for (const source of sources()) {
    const isSignal: boolean = !scalarIsNext && SIGNALS.includes(source);
    const type: Lexeme["type"] = scalarIsNext ? scalarType : isSignal ? "signal" : CST.tokenType(source);
    if (type === "flow-map-end" || type === "flow-seq-end") depth = Math.max(depth - 1, 0);
    const lexeme = { type, source, offset, column: offset - lineStart, inFlow: depth > 0, ownerColumn };
    yield type === "tag" ? { ...lexeme, source: plainTag(source) } : lexeme;
    scalarIsNext = isSignal && source === CST.SCALAR;
    if (isSignal) continue;

    if (depth === 0) {
      if (!isBlank(lexeme) && type !== "byte-order-mark") keyColumn ??= lexeme.column;
      if (startsBlockEntry(lexeme)) ownerColumn = keyColumn ?? lexeme.column;
      if (startsBlockEntry(lexeme) || type === "newline" || type === "block-scalar") keyColumn = undefined;
    }
    if (type === "flow-map-start" || type === "flow-seq-start") depth += 1;
    if (type === "block-scalar-header") {
      scalarType = "block-scalar";
      const statesIndent = /[1-9]/.test(source);
      lexer.indentNext = Math.max(ownerColumn + 1, 1, statesIndent ? 0 : longestBlankLineBelow(text, offset));
      lexer.blockScalarKeep ||= statesIndent;
    }
    if (type === "block-scalar") scalarType = "plain";
    const lastBreak = type === "byte-order-mark" ? 0 : source.lastIndexOf("\n");
    if (lastBreak !== -1) lineStart = offset + lastBreak + 1;
    offset += source.length;
  }
}

export function isBlank({ type }: Lexeme): boolean {
  return type === "space" || type === "newline" || type === "comment" || type === "signal";
}

export function startsBlockEntry({ type, inFlow }: Lexeme): boolean {
  return !inFlow && (type === "map-value-ind" || type === "seq-item-ind" || type === "explicit-key-ind");
}

/** go-yaml counts the blank lines that open a block scalar towards its indentation. */
function longestBlankLineBelow(text: string, header: number): number {
  const blankLines = /[^\n]*\n((?: *\r?\n)*)/y;
  blankLines.lastIndex = header;
  return (blankLines.exec(text)?.[1] ?? "").split(/\r?\n/).reduce((most, { length }) => Math.max(most, length), 0);
}

/** Replaces what go-yaml allows in a tag and YAML 1.2 does not. No offset moves. */
function plainTag(tag: string): string {
  return /^!(?:[\w-]+!|<)/.test(tag) ? tag : tag.replace(/(?<!^!?)!|[,[\]]/g, "_");
}

/** The lexer has no options, so it is steered through its private members. */
interface SteeredLexer extends Pick<Lexer, "lex"> {
  pos: number;
  /** The indentation that it asks of a value's further lines. */
  indentNext: number;
  /** Whether the blank lines at the end of a block scalar are a part of its lexeme. */
  blockScalarKeep: boolean;
  pushTag(): Generator<string, number>;
  pushUntil(isEnd: (character: string | undefined) => boolean): Generator<string, number>;
}

/**
 * YAML 1.2 wants the further lines of a flow collection or a quoted scalar indented, and go-yaml does not care. It also
 * ends a tag only at a blank.
 */
function lenientLexer(isInside: () => boolean): SteeredLexer {
  const lexer = new Lexer() as unknown as SteeredLexer;
  lexer.pushTag = () => lexer.pushUntil((character = " ") => " \t\r\n".includes(character));
  let indent = 0;
  return Object.defineProperty(lexer, "indentNext", {
    get: () => (isInside() ? 0 : indent),
    set(next: number) {
      indent = next;
    },
  });
}
