import { filterNulls, removeKey } from "../edits/key-edits.ts";
import { entryOf } from "../edits/set-entry.ts";
import { isSpeltOut, retype } from "../edits/value-edits.ts";
import { code, say } from "../report/phrase.ts";
import { replaceWith } from "../resources/patch.ts";
import type { TreeNode } from "../value/tree.ts";
import type { Hypothesis, Rule, RuleContext } from "./rule.ts";
import { about, noun, show } from "./support/describe.ts";
import { asNeeded } from "./support/meaning.ts";

export const wrongType: Rule = {
  forMismatch(node, expected, context) {
    const { value } = node;
    if (value.kind === "null" || (value.kind === "string" && value.value === "")) return [blank(node, context)];
    const meant = asNeeded(value, expected);
    if (!meant || entryOf(value)) return [];
    return [
      {
        ...about(node, context),
        rule: "wrong-type",
        cause: say`${show(value)} is ${noun(value)}, and ${noun(meant)} is needed`,
        patches: replaceWith(node.path, meant),
        fixes: () => retype(context.files, node, meant),
        advice: say`Write ${show(meant)}.`,
      },
    ];
  },
};

function blank(node: TreeNode, context: RuleContext): Hypothesis {
  const isNull = node.value.kind === "null";
  return {
    ...about(node, context),
    rule: "wrong-type",
    cause: isNull
      ? say`this ${code("null")} is not left out, and takes the place of a value`
      : say`an empty string does not mean "not set" here`,
    patches: replaceWith(node.path, undefined),
    fixes: () =>
      isSpeltOut(context.files, node) ? removeKey(context.files, node) : isNull ? filterNulls(context.files, node) : [],
    advice: say`Leave the key out when it has no value.`,
  };
}
