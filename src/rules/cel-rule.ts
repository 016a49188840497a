import { type Phrase, say } from "../report/phrase.ts";
import type { Expected } from "../resources/model.ts";
import { replaceWith } from "../resources/patch.ts";
import { isAboutRule } from "../resources/stages/admission.ts";
import { keysOf } from "../value/path.ts";
import { markerFor } from "../value/unknown.ts";
import type { Rule } from "./rule.ts";
import { aboutCause, adviceFor, circumstanceOf } from "./support/causes.ts";
import { about } from "./support/describe.ts";
import { textLike } from "./support/meaning.ts";

const KEEP_IT = say`Keep to what the rule allows, or replace the object as part of this rollout.`;

export const celRule: Rule = {
  /** A rule that reads an unknown does not fail, so if the failure goes with one in a value's place, the rule reads it. */
  forMismatch(node, expected, context) {
    const { value, path } = node;
    // An unknown in place of a map or a list would hide every other fault in it.
    if (!isAboutRule(expected) || !("value" in value)) return [];
    return [
      {
        ...about(node, context),
        rule: "cel-rule",
        cause: say`a rule of the CRD refuses ${isUpdate(expected) ? "this change" : "the object with this value"}`,
        patches: replaceWith(path, textLike(value, markerFor(path.join(".")))),
        advice: isUpdate(expected) ? KEEP_IT : adviceFor({ kind: "value", node }),
      },
    ];
  },

  forCause(failure, cause, context) {
    if ((failure.kind !== "field" && failure.kind !== "value") || !isAboutRule(failure.expected)) return [];
    const isRendered = failure.kind === "field";
    const object: Phrase = isRendered ? say`an object that the chart makes` : say`the object`;
    const circumstance = isRendered || cause.kind === "removed" ? circumstanceOf(cause) : [];
    return [
      {
        ...aboutCause(cause, context),
        rule: "cel-rule",
        path: [...(isRendered ? [failure.object.template, failure.object.kind] : []), ...keysOf(failure.path)],
        cause: say`a rule of the CRD refuses ${isUpdate(failure.expected) ? "the update of " : ""}${object}${circumstance}`,
        advice: isUpdate(failure.expected) ? KEEP_IT : adviceFor(cause),
      },
    ];
  },
};

function isUpdate({ code }: Expected): boolean {
  return code === "cel-transition";
}
