import { code, say } from "../report/phrase.ts";
import { excerpt } from "../value/excerpt.ts";
import type { Rule } from "./rule.ts";
import { switchOn } from "./support/arguments.ts";
import { aboutSpan } from "./support/causes.ts";

export const chartDependency: Rule = {
  forFailure(failure, context) {
    if (failure.kind !== "argument" || failure.problem.code !== "unfetched") return [];
    const advice = say`Set ${code("dependency_update = true")}, or commit the dependency.`;
    return [
      {
        ...aboutSpan(failure.span, say`a chart that depends on ${excerpt(failure.problem.names.join(", "))}`),
        rule: "chart-dependency",
        path: ["dependencies"],
        cause: say`a dependency of the chart is not in its ${code("charts/")} folder`,
        advice,
        fixes: () => switchOn("dependency_update", "chart", context),
      },
    ];
  },
};
