import { code, say } from "../report/phrase.ts";
import { excerpt } from "../value/excerpt.ts";
import type { Rule } from "./rule.ts";
import { aboutArgument } from "./support/arguments.ts";

export const chartVersion: Rule = {
  forFailure(failure) {
    if (failure.kind !== "argument" || failure.problem.code !== "other-version") return [];
    const { value, found } = failure.problem;
    return [
      {
        ...aboutArgument(failure.span, value),
        rule: "chart-version",
        path: ["version"],
        cause: say`provider 3 needs ${code("version")} to be the chart's own${found ? say`, which is ${excerpt(found)}` : ", and no range"}`,
        advice: say`Write the chart's exact version, or leave ${code("version")} out.`,
      },
    ];
  },
};
