import { type Diagnosed, type Diagnosis, hypothesisKey } from "../../diagnose/diagnosis.ts";
import { LIMITS } from "../../limits.ts";
import { type Phrase, plainText, say } from "../../report/phrase.ts";
import { codeDigestOf } from "../../resources/inputs.ts";
import type { Subject, Unchecked } from "../../resources/model.ts";
import { openResource } from "../../resources/registry.ts";
import { type Context, isOnlyAsIfOn, type Target } from "../../resources/target.ts";
import { assumptionsOf } from "../../terraform/inputs/alternatives.ts";
import { type Input, inputKey, type OpenDefault } from "../../terraform/inputs/model.ts";
import { failuresOf } from "../../terraform/modules/body.ts";
import { hasSureKind } from "../../terraform/types/doubt.ts";
import { canonical } from "../../value/canonical.ts";
import { isEmpty } from "../../value/shape.ts";
import { nodeAt } from "../../value/tree.ts";
import type { Value } from "../../value/value.ts";
import { sameSpan, spanKey } from "../../workspace/span.ts";
import { placesBehind } from "../fixing/provenance.ts";
import { isSameFault, withEachDiagnosis } from "../occurrence.ts";
import { inputsInWords } from "./words.ts";

// Inputs that whoever really applies the code fills in are not held against it.

const CHART_ARGUMENTS = ["chart", "repository", "version"];

/** Runs the search on a resource. */
export type Diagnose = (subject: Subject, known?: readonly Diagnosis[]) => Promise<Diagnosed>;

/** The inputs of a resource that is off are mostly null or empty. If no inputs switch it on, it never gets any. */
export function asIfSwitchedOn(diagnosed: Diagnosed, { resource }: Target): Diagnosed {
  if (resource.enabled !== "off") return diagnosed;
  // A caller has chosen its other arguments for the mode that it gives a module, so they prove nothing of another.
  const isOtherMode = assumptionsOf(resource).some(
    ({ input, is }) => input.module !== "" && typeof is !== "string" && typeof is.value === "string",
  );
  const counts = ({ hypothesis: { subject, isVague, patches }, failure }: Diagnosis): boolean => {
    if (failure?.kind === "argument") return true;
    if (isOtherMode) return false;
    if (resource.switch === "none") return failure?.stage === "evaluate";
    return isOnlyAsIfOn(resource) ? !isEmpty(subject) && !isVague : !isEmpty(subject) || patches.length === 0;
  };
  return withEachDiagnosis(diagnosed, (diagnosis) => (counts(diagnosis) ? diagnosis : undefined));
}

/** The same resource with an unknown in the place of each open default that it reads, or only of those given. */
export function withOpenDefaults(
  target: Target,
  only?: readonly Input[],
): { readonly twin?: Target; readonly defaults: readonly OpenDefault[] } {
  const { resource, alternatives } = target;
  if (!alternatives?.mayHaveOpenDefaults(resource)) return { twin: target, defaults: [] };
  const { instances = [], openDefaults = [] } = alternatives.opened(resource, only) ?? {};
  // With its keys unknown, one instance stands for all.
  const found = instances.length === 1 ? instances[0] : instances.find(({ address }) => address === resource.address);
  return { twin: found && { ...target, resource: found }, defaults: openDefaults };
}

/**
 * A placeholder default, or an empty default of a library module, is there for a caller to replace. A fault rests on one
 * if it no longer shows with an unknown in its place. `settled` are known not to. `isQuiet`: nobody reads the reason.
 */
