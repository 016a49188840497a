import { availableParallelism } from "node:os";
import pLimit from "p-limit";
import { isIgnored } from "../config/exclusions.ts";
import type { Report } from "../report/report.ts";
import { checkBranches } from "./branches.ts";
import { clusterChanges } from "./change/cluster-change.ts";
import { Footprint } from "./change/footprint.ts";
import { withOldMarked } from "./change/old-or-new.ts";
import { type Pair, reachedBy } from "./change/reach.ts";
import { withConflicts } from "./cluster/conflicts.ts";
import { History } from "./cluster/members.ts";
import { findingsOf, reportedSeverity } from "./finding.ts";
import { fixesFor } from "./fixing.ts";
import { destructionBy } from "./loss/destruction.ts";
import { migrationOf } from "./migration.ts";
import { noticesOf } from "./notices.ts";
import {
  byLine,
  type Checked,
  homeOf,
  linesOf,
  type Occurrence,
  type Occurrences,
  occurrencesIn,
  severityOf,
  spanOf,
} from "./occurrence.ts";
import { isBreak, providerBreaks } from "./provider-breaks.ts";
import type { AnalysisRequest } from "./request.ts";
import { resourceResults } from "./results.ts";
import { Revision, type Tools } from "./revision.ts";
import { askedOfBase, scopeOf } from "./scope.ts";
import { withoutSharedKeys } from "./shared-keys.ts";

/** The line through the engine: evaluate, reach, simulate and diagnose, compare with the base, fix, report. */
export async function analyse(request: AnalysisRequest, tools: Tools): Promise<Omit<Report, "counts">> {
  const { base, workspace, config } = request;
  const head = new Revision(workspace, request, tools);
  const old = base && new Revision(base.workspace, askedOfBase(request), { ...tools, config: base.config ?? config });
  const deployments = await head.deployments();
  const targets = deployments.flatMap((deployment) => deployment.targets);

  const inScope = scopeOf(deployments, request);
  const footprint = base && old && new Footprint(base, head, old);
  const reach = footprint && (await reachedBy(footprint));
  head.history = reach && old && new History(reach, old.context);
  const reached: readonly Pair[] = reach?.pairs ?? targets.map((after) => ({ after }));
  const pairs = reached.filter(({ before, after }) => [after ?? before].some((target) => target && inScope(target)));

  const checked = await withConflicts(await checkAll(pairs, head, old, request), head);
  const change = await destructionBy(
    reach ?? { pairs: reached, places: [] },
    inScope,
    checked.flatMap(occurrencesIn),
    request,
    old ?? head,
    head,
  );
  const branches = await checkBranches(checked, pairs, head);
  const isOn = ({ diagnosis }: Occurrence): boolean => config.rules[diagnosis.hypothesis.rule] !== "off";
  const wanted = await withoutSharedKeys([...change.occurrences, ...branches.occurrences].filter(isOn), head);
  const breaks = await providerBreaks(checked, head, reach && old && { reach, old });

  const compared = [
    ...(old ? await withOldMarked(wanted, [...pairs, ...branches.pairs], old, head) : wanted),
    ...breaks.filter((each) => isOn(each) && inScope(each.target)),
  ];
  const standing = byLine(compared.filter(({ isOld }) => isOld));
  const fresh = byLine(compared).filter(([first]) => !first.isOld);
  const reported = fresh.filter((group) => !isSilenced(group));

  const migration = await migrationOf(reported, head, request.skipSyntaxGate ?? false);
  const others = await fixesFor(
    reported.filter(([first]) => !isBreak(first)),
    checked,
    head,
    request,
  );
  const fixes = new Map([...migration.fixes, ...[...others].filter(([, { fix }]) => !migration.isInTheWayOf(fix))]);

  return {
    findings: await findingsOf(migration.groups, fixes, head),
    resources: await resourceResults(checked, head.context),
    notices: await noticesOf(deployments, checked, head, footprint, request),
    oldFindings: standing.filter(([first]) => severityOf(first) !== "note").length,
    oldErrors: standing.filter((group) => !isSilenced(group) && reportedSeverity(group, config) === "error").length,
    ignoredFindings: fresh.length - reported.length,
    changes: request.withChanges ? await clusterChanges(change, old ?? head, head) : undefined,
  };
}

async function checkAll(
  pairs: readonly Pair[],
  head: Revision,
  old: Revision | undefined,
  { onProgress }: AnalysisRequest,
): Promise<Checked[]> {
  const targets = pairs.flatMap(({ before, after }) =>
    after && before && old ? { ...after, base: { target: before, context: old.context } } : (after ?? []),
  );
  let done = 0;
  // Enough at once to keep every processor rendering, and few enough to bound the memory.
  return pLimit(2 * availableParallelism() + 2).map(targets, async (target) => {
    const diagnosed = await head.check(target);
    done += 1;
    onProgress?.(done, targets.length);
    return { target, diagnosed };
  });
}

/** A comment silences a finding at its own lines, or at its resource's first line. */
function isSilenced([occurrence]: Occurrences): boolean {
  const { target, diagnosis } = occurrence;
  return [spanOf(occurrence), homeOf(target)].some((span) =>
    isIgnored(target.files.text(span.file), linesOf(target.files, span), diagnosis.hypothesis.rule),
  );
}
