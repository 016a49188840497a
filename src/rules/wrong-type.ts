import { isLiteral, stopsOf, yamlStep } from "../edits/journey.ts";
import { filterNulls, removeKey } from "../edits/key-edits.ts";
import { entryOf } from "../edits/set-entry.ts";
import { retype } from "../edits/value-edits.ts";
import { interpolationsIn } from "../edits/yaml-scalar-edits.ts";
import { code, say } from "../report/phrase.ts";
import type { TreeNode } from "../value/tree.ts";
import { about, noun, show } from "./describe.ts";
import { asNeeded, replaceWith } from "./meaning.ts";
import type { Rule, Scene, Suspect } from "./rule.ts";

export const wrongType: Rule = {
  forNeed(node, need, scene) {
    const { value } = node;
    if (value.kind === "null" || (value.kind === "string" && value.value === "")) return [blank(node, scene)];
    const meant = asNeeded(value, need);
    if (!meant || entryOf(value)) return [];
    return [
      {
        ...about(node, scene),
        rule: "wrong-type",
        cause: say`${show(value)} is ${noun(value)}, and ${noun(meant)} is needed`,
        mends: replaceWith(node.path, meant),
        fixes: () => retype(scene.files, node, meant),
        advice: say`Write ${show(meant)}.`,
      },
    ];
  },
};

/** Whether the value is spelt out where it is used, so that taking it away loses no input. */
export function isSpeltOut({ value }: TreeNode, { files }: Scene): boolean {
  const yaml = yamlStep(value);
  if (yaml) return interpolationsIn(yaml).length === 0;
  const [latest] = stopsOf(files, value);
  return latest !== undefined && isLiteral(latest.expression);
}

function blank(node: TreeNode, scene: Scene): Suspect {
  const isNull = node.value.kind === "null";
  return {
    ...about(node, scene),
    rule: "wrong-type",
    cause: isNull
      ? say`this ${code("null")} is not left out, and takes the place of a value`
      : say`an empty string does not mean "not set" here`,
    mends: replaceWith(node.path, undefined),
    fixes: () =>
      isSpeltOut(node, scene) ? removeKey(scene.files, node) : isNull ? filterNulls(scene.files, node) : [],
    advice: say`Leave the key out when it has no value.`,
  };
}
