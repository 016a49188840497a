import { offer } from "../edits/candidate.ts";
import { allowsCalls, numberLiteral, yamlStep } from "../edits/journey.ts";
import { givenValue } from "../edits/set-entry.ts";
import { respell, wrapExpression } from "../edits/value-edits.ts";
import { textIn } from "../edits/yaml-scalar-edits.ts";
import { code, say } from "../report/phrase.ts";
import { replaceWith } from "../resources/patch.ts";
import { number } from "../value/build.ts";
import type { TreeNode } from "../value/tree.ts";
import type { Harm, Hypothesis, Rule, RuleContext } from "./rule.ts";
import { about, showTyped } from "./support/describe.ts";
import { outsideTextField } from "./support/harm.ts";
import { patchedFrom, wants } from "./support/meaning.ts";

const OCTAL_MODE = /^0[0-7]{3}$/;

const DEPLOYS_A_MODE: Harm = {
  shownBy: (differences) =>
    differences.some(
      ({ path, patched }) => /^(defaultMode|mode)$/.test(String(path.at(-1))) && typeof patched === "number",
    ),
};

export const hclOctal: Rule = {
  inValue(node, context) {
    if (node.value.kind !== "number" || !namesMode(node)) return [];
    const yaml = yamlStep(node.value);
    const digits = yaml ? textIn(yaml) : numberLiteral(context.files, node.value)?.digits;
    return digits && OCTAL_MODE.test(digits) && !node.value.value.eq(Number.parseInt(digits, 8))
      ? [hypothesis(node, digits, context)]
      : [];
  },

  forMismatch(node, expected, context) {
    const { value } = node;
    const isMode = value.kind === "string" && OCTAL_MODE.test(value.value) && namesMode(node);
    return isMode && wants(expected, "integer", "number") ? [hypothesis(node, value.value, context)] : [];
  },
};

function namesMode({ path }: TreeNode): boolean {
  return /mode$/i.test(String(path.at(-1)));
}

function hypothesis(node: TreeNode, digits: string, context: RuleContext): Hypothesis {
  const { files } = context;
  const meant = number(Number.parseInt(digits, 8), patchedFrom(node.value));
  const advice = say`Write the mode in decimal, ${code(meant.value.toString())}, or as ${code(`parseint("${digits}", 8)`)}.`;
  const literal = numberLiteral(files, node.value);
  const stop = literal && files.expressionAt(literal.span);
  const written = givenValue(node.value);
  return {
    ...about(node, context),
    rule: "hcl-octal",
    cause: say`${code(digits)} is not read as an octal file mode here`,
    wrote: [code(digits)],
    arrives: showTyped(node.value),
    patches: replaceWith(node.path, meant),
    fixes: () => [
      ...offer(
        say`Read the digits as octal with ${code("parseint")}.`,
        stop && allowsCalls(stop) ? [{ span: literal.span, text: `parseint("${digits.slice(1)}", 8)` }] : undefined,
      ),
      ...offer(advice, literal && [{ span: literal.span, text: meant.value.toString() }]),
      ...respell(files, { ...node, value: written }, meant, advice),
      ...wrapExpression(files, written, "parseint(", ", 8)", advice),
    ],
    advice,
    harm: context.traits.isRendered ? DEPLOYS_A_MODE : outsideTextField(node),
    likely: node.path.at(-1) === "defaultMode",
  };
}
