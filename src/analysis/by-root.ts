import { availableParallelism } from "node:os";
import pLimit from "p-limit";
import { distinctBy } from "../collections.ts";
import { LIMITS } from "../limits.ts";
import type { Report } from "../report/report.ts";
import type { Root } from "../terraform/model.ts";
import { Trace } from "./cache/trace.ts";
import type { Vault } from "./cache/vault.ts";
import { branchNotices } from "./inputs/branches.ts";
import { isBreak } from "./provider-breaks.ts";
import { type Conclusion, conclude } from "./reporting/conclude.ts";
import { inReportOrder } from "./reporting/finding.ts";
import { generalNoticesOf } from "./reporting/notices.ts";
import { withEnvironmentsJoined } from "./reporting/resources.ts";
import type { AnalysisRequest } from "./request.ts";
import { Revision, type Tools } from "./revision.ts";
import { type FaultSites, RootCheck } from "./root-check.ts";
import { withoutSharedKeys } from "./shared-keys.ts";

/** A root module with faults. */
interface Faulty {
  readonly check: RootCheck;
  readonly branchCount: number;
  /** The root modules that its findings and fixes depend on. */
  readonly readers: readonly Root[];
  /** Two with a tie in common may share a finding, or have fixes that must be verified together. */
  readonly ties: readonly string[];
}

/**
 * The line of `analyse` for code with no base, walked for each root module by itself. So a later run needs to redo only
 * the roots whose inputs have changed, and the findings that depend on them.
 */
export async function analyseByRoot(
  request: AnalysisRequest,
  tools: Tools,
  vault?: Promise<Vault | undefined>,
): Promise<Omit<Report, "counts">> {
  const head = new Revision(request.workspace, request, { ...tools, vault });
  const outlined = await Promise.all(
    (await head.roots()).map(async (root) => ({ root, ...(await head.outlineOf(root)) })),
  );
  const on = new Set(outlined.flatMap(({ on }) => on));
  const checks = outlined.map(
    ({ root, off }) =>
      new RootCheck(
        root,
        off.filter((block) => on.has(block)),
        head,
        request,
      ),
  );

  const covered = await Promise.all(checks.map(async (check) => ({ check, ...(await check.coverage()) })));
  const branches = covered
    .flatMap(({ check, branchRanks }) => branchRanks.map((rank) => ({ check, rank })))
    .sort((a, b) => a.rank - b.rank)
    .slice(0, LIMITS.branchesPerReview);
  const countOf = (check: RootCheck): number => branches.filter((branch) => branch.check === check).length;
  const faulty = await Promise.all(
    checks.map(async (check) => {
      const sites = await check.faultSites(countOf(check));
      const { files, branchCount } = sites;
      return files.length > 0 ? [{ check, branchCount, ...(await reachOf(check.root, sites, head)) }] : [];
    }),
  );
  const conclusions = await pLimit(availableParallelism()).map(tiedTogether(faulty.flat()), (group) =>
    conclusionOf(group, checks, head, request),
  );

  const notices = distinctBy(
    [
      ...covered.flatMap(({ notices }) => notices),
      ...covered.flatMap(({ check, branchings }) => branchNotices(branchings, countOf(check))),
    ],
    (notice) => JSON.stringify(notice),
  );
  const report = {
    findings: inReportOrder(conclusions.flatMap(({ findings }) => findings)),
    resources: withEnvironmentsJoined(covered.flatMap(({ resources }) => resources)),
    notices: [...notices, ...(await generalNoticesOf(head))],
    oldFindings: 0,
    oldErrors: 0,
    ignoredFindings: conclusions.reduce((sum, { ignoredFindings }) => sum + ignoredFindings, 0),
  };
  await head.results.save();
  return report;
}

async function reachOf(
  root: Root,
  { files, edited, hasMigration }: FaultSites,
  head: Revision,
): Promise<Pick<Faulty, "readers" | "ties">> {
  const reached = [...(await head.readers.thatFixesReach(edited)), ...(await head.readers.thatMayTake(edited))];
  // Whether code may move to another provider depends on where every root module stands.
  const others = hasMigration ? await head.everyRoot() : await head.readers.of(files);
  return {
    readers: [root, ...reached, ...others],
    ties: [...[...files, ...edited].map((file) => `file ${file}`), ...reached.map(({ folder }) => `root ${folder}`)],
  };
}

/** Each group keeps the order of the roots. */
function tiedTogether(faulty: readonly Faulty[]): Faulty[][] {
  let groups: { members: Set<Faulty>; ties: Set<string> }[] = [];
  for (const each of faulty) {
    const tied = groups.filter(({ ties }) => each.ties.some((tie) => ties.has(tie)));
    const members = new Set([each, ...tied.flatMap((group) => [...group.members])]);
    const ties = new Set([...each.ties, ...tied.flatMap((group) => [...group.ties])]);
    groups = [...groups.filter((group) => !tied.includes(group)), { members, ties }];
  }
  return groups.map(({ members }) => faulty.filter((each) => members.has(each)));
}

function conclusionOf(
  group: readonly Faulty[],
  checks: readonly RootCheck[],
  head: Revision,
  request: AnalysisRequest,
): Promise<Conclusion> {
  const readers = [...new Set(group.flatMap((each) => each.readers))];
  const involved = checks.filter(({ root }) => readers.includes(root));
  const own = group.map(({ check, branchCount }) => [check.name, branchCount]);
  return head.results.of({
    name: ["findings", own, involved.map(({ name }) => name), readers, request.skipSyntaxGate],
    trace: new Trace(...readers.map(({ folder }) => head.tracer.ofCheck(folder))),
    run: async () => {
      const examined = await Promise.all(involved.map((check) => check.examined()));
      const all = (await Promise.all(group.map(({ check, branchCount }) => check.faults(branchCount))))
        .flat()
        // A line's finding has the words of its first fault, and a branch adds nothing to one in the code as written.
        .sort((a, b) => (a.target.resource.branch?.length ?? 0) - (b.target.resource.branch?.length ?? 0));
      const faults = [
        ...(await withoutSharedKeys(
          all.filter((each) => !isBreak(each)),
          head,
        )),
        ...all.filter(isBreak),
      ];
      const [deployments, checked] = [
        examined.flatMap((each) => each.deployments),
        examined.flatMap((each) => each.checked),
      ];
      return conclude(faults, { deployments, checked }, head, request);
    },
    // The lines of a fix are exact.
    holdsSecret: ({ findings }) => findings.some(({ fix, sensitiveSource }) => fix && sensitiveSource),
  });
}
