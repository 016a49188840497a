import { type Diagnosed, type Diagnosis, keyOf } from "../diagnose/diagnosis.ts";
import { effectOf } from "../resources/differences.ts";
import type { Subject } from "../resources/model.ts";
import { replaceWith } from "../resources/patch.ts";
import { differInSettings } from "../resources/settings.ts";
import { canonical, type Leniency } from "../value/canonical.ts";

/** One resource instance before and after some files are edited. */
export interface Edited {
  /** As it is written. */
  readonly subject: Subject;
  readonly edited: Subject;
  readonly before: Diagnosed;
  /** Runs the whole search on the edited code. */
  readonly after: (known: readonly Diagnosis[]) => Promise<Diagnosed>;
}

/** The one verifier: the diagnoses that it aims at are gone, none is new in any stage, and it deploys what was meant. */
export async function isFixed(
  { subject, edited, before, after: search }: Edited,
  aims: readonly Diagnosis[],
): Promise<boolean> {
  // An edited value may also be the chart's version, or the namespace.
  const mendsArgument = (aims.length > 0 ? aims : before.diagnoses).some(
    ({ failure }) => failure?.kind === "argument" || failure?.kind === "evaluation",
  );
  if (!mendsArgument && differInSettings(subject.target.resource, edited.target.resource)) return false;

  const keysOf = (diagnoses: readonly Diagnosis[]): Set<string> =>
    new Set(diagnoses.map(({ hypothesis }) => keyOf(hypothesis)));
  const targeted = keysOf(aims);
  const others = before.diagnoses.filter(({ hypothesis }) => !targeted.has(keyOf(hypothesis)));
  const after = await search(others);
  if ([...keysOf(after.diagnoses)].some((key) => targeted.has(key))) return false;
  const left = keysOf(others);
  const added = after.diagnoses.filter(({ hypothesis }) => !left.has(keyOf(hypothesis)));
  if (added.some(({ failure }) => failure?.stage === "update")) return false;

  // What shows once a failure that hid the rest is gone was there before.
  const [was, is] = [before.patched?.(), after.patched?.()];
  const reveals = aims.some(
    ({ failure }) => failure && (was ? failure.hidesMore && failure.stage === "plan" : hidesValues(failure)),
  );
  if (!reveals && (added.length > 0 || (after.unchecked && !before.unchecked))) return false;
  // With a part of the values lost, there is nothing to compare them with.
  const isAsLost = added.every(({ failure }) => failure?.hidesMore) && after.unchecked?.code === before.unchecked?.code;
  if (!was && !is && aims.length === 0) return isAsLost && readablePart(subject) === readablePart(edited);
  if (!was || !is) return !was && (is !== undefined || isAsLost);

  const sent: Leniency = subject.traits.convertsScalars ? { dropNulls: true, asText: ["number", "bool"] } : {};
  if (canonical(was, sent) === canonical(is, sent)) return true;
  const retyped = { asText: mayChangeType(aims) };
  if (canonical(was, retyped) !== canonical(is, retyped)) return false;
  const [meant, fixed] = await Promise.all([
    subject.simulate(replaceWith([], was)),
    subject.simulate(replaceWith([], is)),
  ]);
  return meant.objects !== undefined && fixed.objects !== undefined && (await effectOf(meant, fixed)).length === 0;
}

function readablePart(subject: Subject): string | undefined {
  const values = subject.read();
  return values && canonical(values);
}

function hidesValues({ kind, isSilent }: NonNullable<Diagnosis["failure"]>): boolean {
  return kind === "evaluation" || kind === "unreadable" || (kind === "argument" && isSilent === true);
}

/**
 * Undoing a conversion gives the values beside the faulty one their own types back. Quoting a line turns a number into
 * text in the other instances that share it. No other value may change, even if today's chart would not notice.
 */
function mayChangeType(aims: readonly Diagnosis[]): Leniency["asText"] {
  if (aims.length === 0) return ["number"];
  return aims.every(({ hypothesis }) => hypothesis.restoresTypes) ? ["number", "bool"] : [];
}
