import { distinctBy } from "../collections.ts";
import { CRD } from "../kubernetes/names.ts";
import { say } from "../report/phrase.ts";
import type { JourneyRow } from "../report/report.ts";
import {
  type Difference,
  effectOf,
  objectDifferences,
  objectNamed,
  placeNamed,
  quoted,
} from "../resources/differences.ts";
import type { Simulation } from "../resources/model.ts";
import {
  hypothesesInChartValues,
  hypothesesInInput,
  hypothesesInObjects,
  hypothesesInValues,
  hypothesesOfSilentTypes,
} from "../rules/registry.ts";
import type { Control, Hypothesis } from "../rules/rule.ts";
import { garbles } from "../rules/support/harm.ts";
import { startsWith } from "../value/path.ts";
import type { Path } from "../value/value.ts";
import { spanKey } from "../workspace/span.ts";
import { type Diagnosis, keptOf, meaningOf } from "./diagnosis.ts";
import { failureEndedIn } from "./evidence.ts";
import { amongRivals, movesArrive } from "./intent.ts";
import type { Search } from "./search.ts";
import { type Tried, withSecondFault } from "./second-fault.ts";

interface Shown extends Tried {
  readonly row?: JourneyRow;
}

/**
 * Finds what applies, but deploys something other than was written. Each needs an experiment that shows it. With no
 * chart to render, only what is nearly always wrong, and harmless to mend, is worth a warning.
 */
export async function explainSilentChanges(search: Search): Promise<void> {
  const { objects, chart, values } = search.current;
  const hasNoChart = search.subject.traits.isRendered && !chart;
  if (!values || !(objects || hasNoChart)) return;
  const tried = new Set<string>();
  // Reported with no patch, since what was meant is not known.
  const standing: Path[] = [];
  const idOf = (hypothesis: Hypothesis): string => `${meaningOf(hypothesis)} ${spanKey(hypothesis.span)}`;
  const untried = (): Hypothesis[] => worthTrying(search, hasNoChart).filter((each) => !tried.has(idOf(each)));

  let hypotheses = untried();
  if (!hasNoChart && (await assumeKnown(hypotheses, search))) hypotheses = untried();
  while (hypotheses[0] && !search.isFull) {
    const [hypothesis, ...rest] = hypotheses;
    const { current } = search;
    tried.add(idOf(hypothesis));
    const isSettled =
      hypothesis.isAboutKey &&
      standing.some((path) => startsWith(hypothesis.path, path) || startsWith(path, hypothesis.path));
    const holds = !isSettled && (await (hasNoChart || hypothesis.failsUnless ? guess : test)(hypothesis, search));
    if (holds && search.current === current) standing.push(hypothesis.path);
    hypotheses = search.current === current ? rest : untried();
  }
}

function worthTrying({ current, context, diagnoses }: Search, hasNoChart: boolean): Hypothesis[] {
  const texts = current.chart && current.objects?.filter(({ kind }) => kind !== CRD);
  const rendered = texts?.map(({ text }) => text).join("\n");
  const patched = new Set(
    diagnoses.flatMap(({ hypothesis }) =>
      hypothesis.patches.flatMap((patch) => (patch.kind === "value" ? String(patch.path) : [])),
    ),
  );
  const isWorthIt = ({ harm, likely }: Hypothesis): boolean =>
    hasNoChart ? likely === true : harm !== undefined && (harm.possible?.(rendered ?? "") ?? true);
  return [
    ...hypothesesInInput(current.input, context),
    ...hypothesesInValues(context),
    ...hypothesesOfSilentTypes(context, rendered),
    ...hypothesesInObjects(current.objects, context),
    ...hypothesesInChartValues(context),
  ].filter((each) => isWorthIt(each) && (each.path.length === 0 || !patched.has(String(each.path))));
}

/** What an earlier search has shown is not shown again. Two patches of one text do not combine, so those wait. */
async function assumeKnown(hypotheses: readonly Hypothesis[], search: Search): Promise<boolean> {
  const known = hypotheses.filter(
    (each) =>
      search.isKnown(each) &&
      !each.rivals?.length &&
      !each.isAboutKey &&
      each.patches.every(({ kind }) => kind !== "document"),
  );
  const distinct = distinctBy(known, ({ path }) => String(path));
  if (distinct.length === 0) return false;
  const patches = distinct.flatMap((each) => each.patches);
  const after = await search.simulate(patches);
  const diagnoses = distinct.map((hypothesis): Diagnosis => ({ hypothesis, effect: "silent" }));
  if (!search.isNoWorse(after) || failureEndedIn(after, search)) return false;
  search.advance(patches, after, ...diagnoses);
  return true;
}

