import { CST, Lexer } from "yaml";

export interface Lexeme {
  /** `signal` is one of the lexer's own marks, which takes up no text. */
  readonly type: CST.TokenType | "plain" | "block-scalar" | "signal" | null;
  readonly source: string;
  readonly offset: number;
  readonly column: number;
  /** Whether it lies between the brackets of a flow collection. */
  readonly inFlow: boolean;
}

const SIGNALS: readonly string[] = [CST.DOCUMENT, CST.SCALAR, CST.FLOW_END];

/** The `yaml` package's lexemes with their places, cut as go-yaml would cut them. */
export function* lexemesOf(text: string, start: number): Generator<Lexeme> {
  let [offset, lineStart, depth] = [start, start, 0];
  let scalarType: "plain" | "block-scalar" = "plain";
  let scalarIsNext = false;
  const lexer = lenientLexer(() => depth > 0 || (scalarType === "plain" && /["']/.test(text.charAt(offset))));
  for (const source of lexer.lex(text.slice(start))) {
    const isSignal: boolean = !scalarIsNext && SIGNALS.includes(source);
    const type: Lexeme["type"] = scalarIsNext ? scalarType : isSignal ? "signal" : CST.tokenType(source);
    if (type === "flow-map-end" || type === "flow-seq-end") depth = Math.max(depth - 1, 0);
    yield { type, source, offset, column: offset - lineStart, inFlow: depth > 0 };
    scalarIsNext = isSignal && source === CST.SCALAR;
    if (isSignal) continue;

    if (type === "flow-map-start" || type === "flow-seq-start") depth += 1;
    if (type === "block-scalar-header") scalarType = "block-scalar";
    if (type === "block-scalar") scalarType = "plain";
    const lastBreak = type === "byte-order-mark" ? 0 : source.lastIndexOf("\n");
    if (lastBreak !== -1) lineStart = offset + lastBreak + 1;
    offset += source.length;
  }
}

export function isBlank({ type }: Lexeme): boolean {
  return type === "space" || type === "newline" || type === "comment" || type === "signal";
}

/**
 * YAML 1.2 wants the further lines of a flow collection or a quoted scalar indented, and go-yaml does not care. The
 * lexer has no option for that, so the field that holds the indentation it asks for reads as zero inside one.
 */
function lenientLexer(isInside: () => boolean): Lexer {
  let indent = 0;
  return Object.defineProperty(new Lexer(), "indentNext", {
    get: () => (isInside() ? 0 : indent),
    set(next: number) {
      indent = next;
    },
  });
}
