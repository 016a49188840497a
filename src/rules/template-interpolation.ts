import { insert, offer, wrap } from "../edits/candidate.ts";
import { firstStep } from "../edits/journey.ts";
import { code, say } from "../report/phrase.ts";
import type { RefusedInterpolation } from "../terraform/model.ts";
import { string, written } from "../value/build.ts";
import { excerpt } from "../value/excerpt.ts";
import type { Value } from "../value/value.ts";
import type { Hypothesis, Rule, RuleContext } from "./rule.ts";
import { noun } from "./support/describe.ts";

export const templateInterpolation: Rule = {
  forFailure(failure, context) {
    const refused = failure.kind === "evaluation" ? failure.evaluation.interpolation : undefined;
    return refused ? hypotheses(refused, context) : [];
  },
};

function hypotheses({ span, expression, value }: RefusedInterpolation, context: RuleContext): Hypothesis[] {
  const source = context.files.slice(span);
  const base = { rule: "template-interpolation", span, path: [], wrote: excerpt(source), patches: [] } as const;
  if (!value) {
    const advice = say`Pass the variable to the template, or write ${excerpt(`$${source}`)} to keep the text as it is.`;
    // Capitals name a variable of the environment, which the deployed program expands. Any other may be a slip.
    const escaped = /^\$\{[A-Z][A-Z\d_]*\}$/.test(source) ? [insert(span.file, span.start, "$")] : undefined;
    const cause = say`the template is given no variable of this name`;
    return [{ ...base, subject: string(source, written(span)), cause, advice, fixes: () => offer(advice, escaped) }];
  }
  if (value.kind === "null" && isDefault(value, context)) return [];
  const advice = say`Write the value with ${code("jsonencode")}, which YAML reads too.`;
  const byHand =
    value.kind === "null"
      ? advice
      : say`Name the part of it that is meant, or write all of it with ${code("jsonencode")}.`;
  const isWholeValue = /(:|-) +$/.test(context.files.before(span));
  const fixes = () => offer(advice, isWholeValue ? wrap(expression, "jsonencode(", ")") : undefined);
  return [{ ...base, subject: value, cause: say`a template cannot print ${noun(value)}`, advice: byHand, fixes }];
}

/** A default of null mostly marks an input that whoever applies the code fills in. */
function isDefault(value: Value, { files }: RuleContext): boolean {
  const around = files.around(firstStep(value).span);
  return around.length === 0 || around.some((node) => node.kind === "block" && node.type === "variable");
}
