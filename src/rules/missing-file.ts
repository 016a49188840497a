import { say } from "../report/phrase.ts";
import type { Rule } from "./rule.ts";
import { aboutMissingPath } from "./support/arguments.ts";
import { aboutSpan } from "./support/causes.ts";
import { show } from "./support/describe.ts";

export const missingFile: Rule = {
  forFailure(failure, context) {
    if (failure.kind !== "evaluation" || !failure.missing || !failure.evaluation.missingFile) return [];
    const { span, missingFile } = failure.evaluation;
    return [
      {
        ...aboutSpan(span, show(missingFile.argument)),
        ...aboutMissingPath(failure.missing, missingFile.argument, say`file`, context),
        rule: "missing-file",
        path: [],
      },
    ];
  },
};
