import {
  all,
  atMostOne,
  between,
  type Check,
  countOrPercent,
  countOrPercentOfAll,
  each,
  fields,
  forbidden,
  notNegative,
  oneOf,
  type Rules,
  required,
  text,
} from "../checks.ts";
import type { Field } from "../field.ts";
import { DNS_LABEL, type Format, matching } from "../formats.ts";
import { SCHEDULE_FORMATS } from "../schedule.ts";
import { mountsHaveVolumes } from "./volumes.ts";

const TRIMMED_IMAGE: Format = {
  needs: "an image with no white space around it",
  accepts: (image) => !/^\p{White_Space}|\p{White_Space}$/u.test(image),
};

/** The server takes such an image in a template, and refuses only the Pods that are made from it. */
const trimmedImages = each(fields({ image: text(TRIMMED_IMAGE) }));

const selectorMatchesTemplate: Check = (spec) => {
  const selector = spec.get("selector");
  if (selector.get("matchLabels").isUnset && selector.get("matchExpressions").isUnset) {
    selector.missing("a selector with at least one label");
  }
  for (const wanted of selector.get("matchLabels").entries) {
    const label = spec.get("template", "metadata", "labels", wanted.key);
    if (wanted.isUnknown || label.isUnknown || label.json === wanted.json) continue;
    if (label.isUnset) label.missing("the label that the selector asks for");
    else label.invalid("the same value as in the selector");
  }
};

const podsOf = (spec: Field) => spec.get("template", "spec");

/** A StatefulSet gives its pods their host names and further volumes, so it is not held to this. */
const selfContained: Check = (pod) => {
  mountsHaveVolumes(pod, []);
  fields({ hostname: text(DNS_LABEL), subdomain: text(DNS_LABEL) })(pod);
};

const selfContainedPods: Check = (spec) => selfContained(podsOf(spec));

const volumesOrClaims: Check = (spec) => {
  const claims = spec.get("volumeClaimTemplates");
  const names = claims.items.map((claim) => claim.get("metadata", "name"));
  for (const name of names) all(required, text(DNS_LABEL))(name);
  if (!claims.isUnknown) mountsHaveVolumes(podsOf(spec), names);
};

/** What Deployments, StatefulSets, DaemonSets and ReplicaSets share. */
const longRunning = all(
  selectorMatchesTemplate,
  fields({ replicas: notNegative, minReadySeconds: notNegative }),
  (spec) => oneOf("Always")(podsOf(spec).get("restartPolicy")),
);

function rollingUpdateUnless(type: string): Check {
  return (strategy) => {
    if (strategy.get("type").text === type) forbidden(`no rollingUpdate for ${type}`)(strategy.get("rollingUpdate"));
  };
}

const makesProgress: Check = (update) => {
  const isZero = (name: string) => [0, "0%"].some((zero) => zero === update.get(name).json);
  if (isZero("maxSurge") && isZero("maxUnavailable"))
    update.get("maxUnavailable").invalid("more than 0 where maxSurge is 0");
};

const daemonSetUpdate: Check = (strategy) => {
  const type = strategy.get("type");
  if (!type.isUnset && type.text !== "RollingUpdate") return;
  fields({ maxSurge: countOrPercentOfAll, maxUnavailable: countOrPercentOfAll })(strategy.get("rollingUpdate"));
};

const deadlineAfterReadiness: Check = (spec) => {
  const ready = spec.get("minReadySeconds").number ?? 0;
  between(ready + 1, Infinity, "more than minReadySeconds")(spec.get("progressDeadlineSeconds"));
};

function nameOfAtMost(length: number): Check {
  return fields({ name: text(matching(/^/, length, `at most ${length} characters`)) });
}

/** The server copies the name into a label of the pods. */
const jobNameFitsLabel: Check = (job) => {
  if (!job.get("spec", "manualSelector").json) nameOfAtMost(63)(job.get("metadata"));
};

const hasSpec = fields({ spec: required });

export const WORKLOAD_RULES: Rules = {
  "core.v1.Pod": fields({
    spec: all(required, selfContained, fields({ containers: trimmedImages, initContainers: trimmedImages })),
  }),
  "apps.v1.Deployment": hasSpec,
  "apps.v1.DeploymentSpec": all(
    longRunning,
    selfContainedPods,
    deadlineAfterReadiness,
    fields({ revisionHistoryLimit: notNegative }),
  ),
  "apps.v1.DeploymentStrategy": rollingUpdateUnless("Recreate"),
  "apps.v1.RollingUpdateDeployment": all(
    makesProgress,
    fields({ maxSurge: countOrPercent, maxUnavailable: countOrPercentOfAll }),
  ),
  "apps.v1.ReplicaSetSpec": all(longRunning, selfContainedPods),
  "apps.v1.DaemonSet": hasSpec,
  "apps.v1.DaemonSetSpec": all(longRunning, selfContainedPods, fields({ updateStrategy: daemonSetUpdate })),
  "apps.v1.StatefulSet": hasSpec,
  "apps.v1.StatefulSetSpec": all(longRunning, volumesOrClaims, fields({ serviceName: text(DNS_LABEL) })),
  "apps.v1.StatefulSetUpdateStrategy": rollingUpdateUnless("OnDelete"),
  "apps.v1.RollingUpdateStatefulSetStrategy": fields({ partition: notNegative }),
  "apps.v1.StatefulSetPersistentVolumeClaimRetentionPolicy": each(oneOf("Retain", "Delete")),
  "batch.v1.JobTemplateSpec": hasSpec,
  "batch.v1.Job": all(hasSpec, jobNameFitsLabel),
  "batch.v1.JobSpec": all(
    selfContainedPods,
    (spec) => all(required, oneOf("OnFailure", "Never"))(podsOf(spec).get("restartPolicy")),
    fields({
      parallelism: notNegative,
      completions: notNegative,
      backoffLimit: notNegative,
      activeDeadlineSeconds: notNegative,
      ttlSecondsAfterFinished: notNegative,
    }),
  ),
  "batch.v1.CronJob": fields({
    spec: required,
    metadata: nameOfAtMost(52),
  }),
  "batch.v1.CronJobSpec": fields({
    schedule: all(...SCHEDULE_FORMATS.map(text)),
    startingDeadlineSeconds: notNegative,
    successfulJobsHistoryLimit: notNegative,
    failedJobsHistoryLimit: notNegative,
  }),
  "policy.v1.PodDisruptionBudgetSpec": all(
    atMostOne("minAvailable", "maxUnavailable"),
    fields({ minAvailable: countOrPercentOfAll, maxUnavailable: countOrPercentOfAll }),
  ),
};
