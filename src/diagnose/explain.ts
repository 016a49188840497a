import { halves } from "../collections.ts";
import { LIMITS } from "../limits.ts";
import { CLOSE, countOf, type Failure, type Simulation } from "../resources/model.ts";
import type { Patch } from "../resources/patch.ts";
import type { Hypothesis } from "../rules/rule.ts";
import { type Diagnosis, keptOf, meaningOf } from "./diagnosis.ts";
import { confirms, failureEndedIn, isGone, leadsFurther } from "./evidence.ts";
import { hypothesesFor, type Ranked } from "./hypotheses.ts";
import { amongRivals, isOnlyACopy, movesArrive } from "./intent.ts";
import { idOf, type Search, smallest } from "./search.ts";
import { type Tried, withSecondFault } from "./second-fault.ts";

/** Below this, trying hypotheses together saves too little. */
const FEWEST_TOGETHER = 3;

/** A hypothesis, and the failures that it is the best one for. */
interface Guess {
  readonly hypothesis: Hypothesis;
  readonly failures: readonly [Failure, ...Failure[]];
}

/** Patches one failure after another. Returns those that no hypothesis explains. */
export async function explainFailures(search: Search): Promise<Failure[]> {
  const [unexplained, triedTogether] = [new Set<string>(), new Set<string>()];
  for (;;) {
    const { open } = search;
    const untried = open.filter((each) => !unexplained.has(idOf(each)));
    const failure = untried.toSorted((a, b) => urgencyOf(a) - urgencyOf(b))[0];
    if (!failure || search.isFull || unexplained.size >= LIMITS.findingsPerResource) return open;

    const ranked = hypothesesFor(search.current.input, search.context);
    const alike = untried.filter((each) => urgencyOf(each) === urgencyOf(failure) && !triedTogether.has(idOf(each)));
    if (alike.length >= FEWEST_TOGETHER && failure.closeness && search.current.chart && search.current.objects) {
      for (const each of alike) triedTogether.add(idOf(each));
      await explainTogether(guessesFor(alike, ranked, search), search);
      continue;
    }
    const hypotheses = ranked(failure).map(({ hypothesis }) => hypothesis);
    const ownProof = hypotheses.find(({ patches }) => patches.length === 0);
    if (ownProof) {
      search.settle(failure, await diagnosisOf(ownProof, failure, search.current, search));
    } else if (!(await explain(failure, hypotheses, search)) && !(await skip(failure, search))) {
      unexplained.add(idOf(failure));
    }
  }
}

/**
 * What stops the reading comes first, then a misspelt field, since it also makes the right one go missing. What the
 * provider refuses comes last, since a patch may remove it too.
 */
function urgencyOf(failure: Failure): number {
  if (failure.kind === "argument") return 4;
  if (!failure.closeness) return 0;
  if (failure.stage === "admit" && "expected" in failure && failure.expected.code === "unknown-field") return 1;
  return failure.isSilent ? 3 : 2;
}

async function explain(failure: Failure, hypotheses: readonly Hypothesis[], search: Search): Promise<boolean> {
  const outcomeOf = async (hypothesis: Hypothesis): Promise<Simulation | undefined> => {
    const after = await search.experiment(hypothesis.patches);
    return after && (await explains({ hypothesis, after }, failure, search)) ? after : undefined;
  };
  let further: Tried | undefined;
  for (const hypothesis of hypotheses.toSorted((a, b) => Number(search.isKnown(b)) - Number(search.isKnown(a)))) {
    const after = await search.experiment(hypothesis.patches);
    if (!after) break;
    const alone = { hypothesis, after };
    const isEnough = await explains(alone, failure, search);
    const tried = isEnough ? alone : await withSecondFault(alone, search);
    if (tried && (isEnough || (await explains(tried, failure, search)))) {
      const reported = await amongRivals(tried.hypothesis, tried.after, search, outcomeOf);
      return accept([{ hypothesis: reported, failures: [failure] }], tried.after, search);
    }
    if (leadsFurther(after, hypothesis, failure, search)) further ??= alone;
  }
  if (further) return accept([{ hypothesis: further.hypothesis, failures: [failure] }], further.after, search);
  return !failure.isSilent && failure.kind !== "unreadable" && explainBySeveral(failure, hypotheses, search);
}

async function explains({ hypothesis, after }: Tried, failure: Failure, search: Search): Promise<boolean> {
  return (
    confirms(after, hypothesis, failure, search) &&
    (await isOnlyACopy(hypothesis, failure, after, search)) &&
    movesArrive(hypothesis, after, search, failure)
  );
}

