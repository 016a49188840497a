import { code, type Phrase, say } from "../report/phrase.ts";
import { lossesInWords, type Route } from "../resources/stages/losses.ts";
import type { Rule } from "./rule.ts";
import { aboutCause, aboutSpan } from "./support/causes.ts";

const FIRST = say`Helm spares an object that an earlier apply has given ${code("helm.sh/resource-policy: keep")}.`;
const FORGET = say`a ${code("removed")} block with ${code("destroy = false")}`;

const ADVICE: Record<Route, Phrase> = {
  "left-out": say`Take this change back, or back the data up.`,
  replaced: say`Keep this as it was, or move the data to the new place first.`,
  deleted: say`To keep the data, leave ${FORGET} in the resource's place.`,
  "switched-off": say`Leave the resource on, or back the data up. If only its key changes, add a ${code("moved")} block.`,
  renamed: say`Add a ${code("moved")} block from the old address to this one, and nothing is deleted.`,
};

export const dataLoss: Rule = {
  forCause(failure, cause, context) {
    if (failure.kind !== "loss") return [];
    const { losses, route } = failure;
    const [first] = losses;
    const isByHelm = route === "left-out" && first?.template && !first.isShrunk;
    // Where a resource was taken away, the line that stands there may be another's.
    const isGap = cause.kind === "template" && route !== "left-out";
    return [
      {
        ...(isGap ? aboutSpan(cause.span, []) : aboutCause(cause, context)),
        rule: "data-loss",
        path: first ? [first.kind, first.name] : [],
        cause: say`the apply deletes ${lossesInWords(losses)}`,
        advice: isByHelm ? say`${ADVICE[route]} ${FIRST}` : ADVICE[route],
      },
    ];
  },
};
