import { escapeSetName } from "../helm/set/escape.ts";
import { parseSetName } from "../helm/set/parser.ts";
import { code, say } from "../report/phrase.ts";
import { samePath, startsWith } from "../value/path.ts";
import { childrenOf, descend, nodeAt, type TreeNode } from "../value/tree.ts";
import type { Path, Value } from "../value/value.ts";
import type { Edit } from "../workspace/edit.ts";
import { type Candidate, offer, wrap } from "./candidate.ts";
import { addAfter, itemWithKey, removeNode, setField } from "./hcl-edits.ts";
import { hclKey, hclString, nestedObject } from "./hcl-text.ts";
import { firstStep, yamlStep } from "./journey.ts";
import { entryOf } from "./set-entry.ts";
import type { SourceFiles } from "./source-files.ts";
import { changeBetween, editWrittenText } from "./string-edits.ts";
import { wrapExpression } from "./value-edits.ts";
import { bodyOf, moveBlock, removeBlock, shiftLines, yamlBlock, yamlKey } from "./yaml-block-edits.ts";
import { replaceRange } from "./yaml-scalar-edits.ts";

/** The node, or its topmost parent that holds nothing else and that `keep` does not lie in. */
export function emptiedWith(node: TreeNode, keep: Path = []): TreeNode {
  const { parent } = node;
  const alone = parent?.key && "entries" in parent.value && parent.value.entries.size === 1;
  return alone && !startsWith(keep, parent.path) ? emptiedWith(parent, keep) : node;
}

/** Puts an entry at another path, wherever it was written: in `set`, in YAML or in HCL. */
export function moveKey(files: SourceFiles, root: Value, node: TreeNode, to: Path): Edit[] | undefined {
  if (entryOf(node.key ?? node.value)) return renameEntries(node, to);
  if (!node.key) return undefined;
  const renames = samePath(node.path.slice(0, -1), to.slice(0, -1));
  const yaml = yamlStep(node.key);
  if (!yaml) return renames ? renameItem(files, node, String(to.at(-1))) : moveItem(files, root, node, to);
  return renames
    ? replaceRange(yaml, yamlKey(String(to.at(-1))))
    : moveBlock(files, root, node, emptiedWith(node, to), to);
}

/** Puts what a map holds in the map's own place. */
export function unwrapKey(files: SourceFiles, node: TreeNode): Edit[] | undefined {
  if (entryOf(node.key ?? node.value)) return renameEntries(node, node.path.slice(0, -1));
  const [block, first] = [node, childrenOf(node)[0]].map((each) => yamlBlock(files, each));
  if (block && first)
    return [{ span: block.lines, text: shiftLines(files.slice(bodyOf(files, block)), block.depth - first.depth) }];
  const item = itemOf(files, node)?.item;
  const inner = item?.value.kind === "object" ? files.slice(item.value.span).slice(1, -1) : undefined;
  return item && inner ? [{ span: item.span, text: shiftLines(inner, -2).trim().replace(/,$/, "") }] : undefined;
}

/** Deleting is a fix only for what is null or empty. */
export function removeKey(files: SourceFiles, node: TreeNode): Candidate[] {
  const block = yamlBlock(files, node);
  const item = itemOf(files, node)?.item;
  return offer(say`Leave the key out.`, block ? removeBlock(files, block) : item && [removeNode(files, item)]);
}

/** Leaves out every null of the object or list that holds the node, whichever of them is null at apply. */
export function filterNulls(files: SourceFiles, node: TreeNode): Candidate[] {
  const remedy = say`Leave out what is ${code("null")}, with a ${code("for")} expression.`;
  if (!node.key) {
    const list = node.parent && files.expressionAt(node.parent.value.origin.span)?.expression;
    return offer(remedy, list && wrap(list.span, "[for item in ", " : item if item != null]"));
  }
  const holders = [
    itemOf(files, node)?.object,
    node.parent && files.expressionAt(node.parent.value.origin.span)?.expression,
  ];
  return holders.flatMap((holder) =>
    offer(remedy, holder && wrap(holder.span, "{ for key, value in ", " : key => value if value != null }")),
  );
}

/** Leaves a key out where its object is used, for an object that others share. */
export function filterKey(files: SourceFiles, { key, parent }: TreeNode): Candidate[] {
  if (!key || !parent) return [];
  const closing = ` : key => value if key != ${hclString(key.value)} }`;
  return wrapExpression(
    files,
    parent.value,
    "{ for key, value in ",
    closing,
    say`Leave the key out here, with a ${code("for")} expression.`,
  );
}

function itemOf(files: SourceFiles, node: TreeNode | undefined): ReturnType<typeof itemWithKey> {
  const first = node?.key && firstStep(node.key);
  return first?.step === "written" ? itemWithKey(files, first.span) : undefined;
}

function renameEntries(node: TreeNode, to: Path): Edit[] | undefined {
  const entries = new Set([...descend(node)].flatMap(({ value }) => entryOf(value) ?? []));
  const edits = [...entries].map(({ name }) => {
    const path = parseSetName(name.value);
    const renamed = path && escapeSetName([...to, ...path.slice(node.path.length)]);
    return renamed && editWrittenText(name, [changeBetween(name.value, renamed)]);
  });
  return edits.every((edit) => Array.isArray(edit)) ? edits.flat() : undefined;
}

function renameItem(files: SourceFiles, node: TreeNode, name: string): Edit[] | undefined {
  const key = itemOf(files, node)?.item.key;
  return key && [{ span: key.span, text: key.kind === "template" ? hclString(name) : hclKey(name) }];
}

function moveItem(files: SourceFiles, root: Value, node: TreeNode, to: Path): Edit[] | undefined {
  const [moved, removed] = [itemOf(files, node)?.item, itemOf(files, emptiedWith(node, to))?.item];
  if (!moved || !removed) return undefined;
  let shared = to.length - 1;
  while (shared > 0 && !nodeAt(root, to.slice(0, shared))) shared -= 1;
  const [name, ...rest] = to.slice(shared).map(String);
  const source = files.slice(moved.value.span);
  const indentation = files.indentation(moved.span);
  const nested =
    rest.length > 0 && source.includes("\n")
      ? `{\n${shiftLines(`${indentation}${hclKey(rest[0] ?? "")} = ${nestedObject([{ path: rest.slice(1), text: source }], "")}`, 2)}\n${indentation}}`
      : nestedObject([{ path: rest, text: source }], indentation);
  const text = `${hclKey(name ?? "")} = ${nested}`;

  const parent = to.slice(0, shared);
  if (startsWith(node.path, parent)) {
    const neighbour = itemOf(files, nodeAt(root, node.path.slice(0, shared + 1)))?.item;
    if (neighbour === removed) return [{ span: removed.span, text }];
    return neighbour && [removeNode(files, removed), addAfter(files, neighbour, text)];
  }
  const target = itemOf(files, nodeAt(root, parent))?.item.value;
  return target?.kind === "object"
    ? [removeNode(files, removed), ...setField(files, target, name ?? "", nested)]
    : undefined;
}