export async function withoutOpenDefaults(
  diagnosed: Diagnosed,
  target: Target,
  terms: { context: Context; diagnose: Diagnose; settled: readonly Diagnosis[]; isQuiet: boolean },
): Promise<Diagnosed> {
  const suspects = diagnosed.diagnoses.filter((each) => !terms.settled.some((other) => isSameFault(each, other)));
  if (suspects.length === 0 && diagnosed.unchecked?.code !== "evaluation-failed") return diagnosed;
  const { twin, defaults } = withOpenDefaults(target);
  // An update rests on what the base has deployed too.
  const isUpdate = suspects.some(({ failure, effect }) => failure?.stage === "update" || effect === "destroys");
  const before = isUpdate && target.base ? withOpenDefaults(target.base.target) : undefined;
  const base = target.base && before?.twin ? { ...target.base, target: before.twin } : target.base;
  if (isSame(twin, target) && isSame(base?.target, target.base?.target)) return diagnosed;
  if (suspects.length === 0) return withUnsetInputNamed(diagnosed, target, defaults);

  const failing = diagnosed.diagnoses.filter(({ effect }) => effect === "fails");
  const outcomeIn = async (other: Target | undefined): Promise<Outcome> => {
    const subject = other && openResource({ ...other, base, conflicts: conflictsOf(other, target) }, terms.context);
    return { subject, diagnosed: subject && (await terms.diagnose(subject, failing)) };
  };
  const opened = await outcomeIn(twin);
  const gone = suspects.filter((each) => !staysIn(opened, each));
  const resting: Diagnosis[] = [];
  for (const each of gone) if (!isOwnFault(each, defaults) || (await showsValueOf(opened, each))) resting.push(each);

  const doubt = say`a caller may give another value in its place`;
  const kept = withEachDiagnosis(diagnosed, (each) => {
    if (resting.includes(each)) return undefined;
    return gone.includes(each) && each.effect === "fails" ? { ...each, doubt: each.doubt ?? doubt } : each;
  });
  const first = resting.find(({ effect }) => effect === "fails") ?? resting.find(({ effect }) => effect !== "note");
  if (!first) return kept;
  const inputs = terms.isQuiet
    ? []
    : await inputsBehind(first, target, [...defaults, ...(before?.defaults ?? [])], outcomeIn);
  return { ...kept, unchecked: uncheckedFor(first, inputs, diagnosed.unchecked) };
}

function isSame(a: Target | undefined, b: Target | undefined): boolean {
  return (a && codeDigestOf(a)) === (b && codeDigestOf(b));
}

/** Nothing is known to share the name of a release, once that is unknown. */
function conflictsOf(twin: Target, target: Target): Target["conflicts"] {
  const isRenamed = differIn(["name", "namespace"], twin, target);
  return target.conflicts?.filter(({ object }) => object !== undefined || !isRenamed);
}

/** What the search gives with some defaults unknown. Empty if the resource could not be evaluated so. */
interface Outcome {
  readonly subject?: Subject;
  readonly diagnosed?: Diagnosed;
}

function staysIn({ diagnosed }: Outcome, { hypothesis, failure, doubt }: Diagnosis): boolean {
  // Behind an unknown, an argument's fallback is only suspected.
  const asSure = diagnosed?.diagnoses.filter((each) => doubt || !each.doubt || each.failure?.kind !== "argument");
  const stays = asSure?.some(
    ({ hypothesis: other }) =>
      hypothesisKey(other) === hypothesisKey(hypothesis) ||
      // With no path, a key quotes the text, which now holds an unknown.
      (other.rule === hypothesis.rule && hypothesis.path.length === 0 && sameSpan(other.span, hypothesis.span)),
  );
  // A text that breaks beside an unknown gets no diagnosis, but it breaks all the same.
  return stays === true || (failure?.kind === "unreadable" && diagnosed?.isUnreadable === true);
}

/** A known cause in a value that owes nothing to an open default. An unknown, as in a `merge`, may only hide that. */
function isOwnFault({ hypothesis, failure }: Diagnosis, defaults: readonly OpenDefault[]): boolean {
  if (failure?.kind === "argument") return hypothesis.likely === true;
  const { subject, patches, isVague } = hypothesis;
  const isUnread = patches.some(({ kind }) => kind === "document" || kind === "leave-out");
  return patches.length > 0 && !isUnread && !isVague && !isEmpty(subject) && defaultsIn(subject, defaults).length === 0;
}

