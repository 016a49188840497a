import { code, say } from "../report/phrase.ts";
import { object } from "../value/build.ts";
import { childrenOf, holdsSensitive, nearestNode, type TreeNode, withValueAt } from "../value/tree.ts";
import type { Path, SetEntry, Value } from "../value/value.ts";
import type { Edit } from "../workspace/edit.ts";
import { readYaml } from "../yaml/read.ts";
import { type Candidate, insert, offer } from "./candidate.ts";
import { escapeFor } from "./hcl-text.ts";
import { yamlStep } from "./journey.ts";
import { termsOf } from "./set-entry.ts";
import type { SourceFiles } from "./source-files.ts";
import { removeBlock, shiftLines, type YamlBlock, yamlBlock, yamlText } from "./yaml-block-edits.ts";
import { interpolationsIn, replaceRange, wrapRange } from "./yaml-scalar-edits.ts";

// Edits to a parameter of an Argo CD Application that is written in YAML. One in HCL is edited as a `set` entry is.

export function forceString(files: SourceFiles, { item }: SetEntry, isForced: boolean): Edit[] | undefined {
  const existing = item && childNamed(item, "forceString");
  const [flag, whole] = [existing, item].map((node) => node && yamlStep(node.value));
  const block = yamlBlock(files, existing);
  if (existing) return block && !isForced ? removeBlock(files, block) : flag && replaceRange(flag, String(isForced));
  if (!item || !whole || !isForced) return undefined;
  if (whole.style === "block") return addBelow(files, item, "forceString: true");
  const fields = whole.document.value.slice(whole.start, whole.end - 1).replace(/,?\s*$/, "");
  const end = whole.start + fields.length;
  // A document that is JSON stays JSON.
  const key = fields.includes('"name"') ? '"forceString"' : "forceString";
  return wrapRange({ ...whole, start: end - 1, end }, "", `, ${key}: true`);
}

/** Takes a parameter that is spelt out away, and puts the value that it means at the path in the source's values. */
export function moveParameter(files: SourceFiles, entry: SetEntry, path: Path, meant: Value): Candidate[] {
  const [list, helm, written] = [entry.item?.parent, entry.item?.parent?.parent, yamlStep(entry.value)];
  if (!entry.item || !list || !helm || !written || interpolationsIn(written).length > 0) return [];
  if (holdsSensitive(meant) || path.some((step) => typeof step === "number")) return [];
  const blocks = blocksOf(files, entry.item);
  const [first, last] = [blocks[0], blocks.at(-1)];
  const own = first?.opensItem && last ? { ...first.lines, end: last.lines.end } : undefined;
  const removed = childrenOf(list).length === 1 ? yamlBlock(files, list)?.lines : own;
  if (!removed || /(^|\s)#/.test(files.slice(removed))) return [];

  const values = valuesOf(helm);
  const parent = values ? nearestNode(values, path.slice(0, -1)) : helm;
  const rest = values ? path.slice(parent.path.length) : ["valuesObject", ...path];
  const added = addBelow(files, parent, yamlText(withValueAt(object([], meant.origin), rest, meant)));
  return offer(
    say`Move the value to ${code(termsOf(entry).values)}, which keeps its type and shape.`,
    added && [{ span: removed, text: "" }, ...added],
  );
}

function valuesOf(helm: TreeNode): Value | undefined {
  const [tree, text] = ["valuesObject", "values"].map((name) => childNamed(helm, name)?.value);
  const read = !tree && text?.kind === "string" ? readYaml(text, "helm") : undefined;
  return read?.ok ? read.value : (tree ?? text);
}

function childNamed(map: TreeNode, name: string): TreeNode | undefined {
  return childrenOf(map).find(({ key }) => key?.value === name);
}

function blocksOf(files: SourceFiles, map: TreeNode): YamlBlock[] {
  return childrenOf(map).flatMap((child) => yamlBlock(files, child) ?? []);
}

/** Adds lines to a block mapping, after its last key. */
function addBelow(files: SourceFiles, map: TreeNode, text: string): Edit[] | undefined {
  const last = blocksOf(files, map).at(-1);
  if (!last) return undefined;
  const opening = files.slice(last.lines).endsWith("\n") ? "" : "\n";
  return [insert(last.key.file, last.lines.end, escapeFor(last.syntax, `${opening}${shiftLines(text, last.depth)}\n`))];
}
