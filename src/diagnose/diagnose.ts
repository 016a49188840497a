import { LIMITS } from "../limits.ts";
import { type Phrase, plainText, say } from "../report/phrase.ts";
import { countOf, type Failure, STAGES, type Subject, type Unchecked } from "../resources/model.ts";
import { deployedBase } from "../resources/update.ts";
import { hypothesesForCause } from "../rules/registry.ts";
import type { Cause } from "../rules/rule.ts";
import { canonical } from "../value/canonical.ts";
import { valueAt } from "../value/tree.ts";
import type { Value } from "../value/value.ts";
import { Bisection } from "./bisect.ts";
import type { Diagnosed, Diagnosis } from "./diagnosis.ts";
import { explainFailures } from "./explain.ts";
import { Search } from "./search.ts";
import { findSilentFaults } from "./silent.ts";

const HIDDEN: Unchecked = {
  code: "fault-hides-the-rest",
  reason: "A fault stops the chart, so what lies behind it was not checked.",
};

/** The one search: from a resource's failures to a diagnosis for each cause. */
export async function diagnose(subject: Subject, known: readonly Diagnosis[] = []): Promise<Diagnosed> {
  const [asWritten, base] = await Promise.all([subject.simulate([]), deployedBase(subject.base)]);
  const search = new Search(subject, asWritten, base, known);
  const unexplained = await explainFailures(search);
  await findSilentFaults(search);
  const left = new Set(unexplained.map(({ key }) => key));
  const unproven = await bisectFailures(
    search.current.failures.filter(({ key, isSilent }) => !isSilent && left.has(key)),
    search,
  );

  const { objects, values, isIncomplete, unchecked, identity, method, outsideKinds } = search.current;
  return {
    diagnoses: search.diagnoses,
    unchecked: objects ? (unproven ?? limitOf(search) ?? unchecked) : (unchecked ?? unproven ?? HIDDEN),
    patched: values && !isIncomplete ? constantly(values) : undefined,
    isUnreadable: asWritten.failures.some(({ kind }) => kind === "unreadable"),
    isRendered: subject.traits.isRendered,
    identity,
    method,
    outsideKinds,
  };
}

/** Gives each proven failure a line. Returns why the first of the others is no finding. */
async function bisectFailures(failures: readonly Failure[], search: Search): Promise<Unchecked | undefined> {
  const { subject, current } = search;
  const bisection = new Bisection(search);
  let unproven: Unchecked | undefined;
  for (let open = failures; open[0] && !search.isFull; ) {
    const [failure, ...rest] = open;
    open = rest.filter(({ key }) => key !== failure.key);
    if (isBehindAGuess(failure, search)) continue;
    const doubt =
      subject.target.resource.enabled === "off" ? say`the resource is off` : await subject.doubt(failure, current);
    if (doubt) {
      unproven ??= uncheckedFor(failure, doubt);
      continue;
    }
    const { cause, patches } = await bisection.causeOf(failure);
    if (isMadeByAPatch(failure, cause, search)) continue;
    const [hypothesis] = hypothesesForCause(failure, cause, search.context);
    if (!hypothesis) {
      unproven ??= uncheckedFor(failure, say`it rests on an input that whoever applies the code may give`);
      continue;
    }
    const { kind, stage, hidesMore, refusal } = failure;
    search.diagnoses.push({
      hypothesis,
      effect: "fails",
      row: refusal,
      doubt: failure.doubt,
      failure: { kind, stage, hidesMore },
    });
    const without = patches && open.length > 0 ? await search.simulate(patches) : undefined;
    // One cause is one finding. With no value to take back, that is all that one object is refused for.
    open = open.filter((other) => (without?.objects ? countOf(without, other) > 0 : !isSameObject(other, failure)));
  }
  return unproven;
}

/** The apply stops at an earlier failure whose right value is not known, so this one may not outlast it. */
function isBehindAGuess(failure: Failure, { diagnoses, asWritten }: Search): boolean {
  const isRevealed = countOf(asWritten, failure) === 0;
  return diagnoses.some(({ hypothesis, effect, doubt, failure: earlier }) => {
    if (effect !== "fails" || !earlier || hypothesis.fixes || earlier.stage === "plan") return false;
    return (
      isRevealed ||
      (!doubt && failure.stage !== "update" && STAGES.indexOf(earlier.stage) < STAGES.indexOf(failure.stage))
    );
  });
}

/** What only a patch brings about is not in the code. The verifier refuses the fix that would put it there. */
function isMadeByAPatch(failure: Failure, cause: Cause, { asWritten }: Search): boolean {
  if (countOf(asWritten, failure) > 0) return false;
  if (asWritten.objects || !asWritten.values || cause.kind !== "value") return asWritten.objects !== undefined;
  const written = valueAt(asWritten.values, cause.node.path);
  return !written || canonical(written) !== canonical(cause.node.value);
}

function isSameObject(a: Failure, b: Failure): boolean {
  return a.kind === "field" && b.kind === "field" && a.object === b.object;
}

function uncheckedFor({ stage, refusal, evaluation }: Failure, doubt: Phrase): Unchecked {
  const what = refusal ? `${refusal.label} ${plainText(refusal.text)}` : (evaluation?.message ?? "The apply may fail");
  return {
    code: stage === "evaluate" ? "evaluation-failed" : stage === "render" ? "render-failed" : "unexplained-problem",
    reason: `${what.replace(/\.$/, "")}. That is not proven, as ${plainText(doubt)}.`,
  };
}

function limitOf({ isFull, isExhausted }: Search): Unchecked | undefined {
  if (isFull) return { code: "limit", reason: `Only its first ${LIMITS.findingsPerResource} faults were looked for.` };
  if (!isExhausted) return undefined;
  return { code: "limit", reason: "It has more doubtful values than the experiments for one release can settle." };
}

/** Made apart, so that it keeps only the values alive, and not a whole search with its renders. */
function constantly(values: Value): () => Value {
  return () => values;
}
