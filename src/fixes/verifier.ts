import { type Diagnosed, type Diagnosis, keyOf } from "../diagnose/diagnosis.ts";
import { effectOf } from "../resources/differences.ts";
import type { Subject } from "../resources/model.ts";
import { replaceWith } from "../resources/patch.ts";
import { canonical, type Leniency } from "../value/canonical.ts";

/** One resource instance before and after some files are edited. */
export interface Edited {
  /** As it is written. */
  readonly subject: Subject;
  readonly before: Diagnosed;
  /** Runs the whole search on the edited code. */
  readonly after: (known: readonly Diagnosis[]) => Promise<Diagnosed>;
}

/** The one verifier: the diagnoses to mend are gone, none is new in any stage, and it deploys what was meant. */
export async function isMended(
  { subject, before, after: search }: Edited,
  mended: readonly Diagnosis[],
): Promise<boolean> {
  const keysOf = (diagnoses: readonly Diagnosis[]): Set<string> =>
    new Set(diagnoses.map(({ hypothesis }) => keyOf(hypothesis)));
  const targeted = keysOf(mended);
  const others = before.diagnoses.filter(({ hypothesis }) => !targeted.has(keyOf(hypothesis)));
  const after = await search(others);
  if ([...keysOf(after.diagnoses)].some((key) => targeted.has(key))) return false;
  const left = keysOf(others);
  const added = after.diagnoses.filter(({ hypothesis }) => !left.has(keyOf(hypothesis)));
  if (added.some(({ failure }) => failure?.stage === "update")) return false;

  // Where a fault hid the rest, what shows now was there before, and there is nothing to compare the values with.
  const [was, is] = [before.patched?.(), after.patched?.()];
  if (!was) {
    const shown = after.diagnoses.filter(({ failure }) => !failure?.hidesMore);
    return (
      is !== undefined || (shown.length < before.diagnoses.length && after.unchecked?.code === before.unchecked?.code)
    );
  }
  const isRevealed = mended.some(({ failure }) => failure?.hidesMore && failure.stage === "plan");
  if (!is || (!isRevealed && (added.length > 0 || (after.unchecked && !before.unchecked)))) return false;

  const sent: Leniency = subject.traits.convertsScalars ? { dropNulls: true, asText: ["number", "bool"] } : {};
  if (canonical(was, sent) === canonical(is, sent)) return true;
  const retyped = { asText: mayChangeType(mended) };
  if (canonical(was, retyped) !== canonical(is, retyped)) return false;
  const [meant, fixed] = await Promise.all([
    subject.simulate(replaceWith([], was)),
    subject.simulate(replaceWith([], is)),
  ]);
  return meant.objects !== undefined && fixed.objects !== undefined && (await effectOf(meant, fixed)).length === 0;
}

/**
 * Undoing a conversion gives the values beside the faulty one their own types back. Quoting a line turns a number into
 * text in the other instances that share it. No other value may change, even if today's chart would not notice.
 */
function mayChangeType(mended: readonly Diagnosis[]): Leniency["asText"] {
  if (mended.length === 0) return ["number"];
  return mended.every(({ hypothesis }) => hypothesis.restoresTypes) ? ["number", "bool"] : [];
}
