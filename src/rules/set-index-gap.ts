import { offer } from "../edits/candidate.ts";
import { moveKey } from "../edits/key-edits.ts";
import { entryOf, entryPlace } from "../edits/set-entry.ts";
import { say } from "../report/phrase.ts";
import { replaceWith } from "../resources/patch.ts";
import { jsonAt, samePath } from "../value/path.ts";
import { childrenOf, type TreeNode } from "../value/tree.ts";
import type { Rule } from "./rule.ts";
import { show } from "./support/describe.ts";
import { entryPath } from "./support/entries.ts";
import { ANY_CHANGE } from "./support/harm.ts";

export const setIndexGap: Rule = {
  inValue(node, context) {
    if (!("items" in node.value)) return [];
    const items = childrenOf(node);
    const kept = items.filter((item) => !isGap(item));
    const afterGap = kept.find((item, index) => item.path.at(-1) !== index);
    const entry = afterGap && entryOf(afterGap.value);
    if (!entry) return [];
    const remedy = say`Number the items from 0, with no gap. An index does not add to the chart's default list: it replaces it.`;
    const hasDefaultItems = jsonAt(context.defaults, [...node.path, 0]) !== undefined;
    const renumbered = () =>
      kept.map((item, index) =>
        item.path.at(-1) === index ? [] : moveKey(context.files, context.root, item, [...node.path, index]),
      );
    return [
      {
        rule: "set-index-gap",
        span: entryPlace(context.files, entry, "name"),
        path: node.path,
        subject: entry.name,
        cause: say`Helm fills the gap before this index with null`,
        wrote: show(entry.name),
        arrives: show(node.value),
        patches: replaceWith(node.path, { ...node.value, items: kept.map(({ value }) => value) }),
        // The author meant to add to the chart's items, and a new number would not bring those back.
        fixes: () =>
          hasDefaultItems
            ? []
            : offer(
                remedy,
                renumbered().flatMap((edits) => edits ?? []),
              ),
        advice: remedy,
        harm: ANY_CHANGE,
      },
    ];
  },
};

function isGap({ value, path }: TreeNode): boolean {
  const entry = entryOf(value);
  if (value.kind !== "null" || !entry) return false;
  const named = entryPath(entry);
  return named.length >= path.length && !samePath(named, path);
}
