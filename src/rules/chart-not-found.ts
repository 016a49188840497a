import { listed, say } from "../report/phrase.ts";
import type { ArgumentProblem } from "../resources/model.ts";
import { excerpt } from "../value/excerpt.ts";
import type { Hypothesis, Rule, RuleContext } from "./rule.ts";
import { aboutArgument, aboutMissingPath } from "./support/arguments.ts";

export const chartNotFound: Rule = {
  forFailure(failure, context) {
    if (failure.kind !== "argument" || failure.problem.code !== "no-chart") return [];
    const { problem, span } = failure;
    return [
      { ...aboutArgument(span, problem.value), ...wordsFor(problem, context), rule: "chart-not-found", path: [] },
    ];
  },
};

function wordsFor(
  { refusal, missing, value }: Extract<ArgumentProblem, { code: "no-chart" }>,
  context: RuleContext,
): Pick<Hypothesis, "cause" | "advice" | "fixes"> {
  if (missing) return aboutMissingPath(missing, value, say`chart`, context);
  if ("path" in refusal) {
    return {
      cause: say`Helm takes ${excerpt(refusal.path)} for the chart, and that is none`,
      advice: say`Rename it if a chart from a repository is meant: Helm looks on disk first.`,
    };
  }
  const what = refusal.kind === "no-version" ? "version" : "chart";
  const nearest = listed(
    refusal.nearest.map((each) => excerpt(each)),
    ", ",
  );
  return {
    cause: say`the repository has no such ${what}${nearest.length > 0 ? say` (the nearest: ${nearest})` : ""}`,
    advice: say`Name a ${what} that it has, or publish this one first.`,
  };
}
