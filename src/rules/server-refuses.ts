import { say } from "../report/phrase.ts";
import { keysOf } from "../value/path.ts";
import type { Rule } from "./rule.ts";
import { aboutCause, adviceFor, circumstanceOf } from "./support/causes.ts";

export const serverRefuses: Rule = {
  forCause(failure, cause, context) {
    if (failure.stage !== "admit" || (failure.kind !== "field" && failure.kind !== "value")) return [];
    const isRendered = failure.kind === "field";
    const place = isRendered ? [failure.object.template, failure.object.kind] : [];
    return [
      {
        ...aboutCause(cause, context),
        rule: "server-refuses",
        path: [...place, ...keysOf(failure.path)],
        cause: say`Kubernetes refuses ${isRendered ? say`an object that the chart makes${circumstanceOf(cause)}` : "the object"}`,
        advice: adviceFor(cause),
      },
    ];
  },
};
