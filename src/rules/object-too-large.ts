import { code, say } from "../report/phrase.ts";
import type { Rule } from "./rule.ts";
import { switchOn } from "./support/arguments.ts";
import { aboutSpan } from "./support/causes.ts";

export const objectTooLarge: Rule = {
  forFailure(failure, context) {
    if (failure.kind !== "argument") return [];
    const rule = "object-too-large";
    if (failure.problem.code === "record-too-large") {
      const cause = say`Helm records the chart and its objects in one Secret, and they take more than its 1 MiB`;
      const advice = say`Move large files out of the chart or into ${code(".helmignore")}, or split the release.`;
      return [{ ...aboutSpan(failure.span, say`a large release`), rule, path: ["release"], cause, advice }];
    }
    if (failure.problem.code !== "annotation-too-large") return [];
    return [
      {
        ...aboutSpan(failure.span, say`no ${code("server_side_apply")}`),
        rule,
        path: ["metadata", "annotations"],
        cause: say`a client-side apply copies the whole object into an annotation, and this one is too large for that`,
        advice: say`Set ${code("server_side_apply = true")}.`,
        fixes: () => switchOn("server_side_apply", "yaml_body", context),
      },
    ];
  },
};
