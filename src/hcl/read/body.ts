import type { Attribute, Block, Body } from "../syntax.ts";
import { constantText } from "../walk.ts";
import { readExpression } from "./expression.ts";
import type { Scanner } from "./scanner.ts";
import { readQuoted } from "./template.ts";

type Contents = Omit<Body, "span">;

export function readFile(scanner: Scanner): Body {
  const contents = readLines(scanner);
  if (scanner.peek() === "}") scanner.fail("This brace closes nothing.");
  return { span: scanner.span(0, scanner.text.length), ...contents };
}

/** Reads attributes and blocks up to a closing brace or the end of the text. */
function readLines(scanner: Scanner): Contents {
  const attributes = new Map<string, Attribute>();
  const blocks: Block[] = [];
  for (scanner.skipNewlines(); scanner.peek() !== undefined && scanner.peek() !== "}"; ) {
    const start = scanner.at;
    const name = scanner.identifier() ?? scanner.fail("Expected an argument or a block.");
    if (scanner.peek() !== "=") blocks.push(readBlock(scanner, name, start));
    else if (attributes.has(name)) scanner.fail("This argument is already set.", start);
    else attributes.set(name, readAttribute(scanner, name, start));
    if (!scanner.skipNewlines() && scanner.peek() !== undefined) {
      scanner.fail("Expected a new line after an argument or a block.");
    }
  }
  return { attributes: [...attributes.values()], blocks };
}

function readAttribute(scanner: Scanner, name: string, start: number): Attribute {
  const nameSpan = scanner.span(start);
  scanner.expect("=", "after the argument's name");
  const value = readExpression(scanner);
  return { kind: "attribute", span: scanner.span(start), name, nameSpan, value };
}

function readBlock(scanner: Scanner, type: string, start: number): Block {
  const labels: string[] = [];
  while (scanner.peek() !== "{") labels.push(readLabel(scanner));
  const header = scanner.span(start);
  const brace = scanner.at;
  scanner.advance(1);
  const contents = scanner.nested(() => (scanner.skipNewlines() ? readLines(scanner) : readOneLine(scanner)));
  if (scanner.peek() === undefined) scanner.fail("This block is never closed with }.", brace);
  scanner.expect("}", "after the one argument that a block on one line may hold");
  const body = { span: scanner.span(brace), ...contents };
  return { kind: "block", span: scanner.span(start), type, labels, header, body };
}

function readOneLine(scanner: Scanner): Contents {
  const start = scanner.next();
  const name = scanner.identifier();
  return { attributes: name === undefined ? [] : [readAttribute(scanner, name, start)], blocks: [] };
}

function readLabel(scanner: Scanner): string {
  const start = scanner.next();
  if (scanner.peek() !== '"') {
    return scanner.identifier() ?? scanner.fail("Expected = for an argument, or a label or { for a block.");
  }
  return constantText(readQuoted(scanner)) ?? scanner.fail("A block's label cannot hold ${ or %{.", start);
}
