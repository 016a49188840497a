import { code, say } from "../report/phrase.ts";
import type { Rule } from "./rule.ts";
import { aboutSpan } from "./support/causes.ts";

export const manifestExperiment: Rule = {
  forFailure(failure) {
    if (failure.kind !== "argument" || failure.problem.code !== "random-render") return [];
    return [
      {
        ...aboutSpan(failure.span, [code("manifest = true")]),
        rule: "manifest-experiment",
        path: ["experiments"],
        cause: say`this experiment puts a render in the plan, and the chart never renders the same twice`,
        advice: say`Give the chart the value that it would make up, or switch the experiment off.`,
      },
    ];
  },
};
