import { say } from "../report/phrase.ts";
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
        path: [...place, ...failure.path.filter((step) => typeof step === "string")],
        cause: say`Kubernetes refuses ${isRendered ? "an object that the chart makes" : "the object"}${circumstanceOf(cause)}`,
        advice: adviceFor(cause),
      },
    ];
  },
};
