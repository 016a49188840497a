import { code, say } from "../report/phrase.ts";
import type { Rule } from "./rule.ts";
import { aboutSpan } from "./support/causes.ts";

const LINT = code("lint = true");

export const chartLint: Rule = {
  forFailure(failure) {
    if (failure.kind !== "argument" || failure.problem.code !== "lint") return [];
    const words = failure.problem.lacksUnknowns
      ? {
          cause: say`${LINT} runs at plan, without the values that are known only at apply`,
          advice: say`Give the chart a default for those values, or leave ${code("lint")} out.`,
        }
      : {
          cause: say`${LINT} refuses this chart, although Helm would install it`,
          advice: say`Mend the chart, or leave ${code("lint")} out.`,
        };
    return [{ ...aboutSpan(failure.span, [LINT]), ...words, rule: "chart-lint", path: ["lint"] }];
  },
};
