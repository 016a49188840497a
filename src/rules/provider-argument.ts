import { type Candidate, offer } from "../edits/candidate.ts";
import { asOperand, removeNode } from "../edits/hcl-edits.ts";
import { isLiteral } from "../edits/journey.ts";
import { code, say } from "../report/phrase.ts";
import { emptyFallbackOf } from "../resources/stages/arguments.ts";
import { sameSpan } from "../workspace/span.ts";
import type { Hypothesis, Rule, RuleContext } from "./rule.ts";
import { aboutArgument } from "./support/arguments.ts";
import { aboutSpan } from "./support/causes.ts";

export const providerArgument: Rule = {
  forFailure(failure, context): Hypothesis[] {
    if (failure.kind !== "argument") return [];
    const { problem, span } = failure;
    if (!("name" in problem)) return [];
    const base = { rule: "provider-argument", path: [problem.name] } as const;
    const name = code(problem.name);
    if (problem.code === "unsupported") {
      const { nearName } = problem;
      const advice = nearName ? say`Write ${code(nearName)}.` : say`Take it out, or check the provider's version.`;
      const isName = context.files.slice(span) === problem.name;
      const fixes = () => offer(advice, nearName && isName ? [{ span, text: nearName }] : undefined);
      return [{ ...aboutSpan(span, [name]), ...base, cause: say`the provider has no ${name} here`, advice, fixes }];
    }
    const about = problem.value ? aboutArgument(span, problem.value) : aboutSpan(span, [name]);
    if (problem.code === "refused") {
      const cause = say`${name} needs ${problem.needs}`;
      return [{ ...about, ...base, cause, advice: say`Change it here, or where it comes from.` }];
    }
    const cause = say`an empty ${name} does not mean "not set" to the provider`;
    const advice = say`Give ${name} a ${code("null")} in place of the empty string.`;
    const fallback = emptyFallbackOf(problem.name, context.resource);
    const isFallback = fallback !== undefined && sameSpan(fallback, span);
    const fixes = () =>
      isFallback ? offer(advice, [{ span, text: "null" }]) : nullForEmpty(problem.name, advice, context);
    // Every caller gets a fallback, unless it gives a value. A namespace is one that callers are meant to give.
    return [{ ...about, ...base, cause, advice, fixes, likely: isFallback && problem.name !== "namespace" }];
  },
};

/** The argument is mended, and not its source, since other code may rely on the empty string. */
function nullForEmpty(name: string, advice: Hypothesis["advice"], { files, resource }: RuleContext): Candidate[] {
  const attribute = resource.arguments.get(name)?.attribute;
  if (!attribute) return [];
  const { value } = attribute;
  if (isLiteral(value)) return offer(say`Leave ${code(name)} out.`, [removeNode(files, attribute)]);
  const operand = asOperand(files, value);
  return offer(advice, [{ span: value.span, text: `${operand} == "" ? null : ${operand}` }]);
}
