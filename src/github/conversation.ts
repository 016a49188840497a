import type { Finding } from "../report/report.ts";
import { hasMoved, type PullChange } from "./change.ts";
import type { Setting } from "./comments.ts";
import type { Session } from "./context.ts";
import { listOwnComments, listReviews, listThreads, type OwnComment } from "./history.ts";
import { findingKey } from "./marker.ts";
import { type Plan, planReview } from "./plan.ts";
import { postReview, Superseded } from "./post-review.ts";
import { couldBeHidden, setFixed } from "./tidy.ts";

/** What is left to say on a pull request, given what was said for earlier pushes. */
export interface Turn {
  readonly plan: Plan;
  /** Findings that an earlier comment tells of. */
  readonly told: readonly Finding[];
  /** Open comments whose finding is gone. */
  readonly gone: readonly OwnComment[];
  /** Comments that are marked as fixed, but whose finding is back on the same lines. */
  readonly returned: readonly OwnComment[];
}

/** Only reads. `login` is the account that we post as. */
export async function prepareTurn(
  change: PullChange,
  login: string,
  setting: Setting,
  session: Session,
): Promise<Turn> {
  const { octokit } = session;
  const findings = setting.report.findings.filter(({ severity }) => severity !== "note");
  const [comments, reviews] = await Promise.all([
    findings.length > 0 || change.pull.mayHaveComments ? listOwnComments(octokit, change, login) : [],
    findings.length > 0 ? listReviews(octokit, change) : [],
  ]);
  const current = new Set(findings.map(findingKey));
  const isCurrent = ({ marker }: OwnComment): boolean => marker.findings.some((key) => current.has(key));

  const open = comments.filter(({ marker }) => !marker.fixed);
  const standing = open.filter(isCurrent);
  const standingKeys = keysOf(standing);
  const back = comments.filter(
    (comment) =>
      comment.marker.fixed && comment.marker.findings.some((key) => current.has(key) && !standingKeys.has(key)),
  );
  const unresolvedBack = await unresolved(back, change, session);
  const resolvedBack = back.filter((comment) => !unresolvedBack.includes(comment));
  const outdatedKeys = keysOf(unresolvedBack.filter(({ isOutdated }) => isOutdated));
  const inPlace = unresolvedBack.filter(({ isOutdated }) => !isOutdated);
  // A fix with an outdated part cannot be committed any more, so it is offered afresh.
  const returned = inPlace.filter(({ marker }) => !marker.findings.some((key) => outdatedKeys.has(key)));

  const toldKeys = keysOf([...standing, ...returned, ...resolvedBack]);
  const saidKeys = keysOf(reviews.filter((review) => review.login === login));
  const live = [...standing, ...returned];
  const earlier = {
    openComments: live.length,
    fixes: new Set(live.flatMap(({ marker, isOutdated }) => (isOutdated ? [] : [marker.fix]))),
  };
  const fresh = findings.filter((finding) => !toldKeys.has(findingKey(finding)) && !saidKeys.has(findingKey(finding)));
  return {
    plan: planReview(fresh, earlier, setting),
    told: findings.filter((finding) => toldKeys.has(findingKey(finding))),
    gone: open.filter((comment) => !isCurrent(comment) && !couldBeHidden(comment, setting.report)),
    returned,
  };
}

/** Posts the review, then tidies. Returns the turn as it was posted, or throws Superseded. */
export async function carryOut(turn: Turn, change: PullChange, setting: Setting, session: Session): Promise<Turn> {
  const { plan, gone, returned } = turn;
  if ([plan.comments, plan.unplaced, gone, returned].every((items) => items.length === 0)) return turn;
  if (await hasMoved(session.octokit, change)) throw new Superseded();
  const posted = await postReview(plan, change, setting, session);
  await setFixed(returned, false, change, session);
  await setFixed(await unresolved(gone, change, session), true, change, session);
  return { ...turn, plan: posted };
}

/** A thread that a person has resolved is theirs: it is never edited, and its finding is never posted again. */
async function unresolved(comments: readonly OwnComment[], change: PullChange, { octokit }: Session) {
  if (comments.length === 0) return [];
  const threads = await listThreads(octokit, change);
  const resolved = new Set(threads.flatMap((thread) => (thread.isResolved ? thread.comments.nodes[0]?.id : [])));
  return comments.filter(({ nodeId }) => !resolved.has(nodeId));
}

function keysOf(marked: readonly Pick<OwnComment, "marker">[]): Set<string> {
  return new Set(marked.flatMap(({ marker }) => marker.findings));
}
