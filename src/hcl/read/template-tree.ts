import type { TemplatePart } from "../syntax.ts";
import type { Scanner } from "./scanner.ts";
import type { SequenceToken, TemplateToken, TextToken } from "./template-tokens.ts";

/** Nests the flat tokens of a template by their directives. */
export function nestTokens(scanner: Scanner, tokens: readonly TemplateToken[]): TemplatePart[] {
  let next = 0;

  function readParts(): TemplatePart[] {
    const parts: TemplatePart[] = [];
    for (let token = tokens[next]; token && !isCloser(token); token = tokens[next]) {
      next += 1;
      if (token.kind === "text") addText(scanner, parts, token);
      else parts.push(scanner.nested(() => readSequence(token)));
    }
    return parts;
  }

  function readSequence(token: SequenceToken): TemplatePart {
    const close = (closer: string) => {
      const last = tokens[next++];
      if (last?.kind !== closer) scanner.fail(`This ${token.kind} is not closed with %{ ${closer} }.`, token.start);
      return scanner.span(token.start, last?.end);
    };
    if (token.kind === "interpolation") {
      return { kind: "interpolation", span: scanner.span(token.start, token.end), expression: token.expression };
    }
    const body = readParts();
    if (token.kind === "for") return { kind: "repeat", span: close("endfor"), ...token.loop, body };
    if (token.kind !== "if") return unexpected(token);
    const hasElse = tokens[next]?.kind === "else";
    if (hasElse) next += 1;
    const whenFalse = hasElse ? readParts() : [];
    return { kind: "if", span: close("endif"), condition: token.expression, whenTrue: body, whenFalse };
  }

  function unexpected(token: TemplateToken): never {
    return scanner.fail(`This %{ ${token.kind} } closes nothing.`, token.start);
  }

  const parts = readParts();
  const stray = tokens[next];
  if (stray) unexpected(stray);
  // A lone interpolation keeps its type. One with text beside it gives a string, even if that text was stripped.
  if (parts.length === 1 && parts[0]?.kind === "interpolation" && tokens.length > 1) {
    const { end } = parts[0].span;
    parts.push({ kind: "text", span: { file: scanner.file, start: end, end }, text: "" });
  }
  return parts;
}

function isCloser(token: TemplateToken): boolean {
  return token.kind === "else" || token.kind === "endif" || token.kind === "endfor";
}

/** Joins text to the part before it, where both map to the source one to one. */
function addText(scanner: Scanner, parts: TemplatePart[], { start, end, text }: TextToken): void {
  if (text === "") return;
  const span = scanner.span(start, end);
  const last = parts.at(-1);
  if (last?.kind === "text" && last.span.end === span.start) {
    const joined = last.text + text;
    if (span.end - last.span.start === joined.length) {
      parts[parts.length - 1] = { kind: "text", span: { ...last.span, end: span.end }, text: joined };
      return;
    }
  }
  parts.push({ kind: "text", span, text });
}
