import { distinctBy } from "../../collections.ts";
import type { Config } from "../../config/config.ts";
import { hypothesisKey } from "../../diagnose/diagnosis.ts";
import { sequelWith } from "../../diagnose/sequels.ts";
import { digestOf } from "../../digest.ts";
import { stepsOf } from "../../edits/journey.ts";
import type { VerifiedFix } from "../../fixes/fixes.ts";
import type { Group } from "../../fixes/proposal.ts";
import { say } from "../../report/phrase.ts";
import { type Finding, type Lines, laterTwinOf, overlap, type Severity } from "../../report/report.ts";
import { openResource } from "../../resources/registry.ts";
import { formerKubeVersion } from "../../resources/target.ts";
import { Gate } from "../../secrets/gate.ts";
import { isRemote } from "../../workspace/mount.ts";
import { positionAt } from "../../workspace/span.ts";
import { deploys } from "../change/predecessors.ts";
import { gravity, homeOf, linesOf, type Occurrence, type Occurrences, severityOf, spanOf } from "../occurrence.ts";
import type { Deployment, Revision } from "../revision.ts";
import { addressOf, secretsOf } from "./gate.ts";
import { type RawFinding, safeToShow } from "./safe-finding.ts";
import { journeyOf, methodOf, outsideInputsOf, titleOf } from "./wording.ts";

const MOST_LINES = 7;

/** The findings as the report has them, each with its fix and as grave as the settings allow. */
export async function findingsOf(
  groups: readonly Occurrences[],
  fixes: ReadonlyMap<Group, VerifiedFix>,
  deployments: readonly Deployment[],
  head: Revision,
): Promise<Finding[]> {
  const findings: Finding[] = [];
  for (const group of groups) {
    const severity = reportedSeverity(group, head.context.config);
    findings.push(
      await safeToShow(
        { ...findingOf(group, fixes.get(group), deployments), ...keysOf(group, deployments, head), severity },
        group,
        deployments,
        head,
      ),
    );
  }
  return findings;
}

/** By file and line, and no two with one key. The order decides which twin keeps a key, and posted comments hold those. */
export function inReportOrder(findings: readonly Finding[]): Finding[] {
  const seen = new Set<string>();
  return findings
    .toSorted((a, b) => a.file.localeCompare(b.file) || a.line - b.line)
    .map((finding) => {
      // Two folders, environments or namespaces can deploy a release of one name with one fault.
      const distinct = (key: string): string => {
        let free = key;
        while (seen.has(free)) free = laterTwinOf(free, finding);
        seen.add(free);
        return free;
      };
      return { ...finding, fingerprint: distinct(finding.fingerprint), sites: finding.sites.map(distinct) };
    });
}

export function reportedSeverity([first]: Occurrences, { rules }: Config): Severity {
  const [severity, setting] = [severityOf(first), rules[first.diagnosis.hypothesis.rule]];
  return setting && setting !== "off" && gravity(setting) < gravity(severity) ? setting : severity;
}

function findingOf(
  occurrences: Occurrences,
  verified: VerifiedFix | undefined,
  deployments: readonly Deployment[],
): Omit<RawFinding, "severity" | keyof Keys> {
  const [first] = occurrences;
  const occurrence = { ...first, ...sequelWith(first.diagnosed, first.diagnosis) };
  const { target, diagnosis, diagnosed } = occurrence;
  const span = spanOf(occurrence);
  const whole = linesOf(target.files, span);
  const lines = { ...whole, endLine: Math.min(whole.endLine, whole.line + MOST_LINES - 1) };
  const text = target.files.text(span.file);
  return {
    rule: diagnosis.hypothesis.rule,
    ...lines,
    column: positionAt(text, span.start).column,
    endColumn: positionAt(
      text,
      span.start + text.slice(span.start, span.end).split("\n").slice(0, MOST_LINES).join("\n").trimEnd().length,
    ).column,
    resource: addressOf(target),
    title: titleOf(occurrence),
    journey: [...journeyOf(occurrence), ...outsideInputsOf(occurrence, deployments)],
    remedy: verified?.words ?? diagnosis.hypothesis.advice,
    evidence: verified
      ? say`Checked by ${verified.method ?? diagnosed.method} with this change.`
      : say`Found by ${methodOf(occurrence)}.`,
    fix: verified?.fix ?? null,
    environments: [...new Set(occurrences.flatMap((each) => (!each.isOld && each.target.environment) || []))].sort(),
    related: relatedTo(occurrence, lines),
  };
}

type Keys = Pick<Finding, "fingerprint" | "sites">;

/** Open comments carry these, so they never change. A site is a fingerprint within one root module, environment and namespace. */
function keysOf(occurrences: Occurrences, deployments: readonly Deployment[], { context }: Revision): Keys {
  const keys = occurrences.map(({ target, diagnosed, diagnosis, isOld }) => {
    // A digest can be searched for, so none is made of a secret.
    const fault = new Gate(secretsOf(openResource(target, context))).withoutCopies(hypothesisKey(diagnosis.hypothesis));
    const fingerprint = digestOf([diagnosed.identity, fault]).slice(0, 16);
    // An environment is known by its files, since its name depends on the others'.
    const { varFiles, terragrunt, workspace } =
      deployments.find(({ files }) => files === target.files)?.environment ?? {};
    const place = [target.root, varFiles?.at(-1), terragrunt, workspace, deploys({ target, context }).namespace];
    return { fingerprint, site: isOld ? [] : digestOf([fingerprint, place]).slice(0, 16) };
  });
  return {
    fingerprint: keys.map(({ fingerprint }) => fingerprint).sort()[0] ?? "",
    sites: [...new Set(keys.flatMap(({ site }) => site))].sort(),
  };
}

function relatedTo({ target, diagnosis }: Occurrence, own: Lines): Lines[] {
  const { resource, files } = target;
  const steps = stepsOf(diagnosis.hypothesis.subject);
  const inserted = steps
    .flatMap((step) => (step.step === "yaml" ? step.document.pieces : []))
    .flatMap((piece) =>
      piece.kind === "inserted" && overlap(own, linesOf(files, piece.span)) ? stepsOf(piece.value) : [],
    );
  const spans = [
    ...[...steps, ...inserted].map(({ span }) => span),
    ...((formerKubeVersion(target) && target.kubeVersion?.spans) || []),
    ...["version", "chart"]
      .flatMap((name) => resource.arguments.get(name)?.value ?? [])
      .flatMap((value) => stepsOf(value).map(({ span }) => span)),
    ...[resource.block, ...resource.calls.toReversed()].map(({ span }) => span),
    homeOf(target),
  ];
  const all = spans.filter(({ file }) => file !== "" && !isRemote(file)).map((span) => linesOf(files, span));
  return distinctBy(all, (lines) => JSON.stringify(lines))
    .filter((lines) => JSON.stringify(lines) !== JSON.stringify(own))
    .slice(0, 16);
}
