import { conclusionOf } from "../output/verdict.ts";
import type { Finding } from "../report/report.ts";
import { anchorOf } from "./anchor.ts";
import { annotationsFor } from "./annotations.ts";
import type { Change, PullChange } from "./change.ts";
import { clusterDiff } from "./cluster-diff.ts";
import type { Setting } from "./comments.ts";
import type { Session } from "./context.ts";
import type { Turn } from "./conversation.ts";
import type { Examination } from "./examine.ts";
import { summaryOf, titleOf } from "./summary.ts";

export function settingOf({ htmlUrl, headSha }: Change, { report, diff }: Examination, { docsUrl }: Session): Setting {
  return { report, diff, links: { docsUrl, filesUrl: htmlUrl && `${htmlUrl}/blob/${headSha}` } };
}

export function isHeldForDraft({ pull }: Change, { config }: Examination): boolean {
  return pull?.isDraft === true && !config.drafts;
}

export function takesComments(change: Change, examination: Examination): change is PullChange {
  return change.pull !== undefined && !examination.config.advisory && !isHeldForDraft(change, examination);
}

/** What the check run says. A finding with a comment on its own lines needs no annotation beside it. */
export function resultOf(examination: Examination, turn: Turn | undefined, setting: Setting) {
  const { report, config, diff } = examination;
  const commented = new Set<Finding>([
    ...(turn?.told ?? []),
    ...(turn?.plan.comments.flatMap(({ finding }) => finding ?? []) ?? []),
  ]);
  const annotated = report.findings.filter(
    (finding) => finding.severity !== "note" && !(commented.has(finding) && anchorOf(finding, diff)?.is === "own"),
  );
  return {
    conclusion: conclusionOf(report, config),
    title: titleOf(examination),
    summary: summaryOf(examination, commented, setting),
    text: clusterDiff(report.changes ?? []),
    annotations: annotationsFor(annotated, report.notices),
  };
}
