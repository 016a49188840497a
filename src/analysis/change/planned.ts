import { availableParallelism } from "node:os";
import pLimit from "p-limit";
import type { Diagnosed } from "../../diagnose/diagnosis.ts";
import { once, oncePer } from "../../memo.ts";
import { say } from "../../report/phrase.ts";
import type { Notice } from "../../report/report.ts";
import { openResource } from "../../resources/registry.ts";
import { type Context, formerKubeVersion, type Target } from "../../resources/target.ts";
import type { ClusterFacts } from "../../terraform/clusters/model.ts";
import type { PriorResource } from "../../terraform/plan/resources.ts";
import { holdersOf } from "../cluster/rivals.ts";
import { isSameVersion } from "../cluster/versions.ts";
import type { Departures } from "../loss/destruction.ts";
import { departuresInPlan } from "../loss/plan-departures.ts";
import { homeOf, linesOf, withEachDiagnosis } from "../occurrence.ts";
import { addressOf, gateOf, throughGate } from "../reporting/gate.ts";
import type { AnalysisRequest } from "../request.ts";
import type { Deployment, Revision } from "../revision.ts";
import { harmedByVersion } from "./other-version.ts";
import { predecessorsIn } from "./predecessors.ts";
import { withChartAsDeployed, withEditedChart } from "./prior-chart.ts";
import type { Pair, Reach } from "./reach.ts";

export interface PlannedChange {
  readonly reach: Reach;
  readonly departures: Departures;
  readonly notices: readonly Notice[];
}

/** The change that a plan makes to its prior state. What it leaves as it is cannot fail its apply, and is not reached. */
export async function changeInPlan(head: Revision, request: AnalysisRequest): Promise<PlannedChange | undefined> {
  const [is] = await head.deployments();
  const file = is?.environment.plan?.file;
  if (!is?.prior || !file) return undefined;
  const { context } = head;
  const priors = new Map(is.prior.resources.map((prior) => [prior.planned.address, prior]));
  const formerVersions = await head.kubeVersions.of(is.clusterFacts && asBefore(is.clusterFacts));
  const beforeOf = oncePer((prior: PriorResource): Target => {
    const { action, createsFirst, keepsOld } = prior.planned;
    const resource = prior.resource();
    const isLeftOut = action === "left-out" || action === "forget" || action === "read";
    return {
      ...{ resource, root: is.root.folder, environment: is.environment.name, isCompared: true },
      ...{ files: is.files, parsed: is.parsed, charts: is.files.workspace },
      kubeVersion: formerVersions.get(resource.connection),
      // A plan that has failed may never have come to it.
      planned:
        isLeftOut && file.hasFailed ? undefined : { action: isLeftOut ? "nothing" : action, createsFirst, keepsOld },
    };
  });
  const pairOf = (after: Target): Pair => {
    const prior = priors.get(after.resource.address);
    return { before: prior && beforeOf(prior), after };
  };
  const actionOf = ({ address }: { readonly address: string }) => file.instances.get(address)?.action;
  // No plan says what a data source gave before, so it is checked, and not compared.
  const idle = ["nothing", !file.hasFailed && "left-out", request.withChanges && "read"];
  const isUntouched = ({ resource }: Target): boolean => idle.includes(actionOf(resource) ?? "create");

  const untouched = is.targets.filter(isUntouched);
  const addedObjects = is.namedObjects.filter((object) => (actionOf(object) ?? "create") === "create");
  const upgraded = untouched.filter(
    (each) => !isSameVersion(formerVersions.get(each.resource.connection), each.kubeVersion),
  );
  const affected = new Set([
    ...(await harmedByVersion(upgraded.map(pairOf), context, context)).map(({ after }) => after),
    ...(await holdersOf(addedObjects, untouched, context)),
    ...(await withEditedChart(untouched, context, request)),
  ]);
  const reached = [
    ...is.targets.filter((target) => !isUntouched(target) || affected.has(target)).map(pairOf),
    ...is.prior.resources
      .filter(({ planned }) => planned.action === "destroy")
      .map((prior): Pair => ({ before: beforeOf(prior) })),
  ];
  const places = { before: is, after: is };
  const pairs = await pLimit(availableParallelism()).map(reached, async ({ before, after }) => {
    const planned = before && file.instances.get(before.resource.address);
    return { places, after, before: planned && (await withChartAsDeployed(before, after, planned, context, request)) };
  });
  const predecessors = predecessorsIn(pairs, head, head);
  const deployed = once(() => [...priors.values()].map(beforeOf));
  const was: Deployment = {
    ...is,
    get targets() {
      return deployed();
    },
  };
  return {
    reach: {
      pairs: pairs.map(({ before, after }) => ({ before, after, predecessor: after && predecessors.get(after) })),
      addedObjects: new Set(addedObjects),
      places: [],
    },
    departures: departuresInPlan({ was, is }),
    notices: (await Promise.all(pairs.map((pair) => unseenDeletion(pair, context)))).flat(),
  };
}

/** With the version that each of its clusters runs before the apply. */
function asBefore(facts: ClusterFacts): ClusterFacts {
  const clusters = facts.clusters.map((cluster) => {
    const { version, runs } = cluster;
    const isOther = version && runs && !`${runs}.`.startsWith(`${version.text}.`) && version.holds === "exactly";
    return isOther ? { ...cluster, version: { ...version, text: runs } } : cluster;
  });
  return { ...facts, clusters };
}

async function unseenDeletion({ before, after }: Pair, context: Context): Promise<Notice[]> {
  const unchecked = before?.planned?.unchecked;
  if (after || !before || !unchecked) return [];
  const { file, line } = linesOf(before.files, homeOf(before));
  const message = `The plan destroys \`${addressOf(before)}\`, and what goes with it was not checked in full. ${unchecked.reason}`;
  return [throughGate({ kind: "unreadable", file, line, message }, await gateOf([openResource(before, context)]))];
}

/** Weighs what was found by what a plan shows. */
export function asPlanned(diagnosed: Diagnosed, target: Target): Diagnosed {
  const { resource, base } = target;
  const { action, unchecked } = base?.target.planned ?? {};
  if (!resource.isPlanned && !action) return diagnosed;
  // The provider has asked the cluster for the schema of its kind.
  const isServed = resource.isPlanned && resource.type === "kubernetes_manifest";
  const weighed = withEachDiagnosis(diagnosed, (each) => {
    const isUnserved = each.hypothesis.rule === "kind-not-served" && !formerKubeVersion(target);
    if (isServed && (each.failure?.kind === "late-kind" || isUnserved)) return undefined;
    const isIdle = action === "nothing" && each.effect === "fails" && each.failure?.kind !== "conflict";
    return isIdle ? { ...each, doubt: each.doubt ?? say`this plan leaves the resource as it is` } : each;
  });
  return { ...weighed, unchecked: weighed.unchecked ?? unchecked };
}
