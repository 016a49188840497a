import { insert, offer } from "../../../edits/candidate.ts";
import { hclLiteral } from "../../../edits/hcl-text.ts";
import { yamlStep } from "../../../edits/journey.ts";
import { entryOf } from "../../../edits/set-entry.ts";
import { callWith, wrapExpression } from "../../../edits/value-edits.ts";
import { shiftLines, yamlBlock } from "../../../edits/yaml-block-edits.ts";
import { textIn } from "../../../edits/yaml-scalar-edits.ts";
import { code, say } from "../../../report/phrase.ts";
import { evaluateStandalone } from "../../../terraform/standalone.ts";
import { jsonAt } from "../../../value/path.ts";
import { scalarText } from "../../../value/text.ts";
import { holdsSensitive, type TreeNode } from "../../../value/tree.ts";
import { isKnown } from "../../../value/unknown.ts";
import type { Mapping, Sequence } from "../../../value/value.ts";
import type { RuleContext } from "../../rule.ts";
import { adviceAmong, defaultShape, holdsStrings, textLike } from "../meaning.ts";
import { lineAt } from "../yaml-lines.ts";
import type { Reshaping } from "./model.ts";

export function toText(node: TreeNode, context: RuleContext): Reshaping[] {
  const { value } = node;
  if ("items" in value) {
    const isDocument =
      isFileName(node) || (isTextField(node, context) && value.items.some((item) => "entries" in item));
    return isDocument ? encoded(node, context) : joined(node, value, context);
  }
  return "entries" in value ? asText(node, value, context) : [];
}

/** Only the chart's default can show the separator. Without one, the patch merely shows that a text is needed. */
function joined({ path }: TreeNode, list: Sequence, { files, defaults }: RuleContext): Reshaping[] {
  const texts = list.items.map(scalarText);
  if (texts.includes(undefined)) return [];
  const [value, fallback] = [textLike(list, texts.join(",")), jsonAt(defaults, path)];
  if (typeof fallback === "string" && /^[^\s,]+(,[^\s,]+)+$/.test(fallback)) {
    const remedy = say`Write one string, with commas between the items.`;
    return [{ value, remedy, fixes: () => wrapExpression(files, list, 'join(",", ', ")", remedy) }];
  }
  if (texts.length === 1) return [{ value, remedy: say`Write the item alone.` }];
  const meanings = say`one string, with the separator that its reader expects, or the setting once for each item`;
  return [{ value, remedy: adviceAmong([meanings]), isGuess: true }];
}

/** A file's content that was written as structure, where its text is wanted. */
function encoded(node: TreeNode, { files }: RuleContext): Reshaping[] {
  const { value, path } = node;
  const yaml = yamlStep(value);
  const block = yaml?.style === "block" ? yamlBlock(files, node) : undefined;
  if (block && yaml) {
    const remedy = say`Make it a text, with ${code("|")} after the key.`;
    const column = yaml.start - lineAt(yaml.document, yaml.start).start;
    const text = `${shiftLines(" ".repeat(column) + textIn(yaml), -column)
      .trimEnd()
      .replaceAll("\r", "")}\n`;
    const edit = insert(block.key.file, block.key.end + 1, " |");
    return [{ value: textLike(value, text), remedy, fixes: () => offer(remedy, [edit]) }];
  }
  if (yaml || entryOf(value) || !isKnown(value) || holdsSensitive(value)) return [];
  const name = /json/i.test(String(path.at(-1))) || holdsStrings(path.at(-2)) ? "jsonencode" : "yamlencode";
  const text = scalarText(evaluateStandalone(`${name}(${hclLiteral(value)})`)) ?? "";
  return [
    {
      value: textLike(value, text),
      remedy: say`Encode it with ${code(name)}.`,
      fixes: () => callWith(files, value, name),
    },
  ];
}

function asText(node: TreeNode, map: Mapping, context: RuleContext): Reshaping[] {
  if (node.key) return isTextField(node, context) ? encoded(node, context) : [];
  const [only, ...others] = map.entries.values();
  if (only && others.length === 0 && only.key.value === "name")
    return [{ value: only.value, remedy: say`Write the name alone.` }];
  const text = only && others.length === 0 ? scalarText(only.value) : undefined;
  const pair = text === undefined ? undefined : textLike(map, `${only?.key.value}: ${text}`);
  return pair ? [{ value: pair, remedy: say`Put the item in quotes.` }] : [];
}

function isFileName({ path }: TreeNode): boolean {
  return /\.(ya?ml|json)$/.test(String(path.at(-1)));
}

/** A map below a label is a key that was split, not a text. */
function isTextField(node: TreeNode, context: RuleContext): boolean {
  const parent = String(node.path.at(-2));
  const isAnnotation =
    /annotations$/i.test(parent) && (!yamlStep(node.value) || String(node.path.at(-1)).includes("/"));
  return (
    isFileName(node) ||
    isAnnotation ||
    /^(data|stringData)$/.test(parent) ||
    defaultShape(context, node.path) === "string"
  );
}
