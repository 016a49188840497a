import { Composer, CST, type ErrorCode, type ParsedNode, Parser, Scalar } from "yaml";
import { LIMITS, LimitError } from "../limits.ts";
import { DocumentEnd } from "./document-end.ts";
import { YamlError } from "./error.ts";
import { checkCharacters, checkLexeme, FlowKeyCheck, TabCheck } from "./go-scanner.ts";
import { type Lexeme, lexemesOf } from "./lexemes.ts";
import type { Dialect } from "./scalar.ts";

export interface ParsedDocument {
  /** An empty scalar where there is nothing but comments. Scalars are not resolved yet. */
  readonly root: ParsedNode;
  /** Where go-yaml stops reading. */
  readonly end: number;
}

const INDENTATION = "this line's indentation does not fit the lines above it";

const MESSAGES: Partial<Record<ErrorCode, string>> = {
  BAD_INDENT: INDENTATION,
  BAD_SCALAR_START: "an unquoted value starts with a character that YAML reserves",
  BLOCK_AS_IMPLICIT_KEY: "an unquoted value holds a colon and a space, or the next line is indented too far",
  BLOCK_IN_FLOW: "a list or map without brackets stands inside brackets or braces",
  MISSING_CHAR: "a colon, comma, dash, closing quote or closing bracket is missing",
  MULTILINE_IMPLICIT_KEY: "a line is neither a key with its colon nor part of the value above it",
  TAB_AS_INDENT: "YAML does not allow a tab as indentation",
  UNEXPECTED_TOKEN: "YAML does not expect this text here",
};

/** The library's complaints that go-yaml does not share, or that go-scanner.ts judges by its rules. */
const TOLERATED: readonly ErrorCode[] = ["BAD_DQ_ESCAPE", "BAD_DIRECTIVE"];

/**
 * Parses the document that starts at `start`, as go-yaml would. `layout` is the text with some characters replaced: it
 * decides the structure, while scalars keep the real text.
 */
export function parseDocument(text: string, layout: string, start: number, dialect: Dialect): ParsedDocument {
  const parser = new Parser();
  parser.offset = start;
  const tokens: CST.Token[] = [];
  const lines = layout.replace(/\r(?!\n)/g, "\n");
  const [documentEnd, tabs, keys] = [new DocumentEnd(), new TabCheck(), new FlowKeyCheck(lines)];
  let end = text.length;
  let refusal: YamlError | undefined;
  for (const lexeme of lexemesOf(lines, start)) {
    if (documentEnd.isReachedAt(lexeme)) {
      end = lexeme.offset;
      break;
    }
    refusal ??= checkLexeme(lexeme, dialect) ?? tabs.next(lexeme) ?? keys.next(lexeme);
    const { type, source, offset } = lexeme;
    const isText = type === "plain" || type?.endsWith("-scalar");
    if (isHeaderUnderItsKey(lexeme)) {
      parser.offset -= 1;
      tokens.push(...parser.next(" "));
    }
    tokens.push(...parser.next(isText ? text.slice(offset, offset + source.length) : source));
    if (parser.stack.length > LIMITS.yamlDepth) {
      throw new LimitError(`The YAML is nested more than ${LIMITS.yamlDepth} levels deep.`);
    }
  }
  tokens.push(...parser.end());
  const root = compose(tokens, end, [checkCharacters(text, start, end), refusal]);
  return { root: root ?? emptyScalar(start), end };
}

/** go-yaml takes a `|` or `>` in the very column of its key or dash. The library is told of one more space before it. */
function isHeaderUnderItsKey({ type, column, ownerColumn }: Lexeme): boolean {
  return type === "block-scalar-header" && column === ownerColumn;
}

function compose(tokens: CST.Token[], end: number, refusals: readonly (YamlError | undefined)[]): ParsedNode | null {
  const composer = new Composer({ schema: "failsafe", strict: false, uniqueKeys: false });
  const documents = [...composer.compose(tokens, true, end)];
  const errors = documents
    .flatMap((document) => document.errors)
    .filter(({ code, message }) => !TOLERATED.includes(code) && !message.startsWith("Comments must be separated"))
    .map(({ code, pos }) => new YamlError(MESSAGES[code] ?? "this is not valid YAML", pos[0]));
  const [first] = [...refusals, ...errors].filter((error) => error !== undefined).sort((a, b) => a.offset - b.offset);
  const fault = first ?? tokens.map(checkEntries).find((error) => error !== undefined);
  if (fault) throw fault;
  return documents[0]?.contents ?? null;
}

function emptyScalar(offset: number): Scalar.Parsed {
  const range: Scalar.Parsed["range"] = [offset, offset, offset];
  return Object.assign(new Scalar(""), { range, source: "", type: "PLAIN" as const, srcToken: undefined });
}

/** Refuses a key that something other than its colon follows. The library would drop that text, or take it. */
function checkEntries(token: CST.Token | null | undefined): YamlError | undefined {
  if (token?.type === "document") return checkEntries(token.value);
  if (!CST.isCollection(token)) return undefined;
  for (const item of token.items) {
    const stray = token.type === "block-seq" ? undefined : strayAfterKey(item, token);
    if (stray) return new YamlError("a key is not followed by its colon", stray.offset);
    const inner = checkEntries(item.key) ?? checkEntries(item.value);
    if (inner) return inner;
  }
  return undefined;
}

function strayAfterKey({ start, key, sep, value }: CST.CollectionItem, map: CST.BlockMap | CST.FlowCollection) {
  if (!sep) return undefined;
  const at = sep.findIndex(({ type }) => type !== "space" && type !== "newline" && type !== "comment");
  const next = sep[at];
  if (next?.type !== "map-value-ind") return next ?? value;
  if (map.type === "flow-collection") return undefined;
  if (start.some(({ type }) => type === "explicit-key-ind")) return next.indent === map.indent ? undefined : next;
  return sep.slice(0, at).some(({ type }) => type === "newline") ? key : undefined;
}
