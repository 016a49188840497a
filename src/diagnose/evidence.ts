import { objectDifferences } from "../resources/differences.ts";
import { CLOSE, countOf, type Failure, type Simulation } from "../resources/model.ts";
import type { Hypothesis } from "../rules/rule.ts";
import { garbles } from "../rules/support/harm.ts";
import { jsonAt } from "../value/path.ts";
import { nodeAt } from "../value/tree.ts";
import type { Search } from "./search.ts";

export function isGone(failure: Failure, before: Simulation, after: Simulation): boolean {
  if (failure.kind === "unreadable") return failure.isPast(after);
  return after.values !== undefined && countOf(after, failure) < countOf(before, failure);
}

/** A failure that stops the apply as it is written, and that goes with a patch for something silent. It must not go unsaid. */
export function failureEndedIn(after: Simulation, { open, asWritten, current }: Search): Failure | undefined {
  return open.find((each) => !each.isSilent && countOf(asWritten, each) > 0 && isGone(each, current, after));
}

/** Whether an experiment shows that the hypothesis explains the failure, and does not merely get round it. */
export function confirms(after: Simulation, hypothesis: Hypothesis, failure: Failure, search: Search): boolean {
  const before = search.current;
  if (!isGone(failure, before, after)) return false;
  if (failure.kind === "unreadable" || failure.hidesMore) return true;
  // The schema's verdict needs no render, and the marker that shows it may well break one.
  if (failure.stage === "schema" && (!before.objects || !hypothesis.fixes))
    return !hypothesis.fixes || search.addsNoFailure(after, (stage) => stage === "schema");
  if (!before.objects) return after.objects !== undefined && !causesNext(hypothesis, after);

  // Lines that were read in the wrong place can show faults of their own, once they are in the right one.
  const isRelaid = hypothesis.patches.some(({ kind }) => kind === "document") && after.objects !== undefined;
  if (!search.isNoWorse(after) && !(isRelaid && after.failures.length < before.failures.length)) return false;
  if (garbles(objectDifferences(before.objects, after.objects ?? []))) return false;
  if (failure.kind !== "field") return true;
  // Switching a feature off removes any failure, and proves nothing.
  const { template, kind } = failure.object;
  const [was = [], is = []] = [before, after].map(({ objects = [] }) =>
    objects.filter((object) => object.template === template && (object.kind === kind || failure.path[0] === "kind")),
  );
  const { deploys } = hypothesis;
  return (
    is.length >= was.length && (deploys === undefined || is.some(({ body }) => jsonAt(body, failure.path) === deploys))
  );
}

/** Whether a patch lets the chart render only to be refused by Kubernetes itself. */
function causesNext({ patches }: Hypothesis, { values, failures }: Simulation): boolean {
  const patched = patches.flatMap((patch) => (patch.kind === "value" && values && nodeAt(values, patch.path)) || []);
  return failures.some((next) => !next.isSilent && patched.some((node) => (next.closeness?.(node) ?? 0) >= CLOSE + 1));
}

/** The chart stopped at this value, and now stops at something else. */
export function leadsFurther(after: Simulation, hypothesis: Hypothesis, failure: Failure, search: Search): boolean {
  if (failure.kind !== "template" || !isGone(failure, search.current, after)) return false;
  const { path, likely = false, fixes } = hypothesis;
  const node = nodeAt(search.context.root, path);
  const next = after.failures.find(({ kind }) => kind === "template");
  if (!next || !node || !fixes) return next !== undefined && likely;
  const [was = 0, is = 0] = [failure, next].map(({ closeness }) => closeness?.(node));
  return is < CLOSE && (was > CLOSE || likely);
}
