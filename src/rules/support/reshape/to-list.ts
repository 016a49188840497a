import { sortedEntries } from "../../../collections.ts";
import { type Candidate, offer } from "../../../edits/candidate.ts";
import { yamlStep } from "../../../edits/journey.ts";
import { moveKey } from "../../../edits/key-edits.ts";
import { entryOf } from "../../../edits/set-entry.ts";
import { wrapExpression } from "../../../edits/value-edits.ts";
import { openItem, yamlBlock } from "../../../edits/yaml-block-edits.ts";
import { wrapRange } from "../../../edits/yaml-scalar-edits.ts";
import { code, say } from "../../../report/phrase.ts";
import { tuple } from "../../../value/build.ts";
import type { TreeNode } from "../../../value/tree.ts";
import type { Mapping, Value } from "../../../value/value.ts";
import type { RuleContext } from "../../rule.ts";
import { patchedFrom, textLike } from "../meaning.ts";
import { mapping, type Reshaping } from "./model.ts";

export function toList(node: TreeNode, context: RuleContext): Reshaping[] {
  const { value } = node;
  if ("entries" in value) return [...namesAndValues(node, value, context), asOnlyItem(node, context)];
  return [...splitAtCommas(value, context), asOnlyItem(node, context), ...asNamedItem(node, context)];
}

function asOnlyItem(node: TreeNode, { files, root }: RuleContext): Reshaping {
  const { value } = node;
  const remedy = say`Make it a list of one item.`;
  const fixes = (): Candidate[] => {
    const yaml = yamlStep(value);
    const block = yamlBlock(files, node);
    if (entryOf(value)) return offer(remedy, moveKey(files, root, node, [...node.path, 0]));
    if (yaml)
      return offer(remedy, yaml.style === "block" ? block && openItem(files, block) : wrapRange(yaml, "[", "]"));
    return wrapExpression(files, value, "[", "]", remedy);
  };
  return { value: tuple([value], patchedFrom(value)), remedy, fixes };
}

function splitAtCommas(value: Value, { files }: RuleContext): Reshaping[] {
  if (value.kind !== "string" || !/^[^\s=,]+(, ?[^\s=,]+)+$/.test(value.value)) return [];
  const remedy = say`Write a list, with an item for each part.`;
  const yaml = yamlStep(value);
  const fixes = (): Candidate[] =>
    yaml ? offer(remedy, wrapRange(yaml, "[", "]")) : wrapExpression(files, value, 'split(",", ', ")", remedy);
  return [
    {
      value: tuple(
        value.value.split(/, ?/).map((part) => textLike(value, part)),
        patchedFrom(value),
      ),
      remedy,
      fixes,
    },
  ];
}

function asNamedItem({ value, path }: TreeNode, { files }: RuleContext): Reshaping[] {
  if (value.kind !== "string" || !/secrets$/i.test(String(path.at(-1)))) return [];
  const remedy = say`Write a list of objects with a ${code("name")}.`;
  const yaml = yamlStep(value);
  const fixes = (): Candidate[] =>
    yaml
      ? offer(remedy, wrapRange(yaml, "[{ name: ", " }]"))
      : wrapExpression(files, value, "[{ name = ", " }]", remedy);
  return [{ value: tuple([mapping(value, [["name", value]])], patchedFrom(value)), remedy, fixes }];
}

function namesAndValues({ path }: TreeNode, map: Mapping, { files }: RuleContext): Reshaping[] {
  const isEnvironment = /env/i.test(String(path.at(-1))) && !map.entries.has("name");
  const isPassedOn = map.origin.step !== "written" && !yamlStep(map);
  // A `for` goes through a map by its sorted keys.
  const entries = isPassedOn ? sortedEntries(map.entries) : [...map.entries];
  const items = entries.map(([name, { value }]) =>
    mapping(map, [
      ["name", textLike(map, name)],
      ["value", value],
    ]),
  );
  const remedy = say`Write a list of ${code("name")} and ${code("value")} pairs.`;

  const fixes = () =>
    isPassedOn ? wrapExpression(files, map, "[for name, value in ", " : { name = name, value = value }]", remedy) : [];
  return isEnvironment ? [{ value: tuple(items, patchedFrom(map)), remedy, fixes }] : [];
}
