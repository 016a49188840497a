import { LRUCache } from "lru-cache";
import { readFile } from "./read/body.ts";
import { readExpression } from "./read/expression.ts";
import { readJson } from "./read/json.ts";
import { jsonBody } from "./read/json-body.ts";
import { Scanner, SyntaxFault } from "./read/scanner.ts";
import { readBareTemplate } from "./read/template.ts";
import type { Body, Expression, Parsed, TextSyntax } from "./syntax.ts";

/** In characters of source. A tree takes about twenty bytes for each. */
const CACHE_SIZE = 3_000_000;

/** A `.tf`, `.tfvars` or `.hcl` file, or by its name, the JSON form of one. */
export const parseFile = parser((scanner): Body => {
  if (!scanner.file.endsWith(".json")) return readFile(scanner);
  return jsonBody(readJson(scanner), /\.(tf|tofu)\.json$/.test(scanner.file) ? "file" : "variables");
});

export const parseTemplate = parser((scanner) => readBareTemplate(scanner, "template"));

/** A template that is itself the value of a string. `offsets` gives each character's place in the file, then the end. */
export function parseEmbeddedTemplate(
  file: string,
  text: string,
  offsets: readonly number[],
  syntax: TextSyntax,
): Parsed<Expression> {
  return attempt(() => readBareTemplate(new Scanner(file, text, offsets), syntax));
}

export const parseExpression = parser((scanner): Expression => {
  return scanner.inside("blank", () => {
    const expression = readExpression(scanner);
    if (scanner.peek() !== undefined) scanner.fail("Expected nothing more after the expression.");
    return expression;
  });
});

/** Each fix that is tried evaluates the same files again, so trees are kept by their file and text. */
function parser<Node>(read: (scanner: Scanner) => Node): (file: string, text: string) => Parsed<Node> {
  // A file has a few texts at a time: the base's, the head's, and those with edits.
  const cache = new LRUCache<string, { text: string; parsed: Parsed<Node> }>({ maxSize: CACHE_SIZE });
  return (file, text) => {
    const key = `${text.length}:${file}`;
    const cached = cache.get(key);
    if (cached?.text === text) return cached.parsed;
    const parsed = attempt(() => read(new Scanner(file, text)));
    cache.set(key, { text, parsed }, { size: text.length + 100 });
    return parsed;
  };
}

function attempt<Node>(read: () => Node): Parsed<Node> {
  try {
    return { node: read() };
  } catch (error) {
    if (error instanceof SyntaxFault) return { error: { span: error.span, message: error.message } };
    throw error;
  }
}