async function guess(hypothesis: Hypothesis, search: Search): Promise<true> {
  const { patches, isHint, failsUnless: doubt } = hypothesis;
  if (doubt) search.diagnoses.push({ hypothesis, effect: "fails", doubt });
  else if (isHint) search.diagnoses.push({ hypothesis: { ...hypothesis, fixes: undefined }, effect: "note" });
  else search.advance(patches, await search.simulate(patches), { hypothesis, effect: "unproven" });
  return true;
}

async function test(first: Hypothesis, search: Search): Promise<boolean> {
  const shown = await harmOf(first, search);
  if (!shown) return false;
  for (const control of first.harm?.controls ?? []) if (!(await comesOut(control, search))) return false;
  const { hypothesis: own, after, row } = shown;
  const sole = await amongRivals(own, after, search, async (rival) => (await harmOf(rival, search))?.after);
  const hypothesis = (await movesArrive(sole, after, search)) ? sole : halfRight(sole);
  const diagnosis: Diagnosis = { hypothesis, effect: "silent", row: sole === own ? row : undefined };
  if (hypothesis.isAboutKey && !hypothesis.fixes) search.diagnoses.push(diagnosis);
  else search.advance(hypothesis.patches, after, (await asCause(hypothesis, after, search)) ?? diagnosis);
  return true;
}

/** If its patch ends a failure. What is refused is a default or another value, so the doubts are those of no known cause. */
async function asCause(hypothesis: Hypothesis, after: Simulation, search: Search): Promise<Diagnosis | undefined> {
  const failure = failureEndedIn(after, search);
  if (!failure) return undefined;
  const doubt = failure.doubt ?? (await search.subject.doubt(failure, search.current));
  return { hypothesis, effect: "fails", row: failure.refusal, doubt, failure: keptOf(failure) };
}

function halfRight(hypothesis: Hypothesis): Hypothesis {
  const advice = say`${hypothesis.advice} Check the result, since not every value would arrive there, or more would change.`;
  return { ...hypothesis, fixes: undefined, advice };
}

/** Controls are not counted: each follows an experiment that was, or is one that many hypotheses share. */
async function comesOut({ patches, outcome }: Control, search: Search): Promise<boolean> {
  const after = await search.simulate(patches);
  if (outcome !== "no-effect") return search.isNoWorse(after) === (outcome === "accepted");
  return after.objects !== undefined && (await effectOf(search.current, after)).length === 0;
}

async function harmOf(first: Hypothesis, search: Search): Promise<Shown | undefined> {
  const { current, base, subject } = search;
  const { shownBy, isSpare, inBase } = first.harm ?? {};
  if (!shownBy) return first.harm && { hypothesis: first, after: current };
  const outcome = await (isSpare ? search.spare(first.patches) : search.experiment(first.patches));
  const alone = outcome && { hypothesis: first, after: outcome };
  const tried = alone && (search.isNoWorse(alone.after) ? alone : await withSecondFault(alone, search));
  if (!tried || !search.isNoWorse(tried.after)) return undefined;

  const differences = await effectOf(current, tried.after);
  if (garbles(differences) || !shownBy(differences)) return undefined;
  if (inBase === "restored" && !areAsInBase(differences, tried.after, base)) return undefined;
  if (inBase === "mattered") {
    const patchedBase = await subject.base?.simulate(first.patches);
    const [effect] = base && patchedBase?.objects ? await effectOf(base, patchedBase) : [];
    return effect && { ...tried, row: { ...rowOf(effect, false), label: "It used to give" } };
  }
  // A manifest is its own object, so a row would only repeat it.
  const shown = current.chart && differences.find((difference) => shownBy([difference]));
  return { ...tried, row: shown && rowOf(shown, true) };
}

function areAsInBase(fields: readonly Difference[], after: Simulation, base: Simulation | undefined): boolean {
  const changed = objectDifferences(base?.objects ?? [], after.objects ?? []);
  const touches = (a: Difference, b: Difference): boolean =>
    a.kind === b.kind && a.name === b.name && (startsWith(a.path, b.path) || startsWith(b.path, a.path));
  // A template may have been renamed, so a whole object goes by its own name.
  const wasThere = (field: Difference): boolean =>
    base?.objects?.some(({ kind, name }) => kind === field.kind && name === field.name) ?? false;
  return fields.every((field) =>
    field.path.length === 0
      ? wasThere(field) === (field.patched !== undefined)
      : !changed.some((other) => touches(field, other)),
  );
}

function rowOf(difference: Difference, mayQuote: boolean): JourneyRow {
  const { path, written } = difference;
  const object = objectNamed(difference);
  if (path.length === 0) return { label: "Kubernetes gets", text: written === undefined ? say`no ${object}` : object };
  const value = written === undefined ? "nothing" : (mayQuote && quoted(difference, "written")) || "another value";
  return { label: "Kubernetes gets", text: say`${value} at ${placeNamed(difference)} of ${object}` };
}
