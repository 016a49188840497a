import type { Span } from "../../workspace/span.ts";
import type { Expression, ObjectItem } from "../syntax.ts";
import { readExpression } from "./expression.ts";
import { Scanner } from "./scanner.ts";
import { readBareTemplate } from "./template.ts";

const BLANKS = /[ \t\r\n]*/y;
// biome-ignore lint/suspicious/noControlCharactersInRegex: JSON forbids them in a string
const STRING_RUN = /[^"\\\u0000-\u001f]+|\\(?:["\\/bfnrt]|u[\da-fA-F]{4})/y;
const NUMBER = /-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?/y;
const KEYWORD = /true|false|null/y;

/** Reads JSON as a constant expression. Its strings are templates that hold only text. */
export function readJson(scanner: Scanner): Expression {
  if (scanner.text.startsWith("\uFEFF")) {
    scanner.fail("Terraform refuses JSON that starts with a byte order mark. Save it as UTF-8 without BOM.", 0);
  }
  const value = readValue(scanner);
  scanner.match(BLANKS);
  if (scanner.at < scanner.text.length) scanner.fail("Expected the end of the file after the JSON value.");
  return value;
}

/** The same JSON, with `${...}` and `%{...}` in its strings read as Terraform reads them. */
export function withTemplates(json: Expression): Expression {
  if (json.kind === "tuple") return { ...json, items: json.items.map(withTemplates) };
  if (json.kind === "object") {
    const items = json.items.map((item) => ({
      ...item,
      key: withTemplates(item.key),
      value: withTemplates(item.value),
    }));
    return { ...json, items };
  }
  const scanner = scannerOver(json);
  return scanner && /[$%]\{/.test(scanner.text) ? { ...readBareTemplate(scanner, "quoted"), span: json.span } : json;
}

/** A string that holds an expression with no `${` around it, such as a variable's type. */
export function asBareExpression(json: Expression): Expression {
  const scanner = scannerOver(json);
  return scanner ? scanner.inside("blank", () => readExpression(scanner)) : json;
}

function scannerOver(json: Expression): Scanner | undefined {
  if (json.kind !== "template") return undefined;
  const offsets: number[] = [];
  let text = "";
  for (const part of json.parts) {
    if (part.kind !== "text") continue;
    for (let index = 0; index < part.text.length; index += 1) offsets.push(part.span.start + index);
    text += part.text;
  }
  offsets.push(json.span.end - 1);
  return new Scanner(json.span.file, text, offsets);
}

function readValue(scanner: Scanner): Expression {
  scanner.match(BLANKS);
  const start = scanner.at;
  if (accept(scanner, "{")) return { kind: "object", ...readItems(scanner, start, "}", readProperty) };
  if (accept(scanner, "[")) return { kind: "tuple", ...readItems(scanner, start, "]", readValue) };
  if (scanner.text[start] === '"') return readString(scanner);
  const digits = scanner.match(NUMBER);
  if (digits) return { kind: "number", span: scanner.span(start), digits };
  const keyword = scanner.match(KEYWORD) ?? scanner.fail("Expected a JSON value.");
  return { kind: "literal", span: scanner.span(start), value: keyword === "null" ? null : keyword === "true" };
}

function readItems<Item>(
  scanner: Scanner,
  start: number,
  closer: string,
  readItem: (scanner: Scanner) => Item,
): { span: Span; items: Item[] } {
  const items: Item[] = [];
  while (!accept(scanner, closer)) {
    if (items.length > 0 && !accept(scanner, ",")) scanner.fail(`Expected ${closer} or a comma.`);
    items.push(scanner.nested(() => readItem(scanner)));
  }
  return { span: scanner.span(start), items };
}

function readProperty(scanner: Scanner): ObjectItem {
  scanner.match(BLANKS);
  const start = scanner.at;
  if (scanner.text[start] !== '"') scanner.fail("Expected a property's name in quotes.");
  const key = readString(scanner);
  if (!accept(scanner, ":")) scanner.fail("Expected : after the property's name.");
  const value = readValue(scanner);
  return { kind: "item", span: scanner.span(start), key, value };
}

function readString(scanner: Scanner): Expression {
  const start = scanner.at;
  const parts = [];
  for (scanner.advance(1); scanner.text[scanner.at] !== '"'; ) {
    const from = scanner.at;
    const run = scanner.match(STRING_RUN) ?? scanner.fail("This JSON string is not closed, or has an invalid escape.");
    const text: string = run.startsWith("\\") ? JSON.parse(`"${run}"`) : run;
    parts.push({ kind: "text", span: scanner.span(from), text } as const);
  }
  scanner.advance(1);
  return { kind: "template", span: scanner.span(start), syntax: "quoted", parts };
}

/** JSON has no comments, so the scanner's own `accept` would skip too much. */
function accept(scanner: Scanner, token: string): boolean {
  scanner.match(BLANKS);
  const found = scanner.text[scanner.at] === token;
  if (found) scanner.advance(1);
  return found;
}
