import { filterKey, removeKey } from "../edits/key-edits.ts";
import { entryOf } from "../edits/set-entry.ts";
import { callWith, respell } from "../edits/value-edits.ts";
import { code, say } from "../report/phrase.ts";
import { excerpt } from "../value/excerpt.ts";
import { formatPath } from "../value/path.ts";
import { isCollection, shapeOf } from "../value/shape.ts";
import type { TreeNode } from "../value/tree.ts";
import { markerFor } from "../value/unknown.ts";
import type { StringValue } from "../value/value.ts";
import type { Expected, Hypothesis, Rule, RuleContext } from "./rule.ts";
import { about, keyPlace, show } from "./support/describe.ts";
import { replaceWith, textLike } from "./support/meaning.ts";
import { mismatch } from "./wrong-shape.ts";

export const invalidValue: Rule = {
  forMismatch(node, expected, context) {
    const { value } = node;
    if (expected.code === "forbidden-field") return [forbidden(node, context)];
    if (expected.code !== "invalid-value" || value.kind !== "string") return [];
    const base = {
      ...about(node, context),
      rule: "invalid-value",
      cause: say`${show(value)} is not valid here`,
    } as const;
    const written = entryOf(value)?.value ?? value;
    const respelt = spellings(value, expected).map((text): Hypothesis => {
      const meant = textLike(value, text);
      const advice = say`Write ${show(meant)}.`;
      return {
        ...base,
        patches: replaceWith(node.path, meant),
        fixes: () => [
          ...respell(context.files, { ...node, value: written }, meant, advice),
          ...(text === value.value.trim() ? callWith(context.files, written, "trimspace") : []),
        ],
        advice,
      };
    });
    if (!/^(binaryD|d)ata$/.test(String(node.path.at(-2)))) return respelt;
    const patches = replaceWith(node.path, textLike(value, Buffer.from(value.value).toString("base64")));
    return [
      {
        ...base,
        patches,
        fixes: () => callWith(context.files, written, "base64encode"),
        advice: say`Encode the value with ${code("base64encode")}.`,
      },
    ];
  },
};

/** No value is allowed in such a field, so taking it out loses nothing that could be deployed. */
function forbidden(node: TreeNode, context: RuleContext): Hypothesis {
  return {
    ...about(node, context),
    rule: "invalid-value",
    cause: say`this object may not have ${excerpt(formatPath(node.path))}`,
    patches: replaceWith(node.path, undefined),
    fixes: () => [...removeKey(context.files, node), ...filterKey(context.files, node)],
    advice: say`Leave the key out.`,
  };
}

function spellings({ value }: StringValue, expected: Expected): string[] {
  const member = expected.allowed?.find(
    (allowed) => typeof allowed === "string" && allowed.toLowerCase() === value.toLowerCase(),
  );
  const [, size, unit] = /^([\d.]+) ?([KMGT])(?:i?B|I|i)$/i.exec(value) ?? [];
  const spellings = [
    typeof member === "string" ? member : value,
    value.trim(),
    size && unit ? `${size}${unit.toUpperCase()}i` : value,
  ];
  return [...new Set(spellings)].filter((text) => text !== value);
}

/**
 * The last hypothesis: the value itself, with no idea of what was meant. A marker fits every check, so if the problem goes
 * with it in the value's place, the value is the cause.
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
  return { ...about(node, context), rule, cause, patches, advice };
}
