import type { Expression, ExpressionOf, TextSyntax } from "../syntax.ts";
import { readLoop } from "./collection.ts";
import { readExpression } from "./expression.ts";
import type { Scanner } from "./scanner.ts";
import {
  applyStripMarkers,
  removeIndentation,
  type Sequence,
  type SequenceToken,
  type TemplateToken,
  type TextToken,
} from "./template-tokens.ts";
import { nestTokens } from "./template-tree.ts";

const QUOTED_TEXT = /[^"\\$%\r\n]+|[$%]/y;
const LINE_TEXT = /[^$%\n]*\n|[^$%\n]+|[$%](?:\r|[^$%\r\n](?=\r?\n))?/y;
// HCL's scanner ends a token with each line. If a lone $ or % and one more character end the line, it ends one there too.
const RUN_END = /\n$|^[$%]./s;
const ONE_CHARACTER = /./suy;
const ESCAPE = /\\(?:[nrt"\\]|u[\da-fA-F]{4}|U[\da-fA-F]{8})/y;
const ESCAPED = new Map(Object.entries({ n: "\n", r: "\r", t: "\t", '"': '"', "\\": "\\" }));
const HEREDOC_OPENER = /<<-?[\p{ID_Start}_][\p{ID_Continue}-]*\r?\n/uy;

export function readQuoted(scanner: Scanner): ExpressionOf<"template"> {
  const start = scanner.at;
  const tokens: TemplateToken[] = [];
  scanner.advance(1);
  while (scanner.text[scanner.at] !== '"') {
    const token = readSpecial(scanner) ?? readText(scanner, QUOTED_TEXT) ?? readEscape(scanner);
    tokens.push(token ?? scanner.fail("This string is not closed with a quote on its line.", start));
  }
  scanner.advance(1);
  applyStripMarkers(tokens);
  return { kind: "template", span: scanner.span(start), syntax: "quoted", parts: nestTokens(scanner, tokens) };
}

export function readHeredoc(scanner: Scanner): Expression {
  const start = scanner.at;
  const opener = scanner.match(HEREDOC_OPENER) ?? scanner.fail("Expected a name and then a new line after <<.");
  const marker = opener.replace(/^<<-?/, "").trimEnd();
  const tokens: TemplateToken[] = [];
  for (let atLineStart = true; !(atLineStart && acceptMarker(scanner, marker)); ) {
    const token =
      readSpecial(scanner) ??
      readText(scanner, LINE_TEXT) ??
      scanner.fail("This heredoc is not closed by its name, alone on a line that ends with a newline.", start);
    tokens.push(token);
    atLineStart = token.kind === "text" && token.text.endsWith("\n");
  }
  applyStripMarkers(tokens);
  if (opener.startsWith("<<-")) removeIndentation(tokens);
  return { kind: "template", span: scanner.span(start), syntax: "heredoc", parts: nestTokens(scanner, tokens) };
}

/** Reads all of the text as a template. */
export function readBareTemplate(scanner: Scanner, syntax: TextSyntax): Expression {
  // In unescaped text any character may stand for several, so each is mapped back alone.
  const pattern = scanner.offsets ? ONE_CHARACTER : LINE_TEXT;
  const read = () => readSpecial(scanner) ?? readText(scanner, pattern);
  const tokens: TemplateToken[] = [];
  for (let token = read(); token; token = read()) tokens.push(token);
  applyStripMarkers(tokens);
  return { kind: "template", span: scanner.span(0, scanner.text.length), syntax, parts: nestTokens(scanner, tokens) };
}

function acceptMarker(scanner: Scanner, marker: string): boolean {
  const end = scanner.lineEnd();
  const line = scanner.text.slice(scanner.at, end);
  if (end === scanner.text.length || line.trim() !== marker) return false;
  scanner.advance(line.trimEnd().length);
  return true;
}

function readText(scanner: Scanner, pattern: RegExp): TextToken | undefined {
  const start = scanner.at;
  const text = scanner.match(pattern);
  return text === undefined ? undefined : { kind: "text", start, end: scanner.at, text, endsRun: RUN_END.test(text) };
}

function readEscape(scanner: Scanner): TextToken | undefined {
  const start = scanner.at;
  if (scanner.text[start] !== "\\") return undefined;
  const source = scanner.match(ESCAPE) ?? scanner.fail("This is not a valid escape. Write a backslash as \\\\.");
  const code = Number.parseInt(source.slice(2), 16);
  if (code > 0x10ffff || (code >= 0xd800 && code <= 0xdfff)) scanner.fail("This escape names no character.", start);
  const text = ESCAPED.get(source.slice(1)) ?? String.fromCodePoint(code);
  return { kind: "text", start, end: scanner.at, text, endsRun: false };
}

/** Reads `${...}`, `%{...}`, or their escaped openers `$${` and `%%{`. */
function readSpecial(scanner: Scanner): TemplateToken | undefined {
  const { text, at: start } = scanner;
  const sign = text[start];
  if (sign !== "$" && sign !== "%") return undefined;
  if (text[start + 1] === "{") return readSequenceToken(scanner, sign);
  if (!text.startsWith(`${sign}{`, start + 1)) return undefined;
  scanner.advance(3);
  return { kind: "text", start, end: scanner.at, text: `${sign}{`, endsRun: false };
}

function readSequenceToken(scanner: Scanner, sign: "$" | "%"): SequenceToken {
  const start = scanner.at;
  const stripsBefore = scanner.text[start + 2] === "~";
  scanner.advance(stripsBefore ? 3 : 2);
  return scanner.inside("blank", () => {
    const sequence: Sequence =
      sign === "$" ? { kind: "interpolation", expression: readExpression(scanner) } : readDirective(scanner);
    const stripsAfter = scanner.accept("~}");
    if (!stripsAfter) scanner.expect("}", `to close ${sign}{ (the text itself is written ${sign}${sign}{)`);
    return { ...sequence, start, end: scanner.at, stripsBefore, stripsAfter };
  });
}

function readDirective(scanner: Scanner): Sequence {
  const start = scanner.next();
  const kind = scanner.identifier();
  if (kind === "if") return { kind, expression: readExpression(scanner) };
  if (kind === "for") return { kind, loop: readLoop(scanner) };
  if (kind === "else" || kind === "endif" || kind === "endfor") return { kind };
  return scanner.fail("Expected if, else, endif, for or endfor after %{.", start);
}
