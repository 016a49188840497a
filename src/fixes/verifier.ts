import { type Diagnosed, type Diagnosis, hypothesisKey, type KeptFailure } from "../diagnose/diagnosis.ts";
import { sequelWith } from "../diagnose/sequels.ts";
import type { Phrase } from "../report/phrase.ts";
import { effectOf } from "../resources/differences.ts";
import type { Sequel, Subject } from "../resources/model.ts";
import { replaceWith } from "../resources/patch.ts";
import { differInSettings } from "../resources/same-arguments.ts";
import { canonical, type Leniency } from "../value/canonical.ts";
import { withValueAt } from "../value/tree.ts";
import type { Path } from "../value/value.ts";
import { effectOfFix } from "./effect.ts";

/** One resource instance before and after some files are edited. */
export interface Edited {
  /** As it is written. */
  readonly subject: Subject;
  readonly edited: Subject;
  readonly before: Diagnosed;
  /** Runs the whole search on the edited code. */
  readonly after: (known: readonly Diagnosis[]) => Promise<Diagnosed>;
}

/** The resource itself, or one of its sequels. */
interface Part extends Omit<Edited, "after"> {
  readonly after: Diagnosed;
  /** The places in its manifest that its sequels answer for. */
  readonly handedOn?: readonly Path[];
}

/**
 * The one verifier: the diagnoses that a fix aims at are gone, none is new in any stage, and it deploys what was meant.
 * Returns its effect in words, or undefined if it does not hold.
 */
export async function verify(change: Edited, aims: readonly Diagnosis[]): Promise<Phrase | undefined> {
  const { subject, edited, before } = change;
  // An edited value may also be the chart's version, or the namespace.
  const mendsArgument = (aims.length > 0 ? aims : before.diagnoses).some(
    ({ failure }) => failure?.kind === "argument" || failure?.kind === "evaluation",
  );
  if (!mendsArgument && differInSettings(subject.target.resource, edited.target.resource)) return undefined;

  const after = await change.after(othersThan(aims, before));
  const parts = partsOf({ ...change, after });
  let words: Phrase = [];
  for (const part of parts) {
    const own = parts.length === 1 ? aims : aims.filter((aim) => part.before.diagnoses.includes(aim));
    if (!(await holdsIn(part, own))) return undefined;
    if (own.length === 0) continue;
    const paths = own.map(({ hypothesis }) => hypothesis.path);
    const effect = await effectOfFix(part.subject, part.edited, part.after.patched?.(), paths);
    if (effect.isMisfit) return undefined;
    // Where nothing fails, a fix that changes no object only silences its finding.
    if (effect.isIdle && own.every((aim) => aim.effect !== "fails")) return undefined;
    words = effect.words;
  }
  return words;
}

/** A fix to a sequel's values changes the manifest that holds them, so there each sequel is judged by itself. */
function partsOf(whole: Part): Part[] {
  const { subject, edited, before, after } = whole;
  const [was, is] = [sequelsOf(subject, before), sequelsOf(edited, after)];
  if (was.length === 0 || was.length !== is.length) return [whole];
  const alone = (diagnosed: Diagnosed): Diagnosed => ({
    ...diagnosed,
    diagnoses: diagnosed.diagnoses.filter((diagnosis) => !sequelWith(diagnosed, diagnosis)),
  });
  return [
    { ...whole, before: alone(before), after: alone(after), handedOn: was.flatMap(({ reads }) => reads) },
    ...was.flatMap((old, index) => {
      const next = is[index];
      return next ? { subject: old.subject, edited: next.subject, before: old.diagnosed, after: next.diagnosed } : [];
    }),
  ];
}

function sequelsOf(subject: Subject, { patched, sequels = [] }: Diagnosed): (Sequel & { diagnosed: Diagnosed })[] {
  return sequels.flatMap(({ diagnosed }, index) => {
    const sequel = subject.sequels?.(patched?.())[index];
    return sequel ? { ...sequel, diagnosed } : [];
  });
}

function hypothesisKeys(diagnoses: readonly Diagnosis[]): Set<string> {
  return new Set(diagnoses.map(({ hypothesis }) => hypothesisKey(hypothesis)));
}

function othersThan(aims: readonly Diagnosis[], { diagnoses }: Diagnosed): Diagnosis[] {
  const targeted = hypothesisKeys(aims);
  return diagnoses.filter(({ hypothesis }) => !targeted.has(hypothesisKey(hypothesis)));
}

async function holdsIn(
  { subject, edited, before, after, handedOn = [] }: Part,
  aims: readonly Diagnosis[],
): Promise<boolean> {
  const [targeted, others] = [hypothesisKeys(aims), othersThan(aims, before)];
  if ([...hypothesisKeys(after.diagnoses)].some((key) => targeted.has(key))) return false;
  const left = hypothesisKeys(others);
  const added = after.diagnoses.filter(({ hypothesis }) => !left.has(hypothesisKey(hypothesis)));
  if (added.some(({ failure }) => failure?.stage === "update")) return false;

  // What shows once a failure that hid the rest is gone was there before.
  const [was, is] = [before, after].map(({ patched }) => {
    const tree = patched?.();
    return tree && handedOn.reduce((rest, path) => withValueAt(rest, path, undefined), tree);
  });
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

function hidesValues({ kind, isSilent }: KeptFailure): boolean {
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
