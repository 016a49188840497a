import { type Phrase, plainText, say } from "../report/phrase.ts";
import { countOf, type Failure, notProven, STAGES, type Unchecked } from "../resources/model.ts";
import { isOnlyAsIfOn } from "../resources/target.ts";
import { hypothesesForCause } from "../rules/registry.ts";
import type { Cause } from "../rules/rule.ts";
import { canonical } from "../value/canonical.ts";
import { valueAt } from "../value/tree.ts";
import { Bisection } from "./bisect.ts";
import { keptOf } from "./diagnosis.ts";
import type { Search } from "./search.ts";

/** Gives each proven failure a line. Returns why the first of the others is no finding. */
export async function bisectFailures(failures: readonly Failure[], search: Search): Promise<Unchecked | undefined> {
  const bisection = new Bisection(search);
  let unproven: Unchecked | undefined;
  for (let open = failures; open[0] && !search.isFull; ) {
    const [failure, ...rest] = open;
    open = rest.filter(({ key }) => key !== failure.key);
    const doubt = await doubtAbout(failure, search);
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
    search.diagnoses.push({
      hypothesis,
      effect: "fails",
      row: failure.refusal,
      doubt: failure.doubt,
      failure: keptOf(failure),
    });
    const without = patches && open.length > 0 ? await search.simulate(patches) : undefined;
    // One cause is one finding. With no value to take back, that is all that one object is refused for.
    open = open.filter((other) => (without?.objects ? countOf(without, other) > 0 : !isSameObject(other, failure)));
  }
  return unproven;
}

async function doubtAbout(failure: Failure, search: Search): Promise<Phrase | undefined> {
  if (isBehindAGuess(failure, search)) return say`it lies behind an earlier failure`;
  const { subject, current } = search;
  return isOnlyAsIfOn(subject.target.resource) ? say`the resource is off` : subject.doubt(failure, current);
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
    reason: notProven(what, doubt),
  };
}
