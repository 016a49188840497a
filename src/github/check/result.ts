import { conclusionOf } from "../../output/verdict.ts";
import type { Finding } from "../../report/report.ts";
import { anchorOf } from "../comments/anchor.ts";
import type { Material } from "../comments/comments.ts";
import type { Turn } from "../comments/conversation.ts";
import type { Session } from "../context.ts";
import type { Change, PullChange } from "../read/change.ts";
import type { Examination } from "../read/examine.ts";
import { annotationsFor } from "./annotations.ts";
import { clusterDiff } from "./cluster-diff.ts";
import { summaryOf, titleOf } from "./summary.ts";

export function materialOf(
  { htmlUrl, headSha }: Change,
  { report, diff }: Examination,
  { docsUrl }: Session,
): Material {
  return { report, diff, links: { docsUrl, filesUrl: htmlUrl && `${htmlUrl}/blob/${headSha}` } };
}

export function isHeldForDraft({ pull }: Change, { config }: Examination): boolean {
  return pull?.isDraft === true && !config.drafts;
}

export function takesComments(change: Change, examination: Examination): change is PullChange {
  return change.pull !== undefined && !examination.config.advisory && !isHeldForDraft(change, examination);
}

/** What the check run says. `turn` is absent where nothing is told in comments. */
export function resultOf(examination: Examination, turn: Turn | undefined, material: Material) {
  const { report, config } = examination;
  return {
    conclusion: conclusionOf(report, config),
    title: titleOf(examination),
    summary: summaryOf(examination, commentedIn(turn), material),
    text: clusterDiff(report.changes ?? []),
    annotations: annotationsFor(toAnnotate(examination, turn), report.notices),
  };
}

/** A finding with a comment on its own lines needs no annotation beside it. */
export function toAnnotate({ report, diff }: Examination, turn: Turn | undefined): Finding[] {
  const commented = commentedIn(turn);
  return report.findings.filter(
    (finding) => finding.severity !== "note" && !(commented.has(finding) && anchorOf(finding, diff)?.is === "own"),
  );
}

function commentedIn(turn: Turn | undefined): Set<Finding> {
  return new Set(turn && [...turn.told, ...turn.plan.comments.flatMap(({ finding }) => finding ?? [])]);
}
