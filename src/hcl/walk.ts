import { contains, type Span } from "../workspace/span.ts";
import type { Body, Expression, SyntaxNode } from "./syntax.ts";

/** In source order. */
export function childNodes(node: SyntaxNode | Body): readonly SyntaxNode[] {
  if (!("kind" in node)) return [...node.attributes, ...node.blocks].sort((a, b) => a.span.start - b.span.start);
  switch (node.kind) {
    case "block":
      return childNodes(node.body);
    case "attribute":
      return [node.value];
    case "item":
      return [node.key, node.value];
    case "template":
      return node.parts;
    case "tuple":
    case "object":
      return node.items;
    case "member":
      return [node.target];
    case "index":
      return [node.target, node.key];
    case "splat":
      return [node.target, node.each];
    case "call":
      return node.arguments;
    case "unary":
      return [node.operand];
    case "binary":
      return [node.left, node.right];
    case "conditional":
      return [node.condition, node.whenTrue, node.whenFalse];
    case "parentheses":
      return [node.inner];
    case "for":
      return [node.collection, node.key, node.value, node.condition].filter((child) => child !== undefined);
    case "interpolation":
      return [node.expression];
    case "if":
      return [node.condition, ...node.whenTrue, ...node.whenFalse];
    case "repeat":
      return [node.collection, ...node.body];
    default:
      return [];
  }
}

/** Every node that contains the span, outermost first. */
export function nodesAround(root: Body | Expression, span: Span): SyntaxNode[] {
  const around = (nodes: readonly SyntaxNode[]) => nodes.find((node) => contains(node.span, span));
  const found: SyntaxNode[] = [];
  for (let node = around(("kind" in root) ? [root] : childNodes(root)); node; node = around(childNodes(node))) {
    found.push(node);
  }
  return found;
}

/** The text of a bare key, or of a string with no interpolation or directive. */
export function constantText(expression: Expression | undefined): string | undefined {
  if (expression?.kind === "literal") return typeof expression.value === "string" ? expression.value : undefined;
  if (expression?.kind !== "template") return undefined;
  const texts = expression.parts.flatMap((part) => (part.kind === "text" ? [part.text] : []));
  return texts.length === expression.parts.length ? texts.join("") : undefined;
}

/** The text of a reference such as `helm.west` or `var.image.tag`, bare or in quotes. */
export function dottedName(expression: Expression | undefined): string | undefined {
  if (expression?.kind === "variable") return expression.name;
  if (expression?.kind !== "member") return constantText(expression);
  const target = dottedName(expression.target);
  return target && `${target}.${expression.name}`;
}

export function attributeOf(body: Body, name: string): Expression | undefined {
  return body.attributes.find((attribute) => attribute.name === name)?.value;
}

/** Whether a flag is written as this value, bare or in quotes. */
export function isSetTo(body: Body, name: string, wanted: boolean): boolean {
  const flag = attributeOf(body, name);
  return flag?.kind === "literal" && flag.value === wanted ? true : constantText(flag) === String(wanted);
}

const STRUCTURE = new Set(["attribute", "block", "item", "text", "interpolation", "if", "repeat"]);

export function isExpression(node: SyntaxNode): node is Expression {
  return !STRUCTURE.has(node.kind);
}

/** The references in an expression, each as far as it has no index, such as `var.image.tag`. */
export function referencesIn(node: SyntaxNode): string[] {
  const name = node.kind === "member" ? dottedName(node) : undefined;
  return name ? [name] : childNodes(node).flatMap(referencesIn);
}