/** Two faults can cause one failure, such as two broken keys in one template. Then neither patch is enough alone. */
async function explainBySeveral(failure: Failure, hypotheses: readonly Hypothesis[], search: Search): Promise<boolean> {
  const sure = hypotheses.filter(({ likely }) => likely);
  const group = sure.filter((each) => sure.find(({ subject }) => subject === each.subject) === each);
  let after: Simulation | undefined;
  const removeIt = async (some: readonly Hypothesis[]): Promise<boolean> => {
    const tried = some.length > 1 ? await search.experiment(some.flatMap(({ patches }) => patches)) : undefined;
    if (!tried?.objects || !isGone(failure, search.current, tried)) return false;
    after = tried;
    return true;
  };
  const needed = (await removeIt(group)) ? await smallest(group, removeIt) : [];
  const guesses = needed.map((hypothesis): Guess => ({ hypothesis, failures: [failure] }));
  return after !== undefined && accept(guesses, after, search);
}

/** What cannot be read and has no known cause is left out, so that the faults behind it are still found. */
async function skip(failure: Failure, search: Search): Promise<boolean> {
  if (failure.kind !== "unreadable") return false;
  const { unreadable, input } = failure;
  const part = "entry" in unreadable ? unreadable.entry : input.documents[unreadable.document];
  const patches: Patch[] = part ? [{ kind: "leave-out", part }] : [];
  if (part) search.advance(patches, await search.simulate(patches));
  return part !== undefined;
}

/** One patch of many may remove another's failure, so a hypothesis joins only where nothing else comes close. */
function guessesFor(failures: readonly Failure[], ranked: (failure: Failure) => Ranked[], search: Search): Guess[] {
  const guesses = new Map<string, Guess>();
  for (const failure of failures) {
    const all = ranked(failure);
    const known = all.find(({ hypothesis }) => search.isKnown(hypothesis));
    const { hypothesis, rank = 0 } = known ?? all[0] ?? {};
    if (!hypothesis || hypothesis.patches.some(({ kind }) => kind === "document")) continue;
    const place = String(hypothesis.path);
    const isAlone = all.every((other) => other.rank < rank || String(other.hypothesis.path) === place);
    const needsMoreTests = hypothesis.rivals?.length || hypothesis.patches.some(({ kind }) => kind === "move");
    if (!known && (failure.isSilent || rank <= CLOSE || !isAlone || needsMoreTests)) continue;
    const earlier = guesses.get(place);
    if (!earlier) guesses.set(place, { hypothesis, failures: [failure] });
    else if (meaningOf(earlier.hypothesis) === meaningOf(hypothesis))
      guesses.set(place, { ...earlier, failures: [...earlier.failures, failure] });
  }
  return [...guesses.values()];
}

/** Splits only where the whole does not hold. A hypothesis that is left alone takes its turn in the usual order. */
async function explainTogether(guesses: readonly Guess[], search: Search): Promise<void> {
  if (guesses.length < 2 || search.isFull) return;
  const before = search.current;
  const after = await search.simulate(guesses.flatMap(({ hypothesis }) => hypothesis.patches));
  const failures = guesses.flatMap((guess) => guess.failures);
  const holds =
    failures.every((each) => countOf(after, each) <= countOf(before, each) - countOf({ failures }, each)) &&
    guesses.every((guess) => confirms(after, guess.hypothesis, guess.failures[0], search));
  if (holds) await accept(guesses, after, search);
  else for (const half of halves(guesses)) await explainTogether(half, search);
}

async function accept(guesses: readonly Guess[], after: Simulation, search: Search): Promise<true> {
  const diagnoses: Diagnosis[] = [];
  for (const { hypothesis, failures } of guesses)
    diagnoses.push(await diagnosisOf(hypothesis, failures[0], after, search));
  search.advance(
    guesses.flatMap(({ hypothesis }) => hypothesis.patches),
    after,
    ...diagnoses,
  );
  return true;
}

/** All that one patch removes is one diagnosis, as grave as the worst of it. */
async function diagnosisOf(
  hypothesis: Hypothesis,
  own: Failure,
  after: Simulation,
  search: Search,
): Promise<Diagnosis> {
  const { current, subject } = search;
  const isWorse = (other: Failure): boolean =>
    !other.isSilent && other.stage === own.stage && isGone(other, current, after);
  const failure = (own.isSilent && (current.failures.find(isWorse) ?? failureEndedIn(after, search))) || own;
  const { isSilent, refusal } = failure;
  const knownCause = hypothesis.patches.some((patch) => patch.kind === "leave-out") ? undefined : hypothesis.path;
  return {
    hypothesis,
    effect: isSilent ? "silent" : "fails",
    row: refusal,
    doubt: isSilent ? undefined : (failure.doubt ?? (await subject.doubt(failure, current, knownCause))),
    failure: keptOf(failure),
  };
}
