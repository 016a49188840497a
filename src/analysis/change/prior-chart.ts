import { unlessPastLimit } from "../../limits.ts";
import { say } from "../../report/phrase.ts";
import type { Subject } from "../../resources/model.ts";
import { openResource } from "../../resources/registry.ts";
import type { Context, Target } from "../../resources/target.ts";
import type { PlannedInstance } from "../../terraform/plan/file.ts";
import { lastDeployOf } from "../../terraform/plan/instances.ts";
import { walk } from "../../value/tree.ts";
import type { AnalysisRequest } from "../request.ts";
import { chartPaths } from "./chart-paths.ts";

const NOT_AT_HAND = "The chart that is deployed is not at hand.";

/**
 * A release of a plan's prior state, with the files of the chart that it was deployed from. A state has only the version
 * of a chart in the repository. So that is taken from the base revision, or else as it is now, with a doubt if need be.
 */
export async function withChartAsDeployed(
  before: Target,
  after: Target | undefined,
  instance: PlannedInstance,
  context: Context,
  request: AnalysisRequest,
): Promise<Target> {
  const { planned, resource } = before;
  if (!planned || resource.type !== "helm_release") return before;
  const { version, time, hasFailed } = lastDeployOf(instance);
  const weighed = (target: Target, more: Partial<typeof planned>): Target => ({
    ...target,
    planned: {
      ...planned,
      ...more,
      ...(hasFailed && { doubt: say`its last apply failed, so the cluster may hold something else` }),
    },
  });
  const versionIn = async (subject: Subject) => (await subject.chart?.().catch(() => undefined))?.version;

  const inBase = request.base && { ...before, charts: request.base.workspace };
  if (inBase && (await versionIn(openResource(inBase, context))) === version) return weighed(inBase, {});
  const subject = openResource(before, context);
  const found = await versionIn(subject);
  if (found === undefined || (subject.localChart && found !== version)) {
    const isLocal = subject.localChart !== undefined || !resource.arguments.has("version");
    const reason = isLocal ? `${NOT_AT_HAND} Add \`--base\` with a revision that has it.` : NOT_AT_HAND;
    const doubt = say`another version of the chart is deployed, and no state holds its files`;
    return weighed(before, { doubt, unchecked: { code: "chart-unavailable", reason } });
  }
  const isSure =
    !subject.localChart ||
    (after && keysOf(subject) === keysOf(openResource(after, context))) ||
    (await isOlderThan(time, subject, request));
  const doubt = say`the chart may have been edited since it was deployed, which \`--base\` would show`;
  return weighed(before, isSure ? {} : { doubt });
}

/** Terraform plans nothing for an edit to a chart that keeps its version, and only a base shows that there is one. */
export async function withEditedChart(
  targets: readonly Target[],
  context: Context,
  { base }: AnalysisRequest,
): Promise<Target[]> {
  const edited: Target[] = [];
  for (const target of base ? targets : []) {
    const sides = [target, { ...target, charts: base?.workspace ?? target.charts }];
    const [is, was] = await Promise.all(
      sides.map((side) =>
        openResource(side, context)
          .localChart?.()
          .catch(() => undefined),
      ),
    );
    if (is && was && is !== was) edited.push(target);
  }
  return edited;
}

/** An edit to a chart that makes up for a change of its values comes with a new key, or takes one away. */
function keysOf(subject: Subject): string {
  const values = unlessPastLimit(() => subject.read());
  return JSON.stringify(values && Array.from(walk(values), ({ path }) => path.join("\0")).sort());
}

async function isOlderThan(time: number, { chartPlaces = [] }: Subject, { workspace, writtenAt }: AnalysisRequest) {
  const paths = await Promise.all(chartPlaces.map((place) => chartPaths(workspace, place)));
  const present = paths.flatMap((some) => [...some]).filter((path) => workspace.kind(path) !== undefined);
  return writtenAt !== undefined && present.length > 0 && present.every((path) => writtenAt(path) < time);
}
