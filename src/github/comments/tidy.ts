import type { ReasonCode, Report } from "../../report/report.ts";
import { isRateLimit, isServerError, unlessMissing, writeOnce } from "../api/requests.ts";
import type { Session } from "../context.ts";
import type { PullChange } from "../read/change.ts";
import { gapOf } from "./comments.ts";
import type { OwnComment } from "./history.ts";
import { withMarker } from "./marker.ts";

const FIXED_LINE = /^\*\*Fixed in \w+\.\*\*\s+/;
/** With these gaps the rest of a resource is still checked, so a finding that is gone is really gone. */
const HARMLESS_GAPS: readonly string[] = [
  "values-unknown",
  "manifest-unknown",
  "unexplained-problem",
] satisfies ReasonCode[];

/** A finding also vanishes when its resource can no longer be read or rendered. That is no fix. */
export function couldBeHidden({ marker }: OwnComment, report: Report): boolean {
  if (report.notices.some(({ kind }) => kind === "syntax" || kind === "limit" || kind === "unreadable")) return true;
  const gap = gapOf(marker.resource ?? "", report);
  return gap !== undefined && gap !== marker.gap && !HARMLESS_GAPS.includes(gap);
}

/** Marks comments as fixed and folds them away, or undoes that. Resolving a thread would need write access to contents. */
export async function setFixed(
  comments: readonly OwnComment[],
  fixed: boolean,
  { repository, headSha }: PullChange,
  session: Session,
): Promise<void> {
  if (comments.length === 0) return;
  // Fold first: the marker is the record that both steps are done.
  await fold(comments, fixed, session);
  for (const { id, marker, text } of comments) {
    session.signal?.throwIfAborted();
    const note = fixed ? `**Fixed in ${headSha.slice(0, 7)}.**\n\n` : "";
    const body = withMarker({ ...marker, fixed }, note + text.replace(FIXED_LINE, ""));
    const route = "PATCH /repos/{owner}/{repo}/pulls/comments/{comment_id}";
    await unlessMissing(session.octokit.request(route, { ...repository, comment_id: id, body }));
  }
}

async function fold(comments: readonly OwnComment[], folded: boolean, { octokit, log }: Session): Promise<void> {
  const [mutation, reason] = folded ? ["minimizeComment", ", classifier: RESOLVED"] : ["unminimizeComment", ""];
  const ids = Object.fromEntries(comments.map(({ nodeId }, index) => [`id${index}`, nodeId]));
  const names = Object.keys(ids);
  const calls = names.map(
    (name) => `${name}: ${mutation}(input: { subjectId: $${name}${reason} }) { clientMutationId }`,
  );
  const query = `mutation (${names.map((name) => `$${name}: ID!`).join(", ")}) { ${calls.join(" ")} }`;
  try {
    await writeOnce(
      () => octokit.graphql(query, ids),
      async () => undefined,
    );
  } catch (error) {
    if (isServerError(error) || isRateLimit(error)) throw error;
    log.warn({ reason: String(error) }, "GitHub refused to fold or unfold comments");
  }
}
