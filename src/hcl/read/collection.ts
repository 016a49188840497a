import type { Expression, Loop, ObjectItem } from "../syntax.ts";
import { readExpression } from "./expression.ts";
import type { Scanner } from "./scanner.ts";

export function readTuple(scanner: Scanner): Expression {
  const start = scanner.at;
  scanner.advance(1);
  return scanner.inside("blank", () => {
    if (scanner.acceptKeyword("for")) return readFor(scanner, start, "]");
    const items: Expression[] = [];
    while (scanner.peek() !== "]") {
      items.push(readExpression(scanner));
      if (!scanner.accept(",")) break;
    }
    scanner.expect("]", "or a comma after an element");
    return { kind: "tuple", span: scanner.span(start), items };
  });
}

export function readObject(scanner: Scanner): Expression {
  const start = scanner.at;
  scanner.advance(1);
  scanner.skipNewlines();
  if (scanner.acceptKeyword("for")) return scanner.inside("blank", () => readFor(scanner, start, "}"));
  return scanner.inside("separate", () => {
    const items: ObjectItem[] = [];
    while (scanner.peek() !== "}") {
      if (scanner.peek() === undefined) scanner.fail("This object is never closed with }.", start);
      items.push(readItem(scanner));
      const comma = scanner.accept(",");
      if (!scanner.skipNewlines() && !comma) break;
    }
    scanner.expect("}", "or a comma or a new line after an attribute");
    return { kind: "object", span: scanner.span(start), items };
  });
}

/** What follows the keyword `for`, up to and with the collection. */
export function readLoop(scanner: Scanner): Loop {
  const readName = (): string => scanner.identifier() ?? scanner.fail("Expected a variable's name after for.");
  const first = readName();
  const names = scanner.accept(",") ? { keyName: first, valueName: readName() } : { valueName: first };
  if (!scanner.acceptKeyword("in")) scanner.fail("Expected the keyword in after the variables of for.");
  return { ...names, collection: readExpression(scanner) };
}

function readItem(scanner: Scanner): ObjectItem {
  const start = scanner.next();
  const key = asKey(readExpression(scanner));
  if (!scanner.accept(":")) scanner.expect("=", "after the key");
  const value = readExpression(scanner);
  return { kind: "item", span: scanner.span(start), key, value };
}

function asKey(key: Expression): Expression {
  if (key.kind === "variable") return { kind: "literal", span: key.span, value: key.name };
  return key.kind === "literal" ? { ...key, value: String(key.value) } : key;
}

function readFor(scanner: Scanner, start: number, closer: "]" | "}"): Expression {
  const loop = readLoop(scanner);
  scanner.expect(":", "after the collection of for");
  const key = closer === "}" ? readExpression(scanner) : undefined;
  if (key) scanner.expect("=>", "after the key of for");
  const value = readExpression(scanner);
  const groups = key !== undefined && scanner.accept("...");
  const condition = scanner.acceptKeyword("if") ? readExpression(scanner) : undefined;
  scanner.expect(closer, "at the end of for");
  return { kind: "for", span: scanner.span(start), ...loop, key, value, condition, groups };
}
