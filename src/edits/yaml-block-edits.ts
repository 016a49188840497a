import { stringify } from "yaml";
import type { TextSyntax } from "../hcl/syntax.ts";
import { startsWith } from "../value/path.ts";
import { isCollection, isEmpty, shapeOf } from "../value/shape.ts";
import { childrenOf, nodeAt, type TreeNode, toJson } from "../value/tree.ts";
import type { Path, Value } from "../value/value.ts";
import type { Edit } from "../workspace/edit.ts";
import type { Span } from "../workspace/span.ts";
import { locate } from "../yaml/locate.ts";
import { insert } from "./candidate.ts";
import { escapeFor } from "./hcl-text.ts";
import { yamlStep } from "./journey.ts";
import type { SourceFiles } from "./source-files.ts";
import { wrapRange, type YamlRange } from "./yaml-scalar-edits.ts";

/** A `key: value` of a block mapping, as whole lines of a source file. */
export interface YamlBlock {
  readonly key: Span;
  readonly lines: Span;
  /** The key's column. It is past a dash if the entry opens a list item. */
  readonly depth: number;
  readonly opensItem: boolean;
  readonly syntax: TextSyntax | undefined;
}

export function yamlText(value: Value): string {
  return stringify(toJson(value), { version: "1.1", lineWidth: 0 }).trimEnd();
}

/** Whether YAML writes it on its key's own line. */
export function isInline(value: Value): boolean {
  return !isCollection(shapeOf(value)) || isEmpty(value);
}

export function yamlKey(name: string): string {
  return stringify(name, { version: "1.1", lineWidth: 0 }).trimEnd();
}

export function yamlBlock(files: SourceFiles, node: TreeNode | undefined): YamlBlock | undefined {
  const step = node?.key && yamlStep(node.key);
  return step && blockWithKey(files, step);
}

function blockWithKey(files: SourceFiles, step: YamlRange): YamlBlock | undefined {
  const { span: key, syntax, exact } = locate(step.document, step.start, step.end);
  const lead = files.before(key);
  if (!exact || syntax === "quoted" || !/^[ -]*$/.test(lead)) return undefined;
  const lines = files.lines(key);
  const end = blockEnd(files.text(key.file), lines.end, lead.length);
  return { key, lines: { ...lines, end }, depth: lead.length, opensItem: lead.includes("-"), syntax };
}

function blockEnd(text: string, from: number, depth: number): number {
  let end = from;
  for (const { 0: line, index } of text.slice(from).matchAll(/[^\n]*\n|[^\n]+$/g)) {
    const column = line.search(/\S/);
    if (column === -1 || (column <= depth && /^\s*(#|%\{)/.test(line))) continue;
    if (column < depth || (column === depth && !/^\s*-\s/.test(line))) break;
    end = from + index + line.length;
  }
  return end;
}

export function shiftLines(text: string, by: number): string {
  return by >= 0 ? text.replace(/^(?=.*\S)/gm, " ".repeat(by)) : text.replace(new RegExp(`^ {0,${-by}}`, "gm"), "");
}

/** The lines below the key's own. */
export function bodyOf(files: SourceFiles, block: YamlBlock): Span {
  return { ...block.lines, start: files.lines(block.key).end };
}

export function removeBlock(files: SourceFiles, block: YamlBlock): Edit[] {
  if (!block.opensItem) return [{ span: block.lines, text: "" }];
  // The dash stays, and the item's next key moves up behind it.
  const next = files.text(block.key.file).slice(block.lines.end).search(/\S/);
  return [{ span: { ...block.key, end: block.lines.end + Math.max(next, 0) }, text: "" }];
}

/** Writes the entry anew. Only for one that holds no interpolation and no comment, which would be lost. */
export function replaceBlockValue(files: SourceFiles, block: YamlBlock, value: Value): Edit[] | undefined {
  const old = files.slice({ ...block.lines, start: block.key.end }).trimEnd();
  if (/[$%]\{|\s#/.test(old)) return undefined;
  const text = yamlText(value);
  const written = isInline(value) ? `: ${text}` : `:\n${shiftLines(text, block.depth + 2)}`;
  return [
    {
      span: { ...block.key, start: block.key.end, end: block.key.end + old.length },
      text: escapeFor(block.syntax, written),
    },
  ];
}

/** Moves what lies below the second of two equal keys to the first. */
export function mergeBlocks(files: SourceFiles, first: YamlRange, second: YamlRange): Edit[] | undefined {
  const [kept, moved] = [blockWithKey(files, first), blockWithKey(files, second)];
  if (!kept || !moved) return undefined;
  const body = files.slice(bodyOf(files, moved)).replace(/\n?$/, "\n");
  return [insert(kept.key.file, kept.lines.end, body), { span: moved.lines, text: "" }];
}

/** Turns a block mapping into a list's only item. */
export function openItem(files: SourceFiles, block: YamlBlock): Edit[] {
  const body = bodyOf(files, block);
  return [{ span: body, text: shiftLines(files.slice(body), 2).replace(/^( *) {2}(?=[^\s#])/m, "$1- ") }];
}

/** Puts a scalar below a new key. */
export function nestValue(files: SourceFiles, node: TreeNode, scalar: YamlRange, name: string): Edit[] | undefined {
  const block = yamlBlock(files, node);
  const { span, exact } = locate(scalar.document, scalar.start, scalar.end);
  if (!exact) return undefined;
  if (block)
    return [
      {
        span: { ...span, start: block.key.end },
        text: `:\n${" ".repeat(block.depth + 2)}${name}: ${files.slice(span)}`,
      },
    ];
  return /^[ -]*$/.test(files.before(span))
    ? wrapRange(scalar, `${name}: `, "")
    : wrapRange(scalar, `{ ${name}: `, " }");
}

/** Moves an entry, with its comments and interpolations, to another path. `emptied` is the topmost entry that goes with it. */
export function moveBlock(
  files: SourceFiles,
  root: Value,
  node: TreeNode,
  emptied: TreeNode,
  to: Path,
): Edit[] | undefined {
  const [block, removed] = [yamlBlock(files, node), yamlBlock(files, emptied)];
  if (!block || !removed || block.opensItem) return undefined;
  const { file } = block.key;
  const inFile = (path: Path): YamlBlock | undefined => {
    const found = yamlBlock(files, nodeAt(root, path));
    return found?.key.file === file ? found : undefined;
  };
  let shared = to.length - 1;
  while (shared > 0 && !startsWith(node.path, to.slice(0, shared)) && !inFile(to.slice(0, shared))) shared -= 1;
  const parent = to.slice(0, shared);
  const neighbour = startsWith(node.path, parent)
    ? inFile(node.path.slice(0, shared + 1))
    : childrenOf(nodeAt(root, parent) ?? node)
        .map((child) => inFile(child.path))
        .findLast((found) => found);
  if (!neighbour) return undefined;

  const keys = to.slice(shared).map((name, level) => " ".repeat(neighbour.depth + 2 * level) + yamlKey(String(name)));
  const depth = neighbour.depth + 2 * (keys.length - 1);
  const firstLine = files.slice({ ...files.lines(block.key), start: block.key.end });
  const text = keys.join(":\n") + firstLine + shiftLines(files.slice(bodyOf(files, block)), depth - block.depth);
  if (neighbour.lines.start === removed.lines.start) return [{ span: removed.lines, text }];
  const opening = files.slice(neighbour.lines).endsWith("\n") ? "" : "\n";
  return [insert(file, neighbour.lines.end, opening + text.replace(/\n?$/, "\n")), { span: removed.lines, text: "" }];
}
