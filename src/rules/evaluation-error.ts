import { say } from "../report/phrase.ts";
import type { Rule } from "./rule.ts";
import { aboutCode } from "./support/causes.ts";

export const evaluationError: Rule = {
  forCause(failure, _, context) {
    // A `${...}` that its own rule lets pass holds a default that whoever applies the code fills in.
    if (failure.kind !== "evaluation" || failure.evaluation.interpolation) return [];
    return [
      {
        ...aboutCode(failure.evaluation.span, context),
        rule: "evaluation-error",
        path: [],
        cause: say`Terraform cannot evaluate this expression`,
        advice: say`Mend the expression, or the value that it is given.`,
      },
    ];
  },
};
