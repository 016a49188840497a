import type { Finding } from "../../report/report.ts";
import type { Session } from "../context.ts";
import { hasMoved, type PullChange } from "../read/change.ts";
import type { Material } from "./comments.ts";
import { listOwnComments, listReviews, listThreads, type OwnComment } from "./history.ts";
import { isToldBy } from "./marker.ts";
import { MOST_COMMENTS, type Plan, planReview } from "./plan.ts";
import { postReview, Superseded } from "./post-review.ts";
import { couldBeHidden, setFixed } from "./tidy.ts";
import { withCurrentKeys } from "./twins.ts";

/** What is left to say on a pull request, given what was said for earlier pushes. */
export interface Turn {
  readonly plan: Plan;
  /** Findings whose earlier comment is still in place, or was resolved by a person. */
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
  material: Material,
  session: Session,
): Promise<Turn> {
  const { octokit } = session;
  const findings = material.report.findings.filter(({ severity }) => severity !== "note");
  const [posted, reviews] = await Promise.all([
    findings.length > 0 || change.pull.mayHaveComments ? listOwnComments(octokit, change, login) : [],
    findings.length > 0 ? listReviews(octokit, change) : [],
  ]);
  const comments = withCurrentKeys(posted, findings);
  const current = comments.filter(({ keys }) => keys.length > 0);
  const isPlain = current.every(({ marker, isOutdated }) => !marker.fixed && !isOutdated);
  const isFarFromCap = current.length === 0 || current.length + findings.length <= MOST_COMMENTS;
  // Nothing here depends on what is resolved in the usual case, and asking would delay the review.
  const unsettled = isPlain && isFarFromCap ? current : await unresolved(current, change, session);
  const resolved = current.filter((comment) => !unsettled.includes(comment));

  const standing = unsettled.filter(({ marker }) => !marker.fixed);
  const returned = toReopen(unsettled, keysOf([...standing, ...resolved]));
  const open = [...standing, ...returned];
  const inPlace = open.filter(({ isOutdated }) => !isOutdated);
  const said = keysOf([...open, ...resolved, ...reviews.filter((review) => review.login === login)]);
  const shown = keysOf([...inPlace, ...resolved]);

  const fresh = findings.filter((finding) => !isToldBy(said, finding));
  const earlier = { openComments: open.length, fixes: new Set(inPlace.map(({ marker }) => marker.fix)) };
  return {
    plan: planReview(fresh, earlier, material),
    told: findings.filter((finding) => isToldBy(shown, finding)),
    gone: comments.filter((one) => !one.marker.fixed && !current.includes(one) && !couldBeHidden(one, material.report)),
    returned,
  };
}

/** Of the comments whose finding is there, those marked as fixed. If any part of a fix is outdated, it is posted afresh. */
function toReopen(comments: readonly OwnComment[], toldElsewhere: ReadonlySet<string>): OwnComment[] {
  const back = comments.filter((comment) => comment.marker.fixed && !tellsOfAny(comment, toldElsewhere));
  const outdated = keysOf(back.filter(({ isOutdated }) => isOutdated));
  return back.filter((comment) => !tellsOfAny(comment, outdated));
}

/** Posts the review, then tidies. Returns the turn as it was posted, or throws Superseded. */
export async function carryOut(turn: Turn, change: PullChange, material: Material, session: Session): Promise<Turn> {
  const { plan, gone, returned } = turn;
  if ([plan.comments, plan.unplaced, gone, returned].every((items) => items.length === 0)) return turn;
  if (await hasMoved(session.octokit, change)) throw new Superseded();
  const posted = await postReview(plan, change, material, session);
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

function keysOf(marked: readonly Pick<OwnComment, "keys">[]): Set<string> {
  return new Set(marked.flatMap(({ keys }) => keys));
}

function tellsOfAny(comment: OwnComment, keys: ReadonlySet<string>): boolean {
  return comment.keys.some((key) => keys.has(key));
}