/** Whether the value is still rendered, with all that could bear on it. Then it is no fault once the defaults are filled in. */
async function showsValueOf({ subject }: Outcome, { hypothesis: { path } }: Diagnosis): Promise<boolean> {
  const { values, objects, input } = (await subject?.simulate([])) ?? {};
  const node = values && path.length > 0 ? nodeAt(values, path) : undefined;
  return (
    node !== undefined &&
    hasSureKind(node.value) &&
    objects !== undefined &&
    input?.documents.every(hasSureKind) === true
  );
}

function defaultsIn(value: Value, defaults: readonly OpenDefault[]): OpenDefault[] {
  const places = placesBehind(value);
  return defaults.filter(({ span }) => places.has(spanKey(span)));
}

/** The default that the faulty value is made from; or else the first without which the fault goes away. */
async function inputsBehind(
  diagnosis: Diagnosis,
  target: Target,
  defaults: readonly OpenDefault[],
  outcomeIn: (twin: Target | undefined) => Promise<Outcome>,
): Promise<Input[]> {
  const traced = defaultsIn(diagnosis.hypothesis.subject, defaults);
  const suspects = [
    ...new Map((traced.length > 0 ? traced : defaults).map(({ input }) => [inputKey(input), input])).values(),
  ];
  if (suspects.length === 1) return suspects;
  let experiments = 0;
  for (const input of suspects.slice(0, LIMITS.trialsPerBlock)) {
    const { twin } = withOpenDefaults(target, [input]);
    // With no chart, any fault goes away.
    if (!twin || isSame(twin, target) || differIn(CHART_ARGUMENTS, twin, target)) continue;
    if (++experiments > LIMITS.experimentsPerFinding) break;
    if (!staysIn(await outcomeIn(twin), diagnosis)) return [input];
  }
  return suspects;
}

function differIn(names: readonly string[], ...targets: readonly [Target, Target]): boolean {
  return names.some((name) => {
    const [a, b] = targets.map(({ resource }) => resource.arguments.get(name)?.value);
    return (a && canonical(a)) !== (b && canonical(b));
  });
}

function uncheckedFor(
  { row, effect, hypothesis }: Diagnosis,
  inputs: readonly Input[],
  earlier?: Unchecked,
): Unchecked {
  const outcome = effect === "fails" ? "It fails" : "It may deploy something else";
  const what = row && effect === "fails" ? say`${row.label} ${row.text}` : say`${outcome}: ${hypothesis.cause}`;
  const reason = plainText(say`${what}. That is not proven, as it rests on ${defaultsInWords(inputs)}.`);
  return earlier && effect !== "fails"
    ? { ...earlier, reason: `${earlier.reason} ${reason}` }
    : { code: "unproven-failure", reason };
}

/** A template that cannot print a null default has no diagnosis. */
function withUnsetInputNamed(diagnosed: Diagnosed, { resource }: Target, defaults: readonly OpenDefault[]): Diagnosed {
  const refused = failuresOf(resource).flatMap(({ interpolation }) => interpolation?.value ?? []);
  const inputs = [...new Set(refused.flatMap((value) => defaultsIn(value, defaults)))].map(({ input }) => input);
  const { unchecked } = diagnosed;
  if (!unchecked || inputs.length === 0) return diagnosed;
  const reason = `${unchecked.reason} It is ${plainText(defaultsInWords(inputs))}.`;
  return { ...diagnosed, unchecked: { ...unchecked, reason } };
}

function defaultsInWords(inputs: readonly Input[]): Phrase {
  const words = say`a default that a caller is meant to replace`;
  if (inputs.length === 0) return words;
  return say`${words}: ${inputs.length > 1 ? "one of " : "that of "}${inputsInWords(inputs)}`;
}
