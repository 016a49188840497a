import { availableParallelism } from "node:os";
import pLimit from "p-limit";
import type { Diagnosis } from "../../diagnose/diagnosis.ts";
import { oncePer } from "../../memo.ts";
import type { Subject } from "../../resources/model.ts";
import { openResource } from "../../resources/registry.ts";
import { type Checked, gravity, type Occurrence, occurrencesIn, severityOf } from "../occurrence.ts";
import type { Revision } from "../revision.ts";
import { faultOf } from "./fault.ts";
import type { Pair } from "./reach.ts";

/** Marks each occurrence whose own resource had the same fault in the base, with the same value and at least as gravely. */
export async function withOldMarked(
  occurrences: readonly Occurrence[],
  pairs: readonly Pair[],
  old: Revision,
  head: Revision,
): Promise<Occurrence[]> {
  const predecessors = new Map(pairs.map(({ after, predecessor }) => [after?.resource, predecessor]));
  const own = occurrences.filter(({ diagnosed }) => !diagnosed.isOfChange);
  const faulty = new Map(own.map(({ target, diagnosed }) => [target, diagnosed]));
  const standing = await pLimit(2 * availableParallelism()).map(faulty, async ([target, diagnosed]) => {
    const was = predecessors.get(target.resource);
    // What was off deployed nothing, so its faults come with the change that switches it on.
    if (!was || (was.resource.enabled === "off" && target.resource.enabled !== "off")) return [];
    const excuses = faultsOf({ target: was, diagnosed: await old.checks.of(was) }, old);
    return faultsOf({ target, diagnosed }, head).filter(({ fault, weight }) => {
      const at = excuses.findIndex((excuse) => excuse.fault === fault && excuse.weight >= weight);
      // One old fault excuses one occurrence.
      if (at !== -1) excuses.splice(at, 1);
      return at !== -1;
    });
  });
  const marked = new Set(standing.flat().map(({ diagnosis }) => diagnosis));
  return occurrences.map((occurrence) => ({ ...occurrence, isOld: marked.has(occurrence.diagnosis) }));
}

/** The gravest come first. */
function faultsOf(checked: Checked, { context }: Revision): { diagnosis: Diagnosis; fault: string; weight: number }[] {
  const { target, diagnosed } = checked;
  const subject = openResource(target, context);
  const rootOf = oncePer((part: Subject) => part.read());
  const partWith = (diagnosis: Diagnosis): Subject => {
    const at = diagnosed.sequels?.findIndex((sequel) => sequel.diagnosed.diagnoses.includes(diagnosis)) ?? -1;
    return (at >= 0 && subject.sequels?.(diagnosed.patched?.())[at]?.subject) || subject;
  };
  return occurrencesIn(checked)
    .map((occurrence) => ({
      diagnosis: occurrence.diagnosis,
      fault: faultOf(occurrence.diagnosis, rootOf(partWith(occurrence.diagnosis)), target.files),
      // Of two warnings, the one that may stop the apply is the graver.
      weight: 2 * gravity(severityOf(occurrence)) + Number(occurrence.diagnosis.effect === "fails"),
    }))
    .sort((a, b) => b.weight - a.weight);
}
