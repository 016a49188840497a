import { randomUUID } from "node:crypto";
import { counted } from "../../report/phrase.ts";
import type { Finding } from "../../report/report.ts";
import { NO_RETRY, statusOf, writeOnce } from "../api/requests.ts";
import { errorsAndWarnings } from "../check/summary.ts";
import type { Session } from "../context.ts";
import { fitting, paragraphs } from "../markdown.ts";
import { hasMoved, type PullChange, pullParameters } from "../read/change.ts";
import { type Comment, type Material, standaloneMarkdown } from "./comments.ts";
import { listReviews } from "./history.ts";
import { findingKeys, withMarker } from "./marker.ts";
import type { Plan } from "./plan.ts";

const BODY_BYTES = 56_000;

/** The pull request changed under the review, which must start again. */
export class Superseded extends Error {
  override readonly name = "Superseded";
}

/** One review, or none if there is nothing to say. Returns the plan as it was posted. */
export async function postReview(plan: Plan, change: PullChange, material: Material, session: Session): Promise<Plan> {
  if (plan.comments.length + plan.unplaced.length === 0) return plan;
  try {
    await submit(plan, change, material, session);
    return plan;
  } catch (error) {
    if (statusOf(error) !== 422) throw error;
    if (await hasMoved(session.octokit, change)) throw new Superseded();
    // One bad anchor fails the whole review, and the answer does not say which.
    session.log.warn({ reason: String(error) }, "GitHub refused the comments, so the review holds them in its body");
    const bodyOnly = { ...plan, comments: [], unplaced: findingsOf(plan) };
    await submit(bodyOnly, change, material, session);
    return bodyOnly;
  }
}

function reviewBody(plan: Plan, material: Material, nonce?: string): string {
  const texts = fitting(
    plan.unplaced.map((finding) => standaloneMarkdown(finding, material)),
    BODY_BYTES,
  );
  const left = plan.overflow.length + plan.unplaced.length - texts.length;
  const text = paragraphs(
    `helmproof found ${errorsAndWarnings([...findingsOf(plan), ...plan.overflow])} in this change.`,
    ...texts.flatMap((one) => ["---", one]),
    left > 0 && `The check's summary has ${counted(left, "more finding")}.`,
  );
  return withMarker({ findings: plan.unplaced.flatMap(findingKeys), nonce }, text);
}

async function submit(plan: Plan, change: PullChange, material: Material, { octokit, signal }: Session): Promise<void> {
  const nonce = randomUUID();
  await writeOnce<unknown>(
    () => {
      signal?.throwIfAborted();
      return octokit.request("POST /repos/{owner}/{repo}/pulls/{pull_number}/reviews", {
        ...pullParameters(change),
        ...NO_RETRY,
        commit_id: change.headSha,
        event: "COMMENT",
        body: reviewBody(plan, material, nonce),
        comments: plan.comments.map(asParameters),
      });
    },
    async () => (await listReviews(octokit, change)).find(({ marker }) => marker.nonce === nonce),
  );
}

function asParameters({ file, line, endLine, body }: Comment) {
  const start = line < endLine && { start_line: line, start_side: "RIGHT" };
  return { path: file, body, line: endLine, side: "RIGHT", ...start };
}

function findingsOf({ comments, unplaced }: Plan): Finding[] {
  return [...comments.flatMap(({ finding }) => finding ?? []), ...unplaced];
}
