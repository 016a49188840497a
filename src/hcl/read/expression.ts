import type { BinaryOperator, Expression } from "../syntax.ts";
import { readObject, readTuple } from "./collection.ts";
import type { Scanner } from "./scanner.ts";
import { readHeredoc, readQuoted } from "./template.ts";

const PRECEDENCE: Readonly<Record<BinaryOperator, number>> = {
  "||": 1,
  "&&": 2,
  "==": 3,
  "!=": 3,
  "<": 4,
  "<=": 4,
  ">": 4,
  ">=": 4,
  "+": 5,
  "-": 5,
  "*": 6,
  "/": 6,
  "%": 6,
};
const OPERATOR = /\|\||&&|[=!<>]=|<(?!<)|[>+*/%-]/y;
// As in HCL's own scanner, `1.2.3` is one token, and then an invalid number.
const NUMBER_TOKEN = /\d(?:\.*(?:\d|[eE][+-]?\d))*/y;
const NUMBER = /^\d+(?:\.\d*)?(?:[eE][+-]?\d+)?$/;
const KEYWORDS = new Map([
  ["true", true],
  ["false", false],
  ["null", null],
]);

export function readExpression(scanner: Scanner): Expression {
  return scanner.nested(() => {
    const start = scanner.next();
    const condition = readOperation(scanner, 0);
    if (!scanner.accept("?")) return condition;
    const whenTrue = readExpression(scanner);
    scanner.expect(":", "between the two results of a conditional");
    const whenFalse = readExpression(scanner);
    return { kind: "conditional", span: scanner.span(start), condition, whenTrue, whenFalse };
  });
}

/** Reads operators that bind tighter than `floor`. */
function readOperation(scanner: Scanner, floor: number): Expression {
  const start = scanner.next();
  let left = readOperand(scanner);
  for (;;) {
    OPERATOR.lastIndex = scanner.next();
    const operator = OPERATOR.exec(scanner.text)?.[0] as BinaryOperator | undefined;
    if (!operator || PRECEDENCE[operator] <= floor) return left;
    scanner.advance(operator.length);
    const right = scanner.nested(() => readOperation(scanner, PRECEDENCE[operator]));
    left = { kind: "binary", span: scanner.span(start), operator, left, right };
    scanner.deepen();
  }
}

function readOperand(scanner: Scanner): Expression {
  const start = scanner.next();
  const operator = scanner.peek();
  if (operator !== "!" && operator !== "-") return readTraversal(scanner, readTerm(scanner), start);
  scanner.advance(1);
  const operand = scanner.nested(() => readOperand(scanner));
  return { kind: "unary", span: scanner.span(start), operator, operand };
}

function readTerm(scanner: Scanner): Expression {
  const start = scanner.next();
  if (scanner.peek() === '"') return readQuoted(scanner);
  if (scanner.peek() === "[") return readTuple(scanner);
  if (scanner.peek() === "{") return readObject(scanner);
  if (scanner.text.startsWith("<<", start)) return readHeredoc(scanner);
  if (scanner.accept("(")) {
    const inner = readEnclosed(scanner, ")");
    return { kind: "parentheses", span: scanner.span(start), inner };
  }
  return readNumber(scanner) ?? readNamed(scanner);
}

function readEnclosed(scanner: Scanner, closer: string): Expression {
  return scanner.inside("blank", () => {
    const inner = readExpression(scanner);
    scanner.expect(closer, "after the expression");
    return inner;
  });
}

function readNumber(scanner: Scanner): Expression | undefined {
  const start = scanner.next();
  const digits = scanner.match(NUMBER_TOKEN);
  if (digits === undefined) return undefined;
  if (!NUMBER.test(digits)) scanner.fail("This is not a valid number.", start);
  return { kind: "number", span: scanner.span(start), digits };
}

function readNamed(scanner: Scanner): Expression {
  const start = scanner.next();
  let name = scanner.identifier() ?? scanner.fail("Expected an expression.");
  while (scanner.accept("::")) name += `::${scanner.identifier() ?? scanner.fail("Expected a name after ::.")}`;
  if (scanner.peek() === "(" || name.includes("::")) {
    scanner.expect("(", "after the function's name");
    const call = scanner.inside("blank", () => readArguments(scanner));
    return { kind: "call", span: scanner.span(start), name, ...call };
  }
  const value = KEYWORDS.get(name);
  const span = scanner.span(start);
  return value === undefined ? { kind: "variable", span, name } : { kind: "literal", span, value };
}

function readArguments(scanner: Scanner): { arguments: Expression[]; expandsLast: boolean } {
  const items: Expression[] = [];
  let expandsLast = false;
  while (scanner.peek() !== ")") {
    items.push(readExpression(scanner));
    expandsLast = scanner.accept("...");
    if (expandsLast || !scanner.accept(",")) break;
  }
  scanner.expect(")", expandsLast ? "after an expanded argument" : "or a comma after an argument");
  return { arguments: items, expandsLast };
}

function readTraversal(scanner: Scanner, term: Expression, start: number): Expression {
  if (scanner.peek() !== "[" && !atDot(scanner)) return term;
  return scanner.nested(() => {
    let target = term;
    for (; scanner.peek() === "[" || atDot(scanner); scanner.deepen()) {
      target = atDot(scanner) ? readAfterDot(scanner, target, start) : readAfterBracket(scanner, target, start);
    }
    return target;
  });
}

function atDot(scanner: Scanner): boolean {
  return scanner.peek() === "." && !scanner.text.startsWith("...", scanner.at);
}

function readAfterDot(scanner: Scanner, target: Expression, start: number): Expression {
  const dot = scanner.at;
  scanner.advance(1);
  if (!scanner.accept("*")) return readMember(scanner, target, start);
  // The old form of splat takes only what follows with dots: an index in brackets applies to its result.
  let each: Expression = { kind: "splat-item", span: scanner.span(dot) };
  for (; atDot(scanner); scanner.deepen()) {
    scanner.advance(1);
    each = readMember(scanner, each, dot);
  }
  return { kind: "splat", span: scanner.span(start), target, each };
}

function readMember(scanner: Scanner, target: Expression, start: number): Expression {
  const key = readNumber(scanner);
  if (key?.kind === "number" && key.digits.includes(".")) scanner.fail("Write a second index in brackets, as [0][1].");
  if (key) return { kind: "index", span: scanner.span(start), target, key };
  const name = scanner.identifier() ?? scanner.fail("Expected an attribute's name after the dot.");
  return { kind: "member", span: scanner.span(start), target, name };
}

function readAfterBracket(scanner: Scanner, target: Expression, start: number): Expression {
  const bracket = scanner.at;
  scanner.advance(1);
  if (!scanner.accept("*")) {
    const key = readEnclosed(scanner, "]");
    return { kind: "index", span: scanner.span(start), target, key };
  }
  scanner.expect("]", "after [*");
  const each = readTraversal(scanner, { kind: "splat-item", span: scanner.span(bracket) }, bracket);
  return { kind: "splat", span: scanner.span(start), target, each };
}
