// One value can have two faults, such as a dot that is not escaped and a lost type. It gets one finding and one fix.
import { type Candidate, combine } from "../edits/candidate.ts";
import { parseSetName } from "../helm/set/parser.ts";
import { say } from "../report/phrase.ts";
import { CLOSE, type Simulation } from "../resources/model.ts";
import type { Hypothesis } from "../rules/rule.ts";
import { startsWith } from "../value/path.ts";
import { descend, nodeAt } from "../value/tree.ts";
import type { Path } from "../value/value.ts";
import type { Diagnosis } from "./diagnosis.ts";
import { isGone } from "./evidence.ts";
import { hypothesesFor } from "./hypotheses.ts";
import type { Search } from "./search.ts";

export interface Tried {
  readonly hypothesis: Hypothesis;
  readonly after: Simulation;
}

const MOST_FOLLOW_UPS = 4;

/** If what a patch has put in its place is refused there: the same patch, with those values as they were written. */
export async function withSecondFault(first: Tried, search: Search): Promise<Tried | undefined> {
  const place = first.hypothesis.fixes && newPlaceOf(first.hypothesis);
  let tried = first;
  for (let count = 0; place && count < MOST_FOLLOW_UPS; count += 1) {
    const next = await followUp(tried, place, search);
    if (!next) break;
    tried = next;
  }
  return tried === first ? undefined : tried;
}

async function followUp({ hypothesis, after }: Tried, place: Path, search: Search): Promise<Tried | undefined> {
  const top = after.values && nodeAt(after.values, place);
  const nodes = top ? [...descend(top)] : [];
  const failure = after.failures.find(
    ({ isSilent, closeness }) => !isSilent && closeness && nodes.some((node) => closeness(node) >= CLOSE),
  );
  if (!failure) return undefined;
  const ranked = hypothesesFor(after.input, search.contextOf(after))(failure).map((each) => each.hypothesis);
  const second = ranked.find(({ path, arrives, fixes }) => arrives && fixes && startsWith(path, place));
  const both = second && combined(hypothesis, second);
  const again = both && (await search.experiment(both.patches));
  return again && isGone(failure, after, again) ? { hypothesis: both, after: again } : undefined;
}

/** Joins each diagnosis to an earlier one whose patch put that very value in its place. */
export function onePerValue(diagnoses: readonly Diagnosis[]): Diagnosis[] {
  const joined: Diagnosis[] = [];
  const places = new Map<string, number>();
  for (const later of diagnoses) {
    const { path, fixes } = later.hypothesis;
    const at = (fixes ? places.get(JSON.stringify(path)) : undefined) ?? joined.length;
    const earlier = joined[at];
    joined[at] = earlier ? together(earlier, later) : later;
    const place = fixes && newPlaceOf(later.hypothesis);
    if (place) places.set(JSON.stringify(place), at);
  }
  return joined;
}

function together(earlier: Diagnosis, later: Diagnosis): Diagnosis {
  const weigh = ({ effect, doubt }: Diagnosis): number => Number(effect === "fails") * (doubt ? 1 : 2);
  const graver = weigh(later) > weigh(earlier) ? later : earlier;
  const { rule, path, span } = graver.hypothesis;
  return { ...graver, hypothesis: { ...combined(earlier.hypothesis, later.hypothesis), rule, path, span } };
}

function newPlaceOf({ patches }: Hypothesis): Path | undefined {
  const [patch, ...others] = patches;
  if (others.length > 0) return undefined;
  if (patch?.kind === "move") return patch.to;
  return patch?.kind === "entry" && patch.replacement ? parseSetName(patch.replacement.name.value) : undefined;
}

function combined(first: Hypothesis, second: Hypothesis): Hypothesis {
  return {
    ...first,
    cause: say`${first.cause}, and ${second.cause}`,
    patches: [...first.patches, ...second.patches],
    fixes: () => bothFixes(first.fixes?.() ?? [], second.fixes?.() ?? []),
    advice: say`${first.advice} ${second.advice}`,
  };
}

/** The second's fixes are made for the value in its right place, so one that writes it anew mends the first fault too. */
function bothFixes(firsts: readonly Candidate[], seconds: readonly Candidate[]): Candidate[] {
  const pairs = firsts.flatMap((first, i) =>
    seconds.map((second, j) => ({
      rank: i + j,
      remedy: say`${first.remedy} ${second.remedy}`,
      edits: [...first.edits, ...second.edits],
      joint: first.joint ?? second.joint,
    })),
  );
  const possible = pairs.filter((pair) => combine([pair])).sort((a, b) => a.rank - b.rank);
  return [...possible.slice(0, 4), ...seconds.filter(({ joint }) => joint)];
}
