import type { Conclusion } from "../output/verdict.ts";
import { isRateLimit, statusOf } from "./api/requests.ts";
import { CheckRun, SUPERSEDED } from "./check/check-run.ts";
import { isHeldForDraft, materialOf, resultOf, takesComments } from "./check/result.ts";
import { crashSummary } from "./check/summary.ts";
import { carryOut, prepareTurn } from "./comments/conversation.ts";
import { Superseded } from "./comments/post-review.ts";
import type { ReviewContext, ReviewOutcome, Target } from "./context.ts";
import { type Change, readTarget } from "./read/change.ts";
import { conclusionUnchecked, type Examination, examine, NotChecked } from "./read/examine.ts";
import { readRepositoryConfig } from "./read/settings.ts";

/** Writes leave a second apart, so a quick review does better without first saying that it has begun. */
const SHOW_PROGRESS_AFTER_MS = 3000;

/**
 * Reviews the current head of a pull request, or a merge group, and completes its check run.
 * Throws if GitHub fails or the signal aborts. It can be run again from any point, and posts nothing twice.
 */
export async function reviewTarget(target: Target, context: ReviewContext): Promise<ReviewOutcome> {
  const change = await readTarget(context.octokit, target);
  const { headSha } = change;
  const check = await CheckRun.find(change, context);
  if (change.pull?.isOpen === false) {
    if (check.isOpen) await check.complete(SUPERSEDED);
    return { status: "closed", headSha };
  }
  if (check.isDone && !target.rerun) {
    await closeLeftovers(target, change, context);
    return { status: "already-reviewed", headSha };
  }

  try {
    const examination = await showingProgress(check, context, examine(change, context));
    const outcome = await publish(examination, change, check, context);
    if (outcome.status === "reviewed") await closeLeftovers(target, change, context);
    return outcome;
  } catch (error) {
    if (error instanceof NotChecked) {
      context.log.warn({ reason: error.message }, "The analysis did not finish");
      await completeAsCrashed(check, error.message, error.conclusion);
      return { status: "crashed", headSha, conclusion: error.conclusion };
    }
    if (!(error instanceof Superseded)) throw error;
    if (check.isOpen) await check.complete(SUPERSEDED);
    return { status: "superseded", headSha };
  }
}

/** After the last attempt: a required check that stays silent would block the merge. */
export async function reportFailure(target: Target, context: ReviewContext, reason: string): Promise<void> {
  const change = await readTarget(context.octokit, target);
  const check = await CheckRun.find(change, context);
  if (check.isDone) return;
  const settings = await readRepositoryConfig(context, change.repository).catch((error: unknown) => {
    if (context.signal?.aborted || isRateLimit(error)) throw error;
    return undefined;
  });
  if (settings) return completeAsCrashed(check, reason, conclusionUnchecked(settings.config));
  // They may say that an unchecked change must not merge.
  const conclusion = conclusionUnchecked({ failOn: ["unchecked"], advisory: context.advisory === true });
  return completeAsCrashed(check, `${reason} The settings could not be read either.`, conclusion);
}

async function showingProgress<T>(check: CheckRun, context: ReviewContext, work: Promise<T>): Promise<T> {
  let starting: Promise<unknown> | undefined;
  const timer = setTimeout(() => {
    starting = check.start();
    starting.catch((error: unknown) => context.log.warn({ reason: String(error) }, "Could not start the check run"));
  }, SHOW_PROGRESS_AFTER_MS);
  try {
    return await work;
  } finally {
    clearTimeout(timer);
    // If it is unknown whether the run exists, this fails the attempt, and the next one looks again.
    await starting;
  }
}

async function publish(
  examination: Examination,
  change: Change,
  check: CheckRun,
  context: ReviewContext,
): Promise<ReviewOutcome> {
  const material = materialOf(change, examination, context);
  const turn = takesComments(change, examination)
    ? await carryOut(
        await prepareTurn(change, `${context.app.slug}[bot]`, material, context),
        change,
        material,
        context,
      )
    : undefined;
  const result = resultOf(examination, turn, material);
  await check.complete({ ...result, heldForDraft: isHeldForDraft(change, examination) });
  const { status, report } = examination;
  const comments = turn?.plan.comments.length ?? 0;
  return { status, headSha: change.headSha, conclusion: result.conclusion, report, comments };
}

function completeAsCrashed(check: CheckRun, reason: string, conclusion: Conclusion): Promise<void> {
  return check.complete({ conclusion, title: "Not checked", summary: crashSummary(reason) });
}

/** A review that is stopped or killed leaves its run open, and after a push nobody comes back to that head. */
async function closeLeftovers(target: Target, change: Change, context: ReviewContext): Promise<void> {
  const heads = new Set("seenHeads" in target ? target.seenHeads : []);
  heads.delete(change.headSha);
  for (const headSha of heads) {
    try {
      const check = await CheckRun.find({ ...change, headSha }, context);
      if (check.isOpen) await check.complete(SUPERSEDED);
    } catch (error) {
      // A commit that was force-pushed away can be gone altogether.
      if (statusOf(error) !== 404 && statusOf(error) !== 422) throw error;
    }
  }
}
