import { isIgnored } from "../../config/exclusions.ts";
import type { Report } from "../../report/report.ts";
import { fixesFor } from "../fixing/fixing.ts";
import { migrationOf } from "../fixing/migration.ts";
import {
  byLine,
  type Checked,
  homeOf,
  linesOf,
  type Occurrence,
  type Occurrences,
  severityOf,
  spanOf,
} from "../occurrence.ts";
import { isBreak } from "../provider-breaks.ts";
import type { AnalysisRequest } from "../request.ts";
import type { Deployment, Revision } from "../revision.ts";
import { findingsOf, reportedSeverity } from "./finding.ts";

export type Conclusion = Pick<Report, "findings" | "oldFindings" | "oldErrors" | "ignoredFindings">;

/** What was checked. It holds every deployment that was asked about and that reads the file of a fault or a fix. */
export interface Examined {
  readonly deployments: readonly Deployment[];
  readonly checked: readonly Checked[];
}

/** From faults to findings, with their fixes. */
export async function conclude(
  faults: readonly Occurrence[],
  { deployments, checked }: Examined,
  head: Revision,
  request: AnalysisRequest,
): Promise<Conclusion> {
  const standing = byLine(faults.filter(({ isOld }) => isOld));
  const fresh = byLine(faults).filter(([first]) => !first.isOld);
  const reported = fresh.filter((group) => !isSilenced(group));

  const migration = await migrationOf(reported, head, request.skipSyntaxGate ?? false);
  const searched = reported.filter(([first]) => !isBreak(first));
  const others = await fixesFor(searched, checked, head, request);
  const fixes = new Map([...migration.fixes, ...[...others].filter(([, { fix }]) => !migration.isInTheWayOf(fix))]);

  const isError = (group: Occurrences): boolean => reportedSeverity(group, request.config) === "error";
  return {
    findings: await findingsOf(migration.groups, fixes, deployments, head),
    oldFindings: standing.filter(([first]) => severityOf(first) !== "note").length,
    oldErrors: standing.filter((group) => !isSilenced(group) && isError(group)).length,
    ignoredFindings: fresh.length - reported.length,
  };
}

/** A comment silences a finding at its own lines, or at its resource's first line. */
function isSilenced([occurrence]: Occurrences): boolean {
  const { target, diagnosis } = occurrence;
  return [spanOf(occurrence), homeOf(target)].some((span) =>
    isIgnored(target.files.text(span.file), linesOf(target.files, span), diagnosis.hypothesis.rule),
  );
}
