import { compareTexts, distinctBy } from "../collections.ts";
import { LIMITS } from "../limits.ts";
import { type Subject, sidesOf, type Unchecked } from "../resources/model.ts";
import { shippedBy } from "../resources/stages/definitions.ts";
import { holdingsOf, holdingsOfShipped, markOf } from "../resources/stages/owners.ts";
import { deployedBase, uncheckedUpdate } from "../resources/stages/update.ts";
import type { Value } from "../value/value.ts";
import type { Diagnosed, Diagnosis } from "./diagnosis.ts";
import { explainFailures } from "./explain.ts";
import { explainLosses } from "./losses.ts";
import { Search } from "./search.ts";
import { onePerValue } from "./second-fault.ts";
import { withSequels } from "./sequels.ts";
import { explainSilentChanges } from "./silent.ts";
import { bisectFailures } from "./unexplained.ts";

const HIDDEN: Unchecked = {
  code: "fault-hides-the-rest",
  reason: "A fault stops the chart, so what lies behind it was not checked.",
};

/** The one search: from a resource's failures to a diagnosis for each cause. */
export async function diagnose(subject: Subject, known: readonly Diagnosis[] = []): Promise<Diagnosed> {
  return withSequels(await diagnoseAlone(subject, known), subject, (sequel) => diagnoseAlone(sequel, known));
}

async function diagnoseAlone(subject: Subject, known: readonly Diagnosis[]): Promise<Diagnosed> {
  const [asWritten, base] = await Promise.all([subject.simulate([]), deployedBase(subject.base)]);
  const search = new Search(subject, asWritten, base, known);
  const unexplained = await explainFailures(search);
  await explainSilentChanges(search);
  const left = new Set(unexplained.map(({ key }) => key));
  const unproven = await bisectFailures(
    search.current.failures.filter(({ key, isSilent }) => !isSilent && left.has(key)),
    search,
  );

  const { objects, values, isIncomplete, unchecked, identity, method, outsideKinds } = search.current;
  return {
    diagnoses: [...onePerCause(onePerValue(search.diagnoses)), ...(await explainLosses(search))],
    unchecked: objects
      ? (unproven ?? limitOf(search) ?? unchecked ?? uncheckedUpdate(subject, base) ?? cutShort(subject))
      : (unchecked ?? unproven ?? HIDDEN),
    patched: values && !isIncomplete ? constantly(values) : undefined,
    isUnreadable: asWritten.failures.some(({ kind }) => kind === "unreadable"),
    isRendered: subject.traits.isRendered,
    identity,
    method,
    outsideKinds,
    ...marksOf(search),
  };
}

/** Of the lines that one missing thing breaks, the first is enough. One with a fix has a fault of its own. */
function onePerCause(diagnoses: readonly Diagnosis[]): Diagnosis[] {
  const inOrder = diagnoses.toSorted(
    ({ hypothesis: { span: a } }, { hypothesis: { span: b } }) => compareTexts(a.file, b.file) || a.start - b.start,
  );
  const kept = new Set(distinctBy(inOrder, (each) => (!each.hypothesis.fixes && each.failure?.sharedCause) || each));
  return diagnoses.filter((each) => kept.has(each));
}

function marksOf({ subject, asWritten, base }: Search): Pick<Diagnosed, "newMarks" | "shippedMarks"> {
  const { owner, target } = subject;
  const old = new Set(base ? holdingsOf(subject.base?.owner, base.objects).map(markOf) : []);
  const shipped = !base && owner && asWritten.objects ? shippedBy(target, asWritten.chart, () => asWritten.values) : [];
  return {
    newMarks: holdingsOf(owner, asWritten.objects)
      .map(markOf)
      .filter((mark) => !old.has(mark)),
    shippedMarks: holdingsOfShipped(shipped).map(markOf),
  };
}

function limitOf({ isFull, isExhausted }: Search): Unchecked | undefined {
  if (isFull) return { code: "limit", reason: `Only its first ${LIMITS.findingsPerResource} faults were looked for.` };
  if (!isExhausted) return undefined;
  return { code: "limit", reason: "It has more doubtful values than the experiments for one release can settle." };
}

function cutShort(subject: Subject): Unchecked | undefined {
  if (!sidesOf(subject).some(({ wasCutShort }) => wasCutShort)) return undefined;
  return { code: "limit", reason: "An experiment on it passed a limit of helm's time, memory or output." };
}

/** Made apart, so that it keeps only the values alive, and not a whole search with its renders. */
function constantly(values: Value): () => Value {
  return () => values;
}
