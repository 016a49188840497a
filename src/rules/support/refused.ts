import { entryOf } from "../../edits/set-entry.ts";
import { say } from "../../report/phrase.ts";
import type { Expected } from "../../resources/model.ts";
import { replaceWith } from "../../resources/patch.ts";
import { isCollection, type Shape, shapeOf } from "../../value/shape.ts";
import type { TreeNode } from "../../value/tree.ts";
import { markerFor } from "../../value/unknown.ts";
import type { Hypothesis, RuleContext } from "../rule.ts";
import { about, keyPlace, noun, show } from "./describe.ts";
import { entryPath } from "./entries.ts";
import { textLike } from "./meaning.ts";

export function mismatch(node: TreeNode, wanted: Shape, context: RuleContext): Omit<Hypothesis, "patches"> {
  const other = isCollection(wanted) ? `a ${wanted}` : "a single value";
  const entry = entryOf(node.value);
  const isMadeByName = entry && entryPath(entry).length > node.path.length;
  return {
    ...about(node, context),
    ...(isMadeByName && { wrote: show(entry.name) }),
    rule: "wrong-shape",
    cause: say`this is ${noun(node.value)} where ${other} is needed`,
    advice: say`Write ${other} here.`,
  };
}

/**
 * The last hypothesis: the value itself, with no idea of what was meant. A marker fits every check, so if the failure
 * goes with it in the value's place, the value is the cause.
 */
export function refusedValue(node: TreeNode, expected: Expected, context: RuleContext): Hypothesis {
  const { value, key, path } = node;
  if (expected.code === "invalid-key" && key) {
    const patches = [{ kind: "move", from: path, to: [...path.slice(0, -1), markerFor(key.value)] }] as const;
    const cause = say`${show(key)} is not a valid key`;
    return {
      rule: "invalid-value",
      span: keyPlace(node, context),
      path,
      subject: key,
      wrote: show(key),
      cause,
      patches,
      isVague: true,
      advice: say`Change the key here, or where it comes from.`,
    };
  }
  const patches = replaceWith(path, textLike(value, markerFor(path.join("."))));
  const [wanted] = expected.shapes;
  if (expected.code === "wrong-type" && wanted && (isCollection(wanted) || isCollection(shapeOf(value))))
    return { ...mismatch(node, wanted, context), patches };
  const rule = expected.code === "wrong-type" ? "wrong-type" : "invalid-value";
  const cause =
    expected.code === "missing-field" ? say`a field is missing here` : say`${show(value)} is not valid here`;
  const advice =
    expected.code === "missing-field" ? say`Add the field.` : say`Change the value here, or where it comes from.`;
  return { ...about(node, context), rule, cause, patches, advice, isVague: rule === "invalid-value" };
}
