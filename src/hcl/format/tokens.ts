/** `text` is literal text in a string or heredoc, and `sequence` the `${` or `%{` that interrupts it. */
export type TokenKind =
  | "newline"
  | "comment"
  | "name"
  | "number"
  | "symbol"
  | "open-quote"
  | "close-quote"
  | "open-heredoc"
  | "close-heredoc"
  | "text"
  | "open-sequence"
  | "close-sequence";

export interface Token {
  readonly kind: TokenKind;
  readonly text: string;
}

/** What encloses the current position. A heredoc ends at its `name`. */
type Scope = { readonly kind: "braces" | "sequence" | "quotes" } | { readonly kind: "heredoc"; readonly name: string };

type Rules = readonly (readonly [TokenKind, RegExp])[];

const BLANKS = /[ \t]*/y;
const LINE = /[^\r\n]*(?=\r?\n)/y;
const OPEN_SEQUENCE = ["open-sequence", /[$%]\{~?/y] as const;
const CODE: Rules = [
  ["newline", /\r?\n/y],
  ["comment", /(?:#|\/\/)[^\n]*\n?|\/\*[\s\S]*?(?:\*\/|$)/y],
  ["name", /[\p{ID_Start}_][\p{ID_Continue}-]*/uy],
  ["number", /\d(?:\.*(?:\d|[eE][+-]?\d))*/y],
  ["open-quote", /"/y],
  ["open-heredoc", /<<-?[\p{ID_Start}_][\p{ID_Continue}-]*\r?\n/uy],
  ["symbol", /[=!<>]=|=>|&&|\|\||::|\.\.\.|./suy],
];
const RULES: Readonly<Record<Scope["kind"], Rules>> = {
  braces: CODE,
  sequence: [["close-sequence", /~?\}/y], ...CODE],
  quotes: [["close-quote", /"/y], OPEN_SEQUENCE, ["text", /\$\$\{|%%\{|\\.|[^"\\$%]+|./suy]],
  heredoc: [OPEN_SEQUENCE, ["text", /\$\$\{|%%\{|[^$%\n]*\n|[^$%\n]+|./suy]],
};

/** Every character but the blanks between tokens of code. The parser keeps no comments or punctuation to lay out. */
export function tokenise(source: string): Token[] {
  const tokens: Token[] = [];
  const scopes: Scope[] = [];
  for (let at = 0; ; ) {
    const scope = scopes.at(-1) ?? { kind: "braces" };
    if (scope.kind === "braces" || scope.kind === "sequence") at += matchAt(BLANKS, source, at)?.length ?? 0;
    const token = readToken(source, at, scope);
    if (!token) return tokens;
    tokens.push(token);
    at += token.text.length;
    const opened = scopeOpenedBy(token);
    if (opened) scopes.push(opened);
    else if (token.kind.startsWith("close-") || isSymbol(token, "}")) scopes.pop();
  }
}

export function isSymbol(token: Token | undefined, ...symbols: string[]): boolean {
  return token?.kind === "symbol" && symbols.includes(token.text);
}

function readToken(source: string, at: number, scope: Scope): Token | undefined {
  if (scope.kind === "heredoc" && source[at - 1] === "\n") {
    const line = matchAt(LINE, source, at);
    if (line?.trim() === scope.name) return { kind: "close-heredoc", text: line };
  }
  for (const [kind, pattern] of RULES[scope.kind]) {
    const text = matchAt(pattern, source, at);
    if (text) return { kind, text };
  }
  return undefined;
}

function scopeOpenedBy(token: Token): Scope | undefined {
  if (token.kind === "open-heredoc") return { kind: "heredoc", name: token.text.replace(/^<<-?/, "").trimEnd() };
  if (token.kind === "open-quote") return { kind: "quotes" };
  if (token.kind === "open-sequence") return { kind: "sequence" };
  return isSymbol(token, "{") ? { kind: "braces" } : undefined;
}

function matchAt(pattern: RegExp, source: string, at: number): string | undefined {
  pattern.lastIndex = at;
  return pattern.exec(source)?.[0];
}
