import { filterKey, removeKey } from "../edits/key-edits.ts";
import { givenValue } from "../edits/set-entry.ts";
import { callWith, respell } from "../edits/value-edits.ts";
import { code, say } from "../report/phrase.ts";
import type { Expected } from "../resources/model.ts";
import { replaceWith } from "../resources/patch.ts";
import { excerpt } from "../value/excerpt.ts";
import { formatPath } from "../value/path.ts";
import type { TreeNode } from "../value/tree.ts";
import type { StringValue } from "../value/value.ts";
import type { Hypothesis, Rule, RuleContext } from "./rule.ts";
import { about, show } from "./support/describe.ts";
import { textLike, withRivals } from "./support/meaning.ts";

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
    const written = givenValue(value);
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
        meaning: show(meant),
      };
    });
    if (!/^(binaryD|d)ata$/.test(String(node.path.at(-2)))) return withRivals(respelt);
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
  const spellings = [typeof member === "string" ? member : value, value.trim(), ...quantities(value)];
  return [...new Set(spellings)].filter((text) => text !== value);
}

/** `MiB` is binary. `MB` is decimal by the standard, and binary to many who write it. */
function quantities(text: string): string[] {
  const [, size, letter = "", rest = ""] = /^([\d.]+) ?([KMGT])(i?B|i)$/i.exec(text) ?? [];
  if (!size) return [];
  const unit = letter.toUpperCase();
  return [`${size}${unit}i`, ...(/^i/i.test(rest) ? [] : [`${size}${unit === "K" ? "k" : unit}`])];
}
