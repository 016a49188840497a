import { sortedEntries } from "../collections.ts";
import type { Candidate } from "../edits/candidate.ts";
import { hclLiteral } from "../edits/hcl-text.ts";
import { isLiteral, stopsOf } from "../edits/journey.ts";
import { moveToValues } from "../edits/move-to-values.ts";
import { authoredSyntax, entryOf } from "../edits/set-entry.ts";
import { respell } from "../edits/value-edits.ts";
import { say } from "../report/phrase.ts";
import { replaceWith } from "../resources/patch.ts";
import { object, tuple } from "../value/build.ts";
import { isCollection, isEmpty, shapeOf } from "../value/shape.ts";
import type { TreeNode } from "../value/tree.ts";
import { markerFor } from "../value/unknown.ts";
import type { Hypothesis, Rule, RuleContext } from "./rule.ts";
import { about } from "./support/describe.ts";
import { defaultShape, patchedFrom, textLike } from "./support/meaning.ts";
import { mismatch } from "./support/refused.ts";
import type { Reshaping } from "./support/reshape/model.ts";
import { reshapings } from "./support/reshape/reshapings.ts";

export const wrongShape: Rule = {
  inValue(node, context) {
    const wanted = defaultShape(context, node.path);
    const split = splitItem(node, context);
    if (split) return [split];
    if (
      isEmpty(node.value) ||
      !isCollection(wanted) ||
      !isCollection(shapeOf(node.value)) ||
      wanted === shapeOf(node.value)
    )
      return [];
    return wanted === "list" ? keysIgnored(node, context) : indexesPrinted(node, context);
  },

  forMismatch(node, expected, context) {
    const shape = shapeOf(node.value);
    const wanted = expected.shapes.filter((other) => other !== shape && (isCollection(other) || isCollection(shape)));
    if (node.value.kind === "null" && context.traits.convertsScalars) return [];
    return wanted.flatMap((other) =>
      reshapings(node, other, context).map((reshaping) => ({
        ...mismatch(node, other, context),
        patches: replaceWith(node.path, reshaping.value),
        fixes: () => (reshaping.isGuess ? [] : fixes(node, reshaping, context)),
        advice: reshaping.remedy,
      })),
    );
  },
};

function fixes(node: TreeNode, { value, remedy, fixes: own }: Reshaping, { files }: RuleContext): Candidate[] {
  const entry = entryOf(node.value);
  if (entry) {
    const expression = authoredSyntax(files, entry)?.expression;
    const moved = expression && isLiteral(expression) ? moveToValues(files, entry, node.path, hclLiteral(value)) : [];
    return [...(own?.() ?? []), ...moved];
  }
  const [latest] = stopsOf(files, node.value);
  const respelt = !latest || isLiteral(latest.expression) ? respell(files, node, value, remedy) : [];
  return isEmpty(value) ? respelt : [...(own?.() ?? []), ...respelt];
}

/** With a dash on every line, each field of one item is an item of its own. */
function splitItem(node: TreeNode, context: RuleContext): Hypothesis | undefined {
  const { value } = node;
  if (!("items" in value) || value.items.length < 2 || defaultShape(context, node.path) === "map") return undefined;
  const fields = value.items.flatMap((item) =>
    "entries" in item && item.entries.size === 1 ? [...item.entries.values()] : [],
  );
  const item = object(fields, patchedFrom(value));
  if (item.entries.size !== value.items.length) return undefined;
  const [meant, advice] = [tuple([item], patchedFrom(value)), say`Write the fields as one item.`];
  const cause = say`each of these fields is an item of its own`;
  return {
    ...about(node, context),
    rule: "wrong-shape",
    cause,
    patches: replaceWith(node.path, meant),
    fixes: () => respell(context.files, node, meant, advice),
    advice,
  };
}

/** A chart that ranges over a list sees only the values of a map. It shows in that the keys can go, and nothing changes. */
function keysIgnored(node: TreeNode, context: RuleContext): Hypothesis[] {
  const { value } = node;
  if (!("entries" in value)) return [];
  const items = sortedEntries(value.entries).map(([, entry]) => entry.value);
  // Maps of objects are often keyed on purpose, so that several values files can merge them.
  if (items.some((item) => "entries" in item)) return [];
  const texts = items.flatMap((item) => (item.kind === "string" ? [item.value] : []));
  return [
    {
      ...mismatch(node, "list", context),
      cause: say`the chart reads this map as a list, so it uses the values and drops the keys`,
      patches: replaceWith(node.path, tuple(items, patchedFrom(value))),
      harm: {
        possible: (rendered) => texts.length > 0 && texts.every((text) => rendered.includes(text)),
        shownBy: (differences) => differences.length === 0,
      },
    },
  ];
}

/** A chart that ranges over a map prints a list's indexes where the keys would be. */
function indexesPrinted(node: TreeNode, context: RuleContext): Hypothesis[] {
  const { value } = node;
  if (!("items" in value)) return [];
  const marker = markerFor("index");
  const keyed = value.items.map((item, index) => ({ key: textLike(value, `${marker}${index}`), value: item }));
  const onlyKeysDiffer = ({ written, patched }: { written?: unknown; patched?: unknown }): boolean =>
    written !== undefined && JSON.stringify(patched)?.replace(new RegExp(marker, "gi"), "") === JSON.stringify(written);
  return [
    {
      ...mismatch(node, "map", context),
      cause: say`the chart reads this list as a map, so it prints each index as a key`,
      patches: replaceWith(node.path, object(keyed, patchedFrom(value))),
      harm: { shownBy: (differences) => differences.some(onlyKeysDiffer) },
    },
  ];
}
