import { formatHcl } from "../hcl/format/format.ts";
import { type Token, tokenise } from "../hcl/format/tokens.ts";
import type { Block, Body, Expression, SyntaxNode } from "../hcl/syntax.ts";
import { attributeOf, childNodes, constantText } from "../hcl/walk.ts";
import { iteratorOf } from "../terraform/helm-syntax/dormant.ts";
import { blocksOf, contentOf, type Part } from "../terraform/helm-syntax/parts.ts";
import { applyEdits, type Edit } from "../workspace/edit.ts";
import { contains, type Span } from "../workspace/span.ts";

/** A `dynamic` block's `for_each`, and what its content takes from the iterator. */
export interface Repeat {
  readonly collection: Expression;
  readonly iterator: string;
  readonly uses: readonly IteratorUse[];
  /** Present if it only switches the content on and off, as `var.on ? [1] : []` does. */
  readonly toggle?: { readonly condition: Expression; readonly isOnIf: boolean };
}

interface IteratorUse {
  readonly span: Span;
  readonly takes: "key" | "value" | "both";
}

/** One block as a part of the argument. */
interface Entry {
  readonly isStatic: boolean;
  readonly above: readonly string[];
  readonly code: string;
  readonly beside: string;
}

type Range = Pick<Span, "start" | "end">;

/**
 * Writes the blocks of a part as its one argument, where the first of them stands, and with their comments. `text` is
 * a top-level block with plain line feeds, and `body` lies in it.
 */
export function blocksToArgument(text: string, body: Body, part: Part): string {
  const source = new Source(text, body.span.file);
  const blocks = blocksOf(body, part);
  const [first] = blocks;
  if (!first) return text;
  const extents = source.extentsOf(blocks);
  const names = loopNamesFor(blocks);
  const entries = blocks.map((block, index): Entry => {
    const { start, end } = extents[index] ?? block.span;
    const { code, kept } = expressionFor(block, part.isList || blocks.length > 1, names, source);
    const inside = source.commentsIn(block.span).filter((comment) => !kept.some((span) => contains(span, comment)));
    const above = source
      .slice({ start, end: block.span.start })
      .replace(/^\s+|[ \t]+$/g, "")
      .replace(/\n$/, "");
    return {
      isStatic: block.type !== "dynamic",
      above: [...(above ? [above] : []), ...inside.map((comment) => source.slice(comment))],
      code,
      beside: source.slice({ start: block.span.end, end }),
    };
  });
  const edits = extents.map((extent, index): Edit => {
    if (index === 0) return { span: extent, text: source.laidOut(argumentFor(entries, part), first.span) };
    return { span: { ...extent, start: text.slice(0, extent.start).trimEnd().length }, text: "" };
  });
  return applyEdits(text, edits);
}

export function repeatOf(block: Block): Repeat | undefined {
  const [collection, content] = [attributeOf(block.body, "for_each"), contentOf(block)];
  if (block.type !== "dynamic" || !collection || !content) return undefined;
  const iterator = iteratorOf(block);
  const uses = childNodes(content).flatMap((node) => usesIn(node, iterator));
  return { collection, iterator, uses, toggle: uses.length === 0 ? toggleOf(collection) : undefined };
}

/** For `set.key`, `set["value"]` and the like. */
export function takenFrom(iterator: string, node: SyntaxNode): "key" | "value" | undefined {
  if (node.kind !== "member" && node.kind !== "index") return undefined;
  const name = node.kind === "member" ? node.name : constantText(node.key);
  const isIterator = node.target.kind === "variable" && node.target.name === iterator;
  return isIterator && (name === "key" || name === "value") ? name : undefined;
}

function argumentFor(entries: readonly Entry[], { argument, isList }: Part): string {
  const [only, ...others] = entries;
  if (only && others.length === 0 && !(only.isStatic && isList))
    return [...only.above, `${argument} = ${only.code}${only.beside}`].join("\n");
  const linesOf = ({ above, code, beside }: Entry): string[] => [...above, `${code},${beside}`];
  const lines = entries.flatMap((entry, index) => [
    ...(entry.isStatic && !entries[index - 1]?.isStatic ? ["["] : []),
    ...linesOf(entry),
    ...(entry.isStatic && !entries[index + 1]?.isStatic ? ["],"] : []),
  ]);
  const list = entries.every(({ isStatic }) => isStatic)
    ? lines.join("\n").slice(0, -1)
    : `concat(\n${lines.join("\n")}\n)`;
  return `${argument} = ${isList ? list : `one(${list})`}`;
}

/** A static block is an object. A `dynamic` one is a list of them, or else one object or null. `kept` is what it quotes. */
function expressionFor(
  block: Block,
  asList: boolean,
  names: LoopNames,
  source: Source,
): { code: string; kept: Span[] } {
  const [repeat, { span }] = [repeatOf(block), contentOf(block) ?? block.body];
  if (!repeat) return { code: source.slice(span), kept: [span] };
  const { collection, uses, toggle } = repeat;
  if (toggle) {
    const results = asList ? [`[${source.slice(span)}]`, "[]"] : [source.slice(span), "null"];
    const code = `${source.slice(toggle.condition.span)} ? ${(toggle.isOnIf ? results : results.toReversed()).join(" : ")}`;
    return { code, kept: [span, toggle.condition.span] };
  }
  const hasKey = uses.some(({ takes }) => takes !== "value");
  const [key, value] = [names.key, hasKey ? names.value : uses.length > 0 ? names.item : names.unused];
  const words = { key, value, both: `({ key = ${key}, value = ${value} })` };
  const object = applyEdits(
    source.slice(span),
    uses.map(({ span: { file, start, end }, takes }) => ({
      span: { file, start: start - span.start, end: end - span.start },
      text: words[takes],
    })),
  );
  const over = collection.kind === "conditional" ? `(${source.slice(collection.span)})` : source.slice(collection.span);
  const loop = `[for ${hasKey ? `${key}, ` : ""}${value} in ${over} : ${object}]`;
  return { code: asList ? loop : `one(${loop})`, kept: [span, collection.span] };
}

