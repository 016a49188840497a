import { repeatOf, takenFrom } from "../edits/blocks-to-argument.ts";
import { tokenise } from "../hcl/format/tokens.ts";
import type { Block, Body, Expression, SyntaxNode } from "../hcl/syntax.ts";
import { constantText } from "../hcl/walk.ts";
import { blocksOf, contentOf, type Part } from "../terraform/helm-syntax/parts.ts";

// An evaluation sees neither a loop that is empty or unknown, nor the inputs of another caller. So the rewritten code is
// read back, and compared with the blocks as syntax, which holds for every input.

/** What the names that a loop binds stand for. */
type Bound = ReadonlyMap<string, unknown>;

const [KEY, VALUE] = ["#key", "#value"];
const ITERATOR = { kind: "object", items: [itemOf("key", KEY), itemOf("value", VALUE)] };

/** Whether the argument of a part gives the very entries that its blocks gave, and the rest of the body is the same. */
export function hasSameEntries(before: Body, after: Body, part: Part): boolean {
  const argument = after.attributes.find(({ name }) => name === part.argument);
  const blocks = blocksOf(before, part);
  const rest = ({ attributes, blocks: all }: Body) => [
    attributes.filter((each) => each !== argument),
    all.filter((each) => !blocks.includes(each)),
  ];
  const was = [blocks.map(entryOfBlock), plain(rest(before))];
  return JSON.stringify(was) === JSON.stringify([argument && entriesIn(argument.value), plain(rest(after))]);
}

export function hasSameComments(before: string, after: string): boolean {
  const commentsOf = (text: string): string[] =>
    tokenise(text).flatMap(({ kind, text: own }) => (kind === "comment" ? own.trimEnd() : []));
  return JSON.stringify(commentsOf(before).sort()) === JSON.stringify(commentsOf(after).sort());
}

function entryOfBlock(block: Block): unknown {
  const repeat = repeatOf(block);
  const bound = new Map(repeat ? [[repeat.iterator, ITERATOR]] : []);
  const fields = contentOf(block)?.attributes.map(({ name, value }) => [name, plain(value, bound)]);
  if (repeat?.toggle) return { when: plain(repeat.toggle.condition), is: repeat.toggle.isOnIf, fields };
  return repeat ? { over: plain(repeat.collection), fields } : { fields };
}

function entriesIn(expression: Expression): unknown[] {
  const fieldsOf = (object: Expression | undefined, bound?: Bound) =>
    object?.kind === "object" && object.items.map(({ key, value }) => [constantText(key), plain(value, bound)]);
  if (expression.kind === "call" && ["concat", "one"].includes(expression.name))
    return expression.arguments.flatMap(entriesIn);
  if (expression.kind === "tuple") return expression.items.flatMap(entriesIn);
  if (expression.kind === "for") {
    const { keyName = "", valueName, collection, value } = expression;
    const bound = new Map([
      [keyName, KEY],
      [valueName, VALUE],
    ]);
    return [{ over: plain(collection), fields: fieldsOf(value, bound) }];
  }
  if (expression.kind !== "conditional") return [{ fields: fieldsOf(expression) }];
  const [on, off] = [expression.whenTrue, expression.whenFalse].map((result) =>
    fieldsOf(result.kind === "tuple" ? result.items[0] : result),
  );
  return [{ when: plain(expression.condition), is: Boolean(on), fields: on || off }];
}

/** A tree without its places and parentheses, and with each bound name replaced by what it stands for. */
function plain(tree: unknown, bound: Bound = new Map()): unknown {
  if (Array.isArray(tree)) return tree.map((each) => plain(each, bound));
  if (typeof tree !== "object" || tree === null) return tree;
  const node = tree as SyntaxNode;
  if (node.kind === "parentheses") return plain(node.inner, bound);
  if (node.kind === "variable" && bound.has(node.name)) return bound.get(node.name);
  const [taken] = [...bound].flatMap(([name, meaning]) => (meaning === ITERATOR && takenFrom(name, node)) || []);
  if (taken) return taken === "key" ? KEY : VALUE;
  const own = "collection" in node ? [node.keyName, node.valueName] : [];
  const inner = own.length > 0 ? new Map([...bound].filter(([name]) => !own.includes(name))) : bound;
  const fields = Object.entries(node).filter(([name]) => !["span", "nameSpan", "header"].includes(name));
  return Object.fromEntries(fields.map(([name, each]) => [name, plain(each, name === "collection" ? bound : inner)]));
}

function itemOf(name: string, value: string): unknown {
  return { kind: "item", key: { kind: "literal", value: name }, value };
}
