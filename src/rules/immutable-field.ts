import { code, say } from "../report/phrase.ts";
import { excerpt } from "../value/excerpt.ts";
import { formatPath } from "../value/path.ts";
import type { TreeNode } from "../value/tree.ts";
import type { Path } from "../value/value.ts";
import type { Hypothesis, RuleContext } from "./rule.ts";
import { about } from "./support/describe.ts";

/** `cause` is the value whose change moves the field: one of the release's or the manifest's, or the chart's version. */
export function immutableField(
  cause: TreeNode,
  kind: string,
  name: string,
  field: Path,
  context: RuleContext,
): Hypothesis {
  return {
    ...about(cause, context),
    rule: "immutable-field",
    path: [kind, name, ...field],
    cause: say`this changes ${code(formatPath(field))} of ${kind} ${excerpt(name)}, which an update cannot change`,
    patches: [],
    advice: say`Keep the field as it was, or delete the ${kind} or replace the resource as part of this rollout.`,
  };
}
