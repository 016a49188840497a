import type { Attribute, Block, Expression, ExpressionOf, ObjectItem, SyntaxNode } from "../hcl/syntax.ts";
import { constantText } from "../hcl/walk.ts";
import type { Edit } from "../workspace/edit.ts";
import { contains, type Span } from "../workspace/span.ts";
import { insert } from "./candidate.ts";
import { hclKey } from "./hcl-text.ts";
import type { SourceFiles } from "./source-files.ts";

/** A block or an object expression: the two things that hold `name = value`. */
export type Holder = Block | ExpressionOf<"object">;
export type Field = Attribute | ObjectItem;

export function isHolder(node: SyntaxNode | undefined): node is Holder {
  return node?.kind === "block" || node?.kind === "object";
}

export function isField(node: SyntaxNode | undefined): node is Field {
  return node?.kind === "attribute" || node?.kind === "item";
}

function fieldsOf(holder: Holder): readonly Field[] {
  return holder.kind === "block" ? holder.body.attributes : holder.items;
}

export function fieldName(field: Field): string | undefined {
  return field.kind === "attribute" ? field.name : constantText(field.key);
}

export function fieldOf(holder: Holder, name: string): Field | undefined {
  return fieldsOf(holder).find((field) => fieldName(field) === name);
}

/** The object item whose key has this span, and its object. */
export function itemWithKey(
  files: SourceFiles,
  key: Span,
): { item: ObjectItem; object: ExpressionOf<"object"> } | undefined {
  const nodes = files.around(key);
  const index = nodes.findIndex((node) => node.kind === "item");
  const [item, object] = [nodes[index], nodes[index + 1]];
  return item?.kind === "item" && object?.kind === "object" && contains(item.key.span, key)
    ? { item, object }
    : undefined;
}

/** The expression's own text, in parentheses if an operator beside it would take it apart. */
export function asOperand(files: SourceFiles, { kind, span }: Expression): string {
  return kind === "conditional" || kind === "binary" ? `(${files.slice(span)})` : files.slice(span);
}

/** Replaces the field's value, or adds the field after the last one, in the holder's own layout. */
export function setField(files: SourceFiles, holder: Holder, name: string, value: string): Edit[] {
  const existing = fieldOf(holder, name);
  if (existing) return [{ span: existing.value.span, text: value }];
  const last = fieldsOf(holder).at(-1);
  if (last) return [addAfter(files, last, `${hclKey(name)} = ${value}`)];
  return holder.kind === "object" ? [{ span: holder.span, text: `{ ${hclKey(name)} = ${value} }` }] : [];
}

/** Adds a field or list item after another. `gap` leaves an empty line between them. */
export function addAfter(files: SourceFiles, node: SyntaxNode, text: string, gap = false): Edit {
  const { file, end } = node.span;
  const rest = restOfOwnLine(files, node.span);
  if (rest === undefined || (!isField(node) && !rest.startsWith(","))) return insert(file, end, `, ${text}`);
  const comma = rest.startsWith(",") ? "," : "";
  return insert(file, end + rest.length, `${gap ? "\n" : ""}\n${files.indentation(node.span)}${text}${comma}`);
}

/** Takes out a field, block or list item with its comma, and with its lines if it has them to itself. */
export function removeNode(files: SourceFiles, { span, kind }: SyntaxNode): Edit {
  const text = files.text(span.file);
  const rest = restOfOwnLine(files, span);
  if (rest === undefined || /[#/]/.test(rest)) {
    const after = /^[ \t]*,[ \t]*/.exec(text.slice(span.end, span.end + 80))?.[0].length ?? 0;
    const before = after > 0 ? 0 : (/,[ \t]*$/.exec(files.before(span))?.[0].length ?? 0);
    return { span: { file: span.file, start: span.start - before, end: span.end + after }, text: "" };
  }
  const lines = files.lines(span);
  const blank = kind === "block" ? (/\n(\r?\n)$/.exec(text.slice(0, lines.start))?.[1]?.length ?? 0) : 0;
  return { span: { ...lines, start: lines.start - blank }, text: "" };
}

/** The comma and comment that follow a node, if nothing else shares its lines. */
function restOfOwnLine(files: SourceFiles, span: Span): string | undefined {
  if (files.before(span).trim() !== "") return undefined;
  const rest = files.slice({ ...span, start: span.end, end: files.lines(span).end }).replace(/\r?\n$/, "");
  return /^,?\s*((#|\/\/).*)?$/.test(rest) ? rest : undefined;
}
