import { LIMITS } from "../limits.ts";
import type { Report } from "../report/report.ts";
import { clusterChanges } from "./change/cluster-change.ts";
import { Footprint } from "./change/footprint.ts";
import { withOldMarked } from "./change/old-or-new.ts";
import { changeInPlan } from "./change/planned.ts";
import { type Pair, reachedBy } from "./change/reach.ts";
import { withConflicts } from "./cluster/conflicts.ts";
import { History } from "./cluster/members.ts";
import { branchesAmong, branchingsOf, branchNotices, checkBranches } from "./inputs/branches.ts";
import { CodeDepartures } from "./loss/code-departures.ts";
import { destructionBy } from "./loss/destruction.ts";
import { occurrencesIn, ofRulesInUse } from "./occurrence.ts";
import { providerBreaks } from "./provider-breaks.ts";
import { conclude } from "./reporting/conclude.ts";
import { inReportOrder } from "./reporting/finding.ts";
import { generalNoticesOf, noticesOf } from "./reporting/notices.ts";
import { resourceResults } from "./reporting/resources.ts";
import type { AnalysisRequest } from "./request.ts";
import { Revision, type Tools } from "./revision.ts";
import { askedOfBase, scopeOf } from "./scope.ts";
import { withoutSharedKeys } from "./shared-keys.ts";

/** The line through the engine: evaluate, reach, simulate and diagnose, compare with the base, fix, report. */
export async function analyse(request: AnalysisRequest, tools: Tools): Promise<Omit<Report, "counts">> {
  const { workspace, config, plan } = request;
  // With a plan, its prior state is what the change starts from.
  const base = plan ? undefined : request.base;
  const head = new Revision(workspace, request, tools);
  const old = base && new Revision(base.workspace, askedOfBase(request), { ...tools, config: base.config ?? config });
  const deployments = await head.deployments();
  const targets = deployments.flatMap((deployment) => deployment.targets);

  const inScope = scopeOf(deployments, request);
  const footprint = base && old && new Footprint(base, head, old);
  const planned = plan && (await changeInPlan(head, request));
  const reach = planned?.reach ?? (footprint && (await reachedBy(footprint)));
  const departures =
    planned?.departures ?? (footprint && reach && new CodeDepartures(request, footprint, reach.places));
  const former = old ?? head;
  head.history = reach && new History(reach, former.context);
  const reached: readonly Pair[] = reach?.pairs ?? targets.map((after) => ({ after }));
  const pairs = reached.filter(({ before, after }) => [after ?? before].some((target) => target && inScope(target)));

  const updates = pairs.flatMap(({ before, after }) =>
    after && before ? { ...after, base: { target: before, context: former.context } } : (after ?? []),
  );
  const checked = await withConflicts(await head.checks.ofAll(updates), deployments, head);
  const change = await destructionBy(reached, inScope, checked.flatMap(occurrencesIn), departures, former, head);
  const branches = await checkBranches(branchesAmong(checked).slice(0, LIMITS.branchesPerReview), pairs, head);
  const found = await withoutSharedKeys(ofRulesInUse([...change.occurrences, ...branches.occurrences], config), head);
  const breaks = await providerBreaks(checked, deployments, head, reach && old && { reach, old });

  const faults = [
    ...(old ? await withOldMarked(found, [...pairs, ...branches.pairs], old, head) : found),
    ...ofRulesInUse(breaks, config).filter(({ target }) => inScope(target)),
  ];
  const { findings, ...counts } = await conclude(faults, { deployments, checked }, head, request);

  return {
    findings: inReportOrder(findings),
    resources: await resourceResults(checked, head.context),
    notices: [
      ...(await noticesOf(deployments, checked, footprint, request)),
      ...branchNotices(branchingsOf(checked), LIMITS.branchesPerReview),
      ...(await generalNoticesOf(head, footprint)),
      ...(planned?.notices ?? []),
    ],
    ...counts,
    changes: request.withChanges ? await clusterChanges(change, former, head) : undefined,
  };
}