type LoopNames = Record<"key" | "value" | "item" | "unused", string>;

/** Names that nothing in the blocks has, so that none is captured. */
function loopNamesFor(blocks: readonly Block[]): LoopNames {
  const namesIn = (node: SyntaxNode): (string | undefined)[] => [
    ...(node.kind === "variable" ? [node.name] : "collection" in node ? [node.keyName, node.valueName] : []),
    ...childNodes(node).flatMap(namesIn),
  ];
  const taken = new Set(blocks.flatMap(namesIn));
  const free = (name: string): string => (taken.has(name) ? free(`each_${name}`) : name);
  return { key: free("key"), value: free("value"), item: free("item"), unused: free("_") };
}

function usesIn(node: SyntaxNode, iterator: string): IteratorUse[] {
  const takes = node.kind === "variable" && node.name === iterator ? "both" : takenFrom(iterator, node);
  if (takes) return [{ span: node.span, takes }];
  const isShadowed = "collection" in node && [node.keyName, node.valueName].includes(iterator);
  return (isShadowed ? [node.collection] : childNodes(node)).flatMap((child) => usesIn(child, iterator));
}

function toggleOf(collection: Expression): Repeat["toggle"] {
  if (collection.kind !== "conditional") return undefined;
  const sizes = [collection.whenTrue, collection.whenFalse].map(sizeOf).join();
  return sizes === "1,0" || sizes === "0,1" ? { condition: collection.condition, isOnIf: sizes === "1,0" } : undefined;
}

function sizeOf(expression: Expression | undefined): number | undefined {
  if (expression?.kind === "call" && /^to(set|list|map)$/.test(expression.name) && !expression.expandsLast)
    return sizeOf(expression.arguments[0]);
  return expression && "items" in expression ? expression.items.length : undefined;
}

/** The parser keeps no comments, so they are found among the tokens. */
class Source {
  readonly #comments: readonly Span[];

  constructor(
    readonly text: string,
    readonly file: string,
  ) {
    this.#comments = placedTokens(text).flatMap(({ kind, text: own, start }) =>
      kind === "comment" ? { file, start, end: start + own.trimEnd().length } : [],
    );
  }

  slice({ start, end }: Range): string {
    return this.text.slice(start, end);
  }

  commentsIn({ start, end }: Range): Span[] {
    return this.#comments.filter((comment) => start <= comment.start && comment.end <= end);
  }

  /** Each block with the comments that go with it. Those above a lone block can stay where they are. */
  extentsOf(blocks: readonly Block[]): Span[] {
    const extents: Span[] = [];
    for (const { span } of blocks) {
      const previous = extents.at(-1)?.end;
      const between = previous === undefined ? [] : tokenise(this.slice({ start: previous, end: span.start }));
      const isNext = previous !== undefined && between.every(({ kind }) => kind === "comment" || kind === "newline");
      const start = isNext ? previous : blocks.length > 1 ? this.#withCommentsAbove(span.start) : span.start;
      extents.push({ ...span, start, end: this.#withCommentsBeside(span.end) });
    }
    return extents;
  }

  /** As `terraform fmt` lays it out, but indented as the file is. Heredocs keep their every blank. */
  laidOut(code: string, place: Span): string {
    const pad = /^[ \t]*/.exec(this.text.slice(this.text.lastIndexOf("\n", place.start) + 1))?.[0] ?? "";
    const unit = /\n([ \t]+)\S/.exec(this.text)?.[1] ?? "  ";
    const formatted = formatHcl(code);
    const edits: Edit[] = [];
    let [heredocs, lineStart]: [number, number | undefined] = [0, undefined];
    for (const { kind, text, start } of placedTokens(formatted)) {
      if (lineStart !== undefined && kind !== "newline") {
        const span = { file: this.file, start: lineStart, end: start };
        edits.push({ span, text: pad + unit.repeat((start - lineStart) / 2) });
      }
      heredocs += Number(kind === "open-heredoc") - Number(kind === "close-heredoc");
      lineStart = heredocs === 0 && text.endsWith("\n") ? start + text.length : undefined;
    }
    return applyEdits(formatted, edits);
  }

  #withCommentsAbove(from: number): number {
    let start = from;
    for (const comment of this.commentsIn({ start: 0, end: from }).toReversed()) {
      const isAttached = /^[ \t]*\n?[ \t]*$/.test(this.slice({ start: comment.end, end: start }));
      const before = this.slice({ start: this.text.lastIndexOf("\n", comment.start) + 1, end: comment.start });
      if (!isAttached || before.trim() !== "") break;
      start = comment.start;
    }
    return start;
  }

  #withCommentsBeside(from: number): number {
    let end = from;
    for (const comment of this.commentsIn({ start: from, end: this.text.length })) {
      if (!/^[ \t]*$/.test(this.slice({ start: end, end: comment.start }))) break;
      end = comment.end;
    }
    return end;
  }
}

function placedTokens(text: string): (Token & { readonly start: number })[] {
  let at = 0;
  return tokenise(text).map((token) => {
    const start = text.indexOf(token.text, at);
    at = start + token.text.length;
    return { ...token, start };
  });
}
