import { isSymbol, type Token, type TokenKind } from "./tokens.ts";

/** After these, a minus is a sign. */
const BEFORE_SIGN = "( { [ = : , ? + * / % - == != > >= < <= && || !".split(" ");

/** Tokens of one line, with a space wherever `terraform fmt` puts one. */
export function spaced(tokens: readonly Token[]): string {
  return tokens
    .map((token, index) => {
      const next = tokens[index + 1];
      return next && spaceBetween(token, next, tokens[index - 1]) ? `${token.text} ` : token.text;
    })
    .join("");
}

/** 1 for a token that opens a bracket, and -1 for one that closes it. */
export function nesting(token: Token): number {
  if (token.kind === "open-sequence" || isSymbol(token, "(", "[", "{")) return 1;
  return token.kind === "close-sequence" || isSymbol(token, ")", "]", "}") ? -1 : 0;
}

/** The first rule that fits decides. */
function spaceBetween(left: Token, right: Token, before: Token | undefined): boolean {
  if (right.kind === "newline" || isSymbol(right, ".", ",", "...") || isSymbol(left, ".")) return false;
  if ((left.kind === "name" && isSymbol(right, "(", "::")) || (isSymbol(left, "::") && right.kind === "name"))
    return false;
  if (isSymbol(left, ",")) return true;
  if (is(left, "text", "open-quote", "open-heredoc") || is(right, "text", "close-quote", "close-heredoc")) return false;
  if (left.text === "in" && before?.kind === "name") return true;
  if (isSymbol(right, "[") && (is(left, "name", "number") || nesting(left) < 0)) return false;
  if (isSymbol(left, "!")) return false;
  if (isSymbol(left, "-")) return before !== undefined && !isSymbol(before, ...BEFORE_SIGN);
  if (isSymbol(left, "{") || isSymbol(right, "}")) return !(isSymbol(left, "{") && isSymbol(right, "}"));
  if (left.kind === "open-sequence") return isSymbol(right, "{");
  if (right.kind === "close-sequence") return isSymbol(left, "}");
  if (left.kind === "close-sequence" && right.kind === "open-sequence") return false;
  return nesting(left) <= 0 && nesting(right) >= 0;
}

function is(token: Token, ...kinds: TokenKind[]): boolean {
  return kinds.includes(token.kind);
}
