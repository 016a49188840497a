import { type Candidate, offer } from "../edits/candidate.ts";
import { yamlStep } from "../edits/journey.ts";
import { entryOf } from "../edits/set-entry.ts";
import { respell, wrapExpression } from "../edits/value-edits.ts";
import { textIn, wrapRange } from "../edits/yaml-scalar-edits.ts";
import { escapeSetValue } from "../helm/set/escape.ts";
import { code, say } from "../report/phrase.ts";
import { replaceWith } from "../resources/patch.ts";
import { scalarText } from "../value/text.ts";
import type { TreeNode } from "../value/tree.ts";
import { markerFor } from "../value/unknown.ts";
import { plainScalarKind } from "../yaml/scalar.ts";
import type { Hypothesis, Rule, RuleContext } from "./rule.ts";
import { about, showText } from "./support/describe.ts";
import { textLike, wants } from "./support/meaning.ts";

const IS_SYNTAX = /^[*&!%@`[{]|: | #/;
const ADVICE = say`Give the value quotes of its own, which the chart then prints.`;

export const chartDropsQuotes: Rule = {
  forMismatch(node, expected, context) {
    const { value } = node;
    const yaml = yamlStep(value);
    const text = yaml?.style === "plain" ? textIn(yaml) : scalarText(value);
    if (!context.traits.isRendered || !wants(expected, "string") || !text || value.kind === "unknown") return [];
    if (text.includes("\n") || (plainScalarKind(text, "helm") === "string" && !IS_SYNTAX.test(text))) return [];
    const quoted = JSON.stringify(text);
    const hypothesis: Hypothesis = {
      ...about(node, context),
      rule: "chart-drops-quotes",
      cause: say`the chart prints this value without quotes, so YAML reads it anew`,
      arrives: say`the right value, but the chart prints ${showText(text, value)}`,
      patches: replaceWith(node.path, textLike(value, quoted)),
      deploys: text,
      fixes: () => fixes(node, quoted, context),
      advice: ADVICE,
    };
    if (!IS_SYNTAX.test(text)) return [hypothesis];
    // Quotes do not help where the chart prints the value in the middle of a longer text.
    const reworded = {
      patches: replaceWith(node.path, textLike(value, markerFor(text))),
      deploys: undefined,
      fixes: undefined,
    };
    return [
      hypothesis,
      {
        ...hypothesis,
        ...reworded,
        advice: say`Word the value without the characters that YAML takes for its syntax.`,
      },
    ];
  },
};

function fixes(node: TreeNode, quoted: string, { files }: RuleContext): Candidate[] {
  const entry = entryOf(node.value);
  const yaml = yamlStep(node.value);
  if (yaml) {
    const edits = yaml.style === "plain" ? wrapRange(yaml, `'"`, `"'`) : wrapRange(yaml, "'", "'");
    return [...offer(ADVICE, edits), ...respell(files, node, textLike(node.value, quoted), ADVICE)];
  }
  const value = entry?.value ?? node.value;
  const [opening, closing] = value.kind === "string" ? ["jsonencode(", ")"] : ["jsonencode(tostring(", "))"];
  const respelt = respell(files, { ...node, value }, textLike(value, entry ? escapeSetValue(quoted) : quoted), ADVICE);
  const wrapped = wrapExpression(
    files,
    value,
    opening,
    closing,
    say`Give the value quotes of its own with ${code("jsonencode")}.`,
  );
  return value.origin.step === "written" ? [...respelt, ...wrapped] : [...wrapped, ...respelt];
}
