import { say } from "../report/phrase.ts";
import type { Rule } from "./rule.ts";
import { aboutCause, adviceFor, circumstanceOf } from "./support/causes.ts";

export const chartRefuses: Rule = {
  forCause(failure, cause, context) {
    if (failure.kind !== "template") return [];
    const what = failure.render.kind === "yaml" ? say`renders text that is not valid YAML` : say`does not render`;
    return [
      {
        ...aboutCause(cause, context),
        rule: "chart-refuses",
        path: failure.name,
        cause: say`the chart ${what}${circumstanceOf(cause)}`,
        advice: adviceFor(cause),
      },
    ];
  },
};
