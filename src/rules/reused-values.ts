import { code, say } from "../report/phrase.ts";
import { excerpt } from "../value/excerpt.ts";
import { formatPath } from "../value/path.ts";
import type { Rule } from "./rule.ts";
import { switchOn } from "./support/arguments.ts";
import { aboutSpan } from "./support/causes.ts";

export const reusedValues: Rule = {
  forFailure(failure, context) {
    if (failure.kind !== "argument" || failure.problem.code !== "reused-values") return [];
    const { kept, isAsked } = failure.problem;
    const about = { rule: "reused-values", path: ["reuse_values"] } as const;
    if (!isAsked) {
      return [
        {
          ...aboutSpan(failure.span, say`no values`),
          ...about,
          cause: say`Helm gives an upgrade with no values at all those of the last release`,
          advice: say`Set ${code("reset_values = true")}.`,
          fixes: () => switchOn("reset_values", "chart", context),
        },
      ];
    }
    return [
      {
        ...aboutSpan(failure.span, [code("reuse_values = true")]),
        ...about,
        cause: kept
          ? say`Helm keeps the last release's values and defaults, also ${excerpt(formatPath(kept))}, which this change takes away`
          : say`Helm renders this chart with the last release's defaults in the place of its own`,
        advice: say`Take ${code("reuse_values")} out, since Terraform gives all values each time. Or set each value that should change.`,
      },
    ];
  },
};
