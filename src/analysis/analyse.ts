import { availableParallelism } from "node:os";
import pLimit from "p-limit";
import { isIgnored } from "../config/ignore.ts";
import { isSkipped } from "../config/skip.ts";
import { SourceFiles } from "../edits/source-files.ts";
import type { Finding, Report, Severity } from "../report/report.ts";
import { startsWith } from "../value/path.ts";
import { clusterChanges } from "./change/cluster-change.ts";
import { type Pair, reachedBy } from "./change/reach.ts";
import { updateFaults } from "./change/update-faults.ts";
import { type Case, casesOf, gravity, type Hit, homeOf, linesOf, severityOf, spanOf } from "./findings/case.ts";
import { findingOf, fingerprintOf, type Remedy } from "./findings/finding.ts";
import { Verifier } from "./findings/verifier.ts";
import { manifestOf } from "./manifest/read-manifest.ts";
import { gapAfter } from "./outcome.ts";
import { digestOf } from "./renders.ts";
import type { AnalysisRequest } from "./request.ts";
import { type Checked, noticesOf, resourceResults } from "./results.ts";
import { Revision, type Tools } from "./revision.ts";
import { scopeOf } from "./scope.ts";

/** The pipeline: evaluate, follow the change, check, keep what is new, and verify the fixes. */
export async function analyse(request: AnalysisRequest, tools: Tools): Promise<Omit<Report, "counts">> {
  const { base, workspace, config } = request;
  const head = new Revision(workspace, request, tools);
  const old = base && new Revision(base.workspace, request, tools);
  const deployments = await head.deployments();
  const targets = deployments.flatMap((deployment) => deployment.targets);
  const inScope = scopeOf(targets, request);
  const reached: Pair[] = base && old ? await reachedBy(base, head, old) : targets.map((after) => ({ after }));
  const pairs = reached.filter(({ before, after }) => [after ?? before].some((target) => target && inScope(target)));

  const checked = await checkAll(pairs, head, old, request);
  const hits = checked.flatMap(({ target, outcome }) =>
    outcome.faults.map((fault): Hit => ({ target, outcome, fault })),
  );
  const wanted = hits.filter(({ fault }) => config.rules[fault.suspect.rule] !== "off");
  const isOld = old && wanted.length > 0 ? await oldFaults(pairs, old) : () => false;
  const cases = casesOf(wanted);
  const fresh = cases.filter((each) => !each.every(isOld));
  const reported = fresh.filter((each) => !isSilenced(each));

  const verifier = new Verifier(
    head,
    deployments,
    checked.map(({ target }) => target),
  );
  const remedies =
    reported.length > 0
      ? await (await import("./findings/fixes.ts")).verifiedFixes(
          reported,
          verifier,
          new SourceFiles(workspace),
          request,
        )
      : new Map<Case, Remedy>();
  const findings = reported.map((each) =>
    withSetting(findingOf(each, remedies.get(each)), config.rules[each[0].fault.suspect.rule]),
  );
  const changed = base && new Set(base.changes.map(({ path }) => path));
  const reachedRoots = new Set(checked.map(({ target }) => target.resource.rootFolder));
  const relevant = deployments.filter(
    ({ reads, root }) => !changed || reachedRoots.has(root.folder) || [...changed].some((path) => reads.has(path)),
  );
  return {
    findings: distinctFingerprints(findings.sort((a, b) => a.file.localeCompare(b.file) || a.line - b.line)),
    resources: resourceResults(checked),
    notices: noticesOf(relevant).filter(({ file }) => !isSkipped(config, file)),
    oldFindings: cases.filter((each) => each.every(isOld) && severityOf(each[0]) !== "note").length,
    ignoredFindings: fresh.length - reported.length,
    changes: request.withChanges ? await clusterChanges(pairs, old ?? head, head) : undefined,
  };
}

async function checkAll(
  pairs: readonly Pair[],
  head: Revision,
  old: Revision | undefined,
  { onProgress }: AnalysisRequest,
): Promise<Checked[]> {
  const present = pairs.flatMap(({ before, after }) => (after ? [{ before, after }] : []));
  // Enough at once to keep every processor rendering, and few enough to bound the memory.
  const limit = pLimit(2 * availableParallelism() + 2);
  let done = 0;
  return limit.map(present, async ({ before, after }) => {
    const isUpdate = before?.resource.type === "kubernetes_manifest" && before.resource.enabled !== "off";
    const target = isUpdate ? { ...after, previous: manifestOf(before.resource) } : after;
    const outcome = await head.check(target);
    const found = before && old && outcome.mended ? await updateFaults(before, after, old, head).catch(gapAfter) : [];
    const [ofUpdate, gap] = Array.isArray(found) ? [found, outcome.gap] : [[], outcome.gap ?? found];
    const unexplained = ofUpdate.filter(
      ({ suspect }) =>
        !outcome.faults.some(
          (fault) =>
            fault.effect !== "note" && fault.suspect.path.length > 0 && startsWith(suspect.path, fault.suspect.path),
        ),
    );
    done += 1;
    onProgress?.(done, present.length);
    return { target, outcome: { ...outcome, gap, faults: [...outcome.faults, ...unexplained] } };
  });
}

/** A fault is old if the base had it at least as gravely, in a resource that the change reaches or removes. */
async function oldFaults(pairs: readonly Pair[], old: Revision): Promise<(hit: Hit) => boolean> {
  const gravest = new Map<string, number>();
  const targets = pairs.flatMap(({ before }) => before ?? []);
  await pLimit(2 * availableParallelism()).map(targets, async (target) => {
    const outcome = await old.check(target);
    for (const hit of outcome.faults.map((fault) => ({ target, outcome, fault }))) {
      gravest.set(fingerprintOf(hit), Math.max(gravest.get(fingerprintOf(hit)) ?? 0, gravity(severityOf(hit))));
    }
  });
  return (hit) => (gravest.get(fingerprintOf(hit)) ?? -1) >= gravity(severityOf(hit));
}

/** A comment silences a finding at its own lines, or at its resource's first line. */
function isSilenced([hit]: Case): boolean {
  const { files } = hit.target;
  return [spanOf(hit), homeOf(hit.target)].some((span) =>
    isIgnored(files.text(span.file), linesOf(files, span), hit.fault.suspect.rule),
  );
}

function withSetting(finding: Finding, setting: Severity | "off" | undefined): Finding {
  return setting && setting !== "off" && gravity(setting) < gravity(finding.severity)
    ? { ...finding, severity: setting }
    : finding;
}

/** Two folders can deploy a release of one name with one fault. */
function distinctFingerprints(findings: readonly Finding[]): Finding[] {
  const seen = new Set<string>();
  return findings.map((finding) => {
    const fingerprint = seen.has(finding.fingerprint)
      ? digestOf([finding.fingerprint, finding.file, finding.resource]).slice(0, 16)
      : finding.fingerprint;
    seen.add(fingerprint);
    return { ...finding, fingerprint };
  });
}
