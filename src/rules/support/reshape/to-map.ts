import { type Candidate, offer } from "../../../edits/candidate.ts";
import { hclKey } from "../../../edits/hcl-text.ts";
import { yamlStep } from "../../../edits/journey.ts";
import { moveKey } from "../../../edits/key-edits.ts";
import { entryOf } from "../../../edits/set-entry.ts";
import { wrapExpression } from "../../../edits/value-edits.ts";
import { nestValue } from "../../../edits/yaml-block-edits.ts";
import { code, say } from "../../../report/phrase.ts";
import { isJsonObject, jsonAt } from "../../../value/path.ts";
import { isEmpty } from "../../../value/shape.ts";
import { scalarText } from "../../../value/text.ts";
import { type TreeNode, valueAt, withValueAt } from "../../../value/tree.ts";
import type { Sequence, Value } from "../../../value/value.ts";
import type { RuleContext } from "../../rule.ts";
import { holdsStrings, textLike } from "../meaning.ts";
import { mapping, type Reshaping } from "./model.ts";

export function toMap(node: TreeNode, context: RuleContext): Reshaping[] {
  return "items" in node.value ? [...mergedItems(node.value), ...keyedByName(node.value)] : nested(node, context);
}

function mergedItems(list: Sequence): Reshaping[] {
  const entries = list.items.map((item): (readonly [string, Value])[] | undefined => {
    if (!("entries" in item)) return undefined;
    const [name, value] = [item.entries.get("name")?.value, item.entries.get("value")?.value];
    if (name?.kind === "string" && value && item.entries.size === 2) return [[name.value, value]];
    return [...item.entries].map(([key, entry]) => [key, entry.value]);
  });
  const merged = entries.every((item) => item !== undefined) ? mapping(list, entries.flat()) : undefined;
  return merged?.entries.size === entries.flat().length
    ? [{ value: merged, remedy: say`Write a map, without the dashes or brackets.` }]
    : [];
}

/** Charts move from a list of named items to a map by name, which several values files can merge. */
function keyedByName(list: Sequence): Reshaping[] {
  const entries = list.items.flatMap((item) => {
    const name = valueAt(item, ["name"]);
    return name?.kind === "string" ? [[name.value, withValueAt(item, ["name"], undefined)] as const] : [];
  });
  const keyed = mapping(list, entries);
  const isWhole = keyed.entries.size === list.items.length && !entries.some(([, item]) => isEmpty(item));
  return isWhole ? [{ value: keyed, remedy: say`Write a map, with each item's name as its key.` }] : [];
}

/** A scalar that stands for the one field of a map that it fits, such as `enabled` or an item's `name`. */
function nested(node: TreeNode, { files, root, defaults }: RuleContext): Reshaping[] {
  const { value, path } = node;
  const fallback = jsonAt(defaults, path);
  const keys = isJsonObject(fallback) ? Object.keys(fallback) : [];
  const [, repository, tag] = /^(.+):([\w.-]+)$/.exec(scalarText(value) ?? "") ?? [];
  if (repository && tag && keys.includes("repository") && keys.includes("tag")) {
    const image = mapping(value, [
      ["repository", textLike(value, repository)],
      ["tag", textLike(value, tag)],
    ]);
    return [{ value: image, remedy: say`Give the ${code("repository")} and the ${code("tag")} apart.` }];
  }
  const [, label, text] = /^([\w./-]+)[=:] ?([\w.-]+)$/.exec(scalarText(value) ?? "") ?? [];
  if (label && text && holdsStrings(path.at(-1))) {
    return [
      { value: mapping(value, [[label, textLike(value, text)]]), remedy: say`Write a map, with the label as its key.` },
    ];
  }
  const name =
    value.kind === "bool"
      ? keys.find((key) => /^(enabled?|create)$/.test(key))
      : /secrets$/i.test(String(path.at(-2)))
        ? "name"
        : undefined;
  if (!name) return [];
  const remedy = say`Put the value below ${code(name)}.`;
  const fixes = (): Candidate[] => {
    const yaml = yamlStep(value);
    if (entryOf(value)) return offer(remedy, moveKey(files, root, node, [...path, name]));
    if (yaml) return offer(remedy, nestValue(files, node, yaml, name));
    return wrapExpression(files, value, `{ ${hclKey(name)} = `, " }", remedy);
  };
  return [{ value: mapping(value, [[name, value]]), remedy, fixes }];
}
