import { say } from "../report/phrase.ts";
import type { Rule } from "./rule.ts";
import { aboutCause, adviceFor, circumstanceOf } from "./support/causes.ts";

export const chartSchema: Rule = {
  forCause(failure, cause, context) {
    if (failure.kind !== "value" || failure.stage !== "schema") return [];
    return [
      {
        ...aboutCause(cause, context),
        rule: "chart-schema",
        path: failure.path,
        cause: say`the chart's schema refuses the release${circumstanceOf(cause)}`,
        advice: adviceFor(cause),
      },
    ];
  },
};
