import { all, atLeast, atLeastOne, between, type Check, fields, oneOf, type Rules, required } from "../checks.ts";

const METRIC_TYPES = ["ContainerResource", "External", "Object", "Pods", "Resource"];

const replicaRange: Check = (spec) => {
  atLeast(1)(spec.get("minReplicas"));
  between(spec.get("minReplicas").number ?? 1, Infinity, "at least minReplicas")(spec.get("maxReplicas"));
};

const sourceOfItsType: Check = (metric) => {
  const type = metric.get("type").text ?? "";
  if (METRIC_TYPES.includes(type)) required(metric.get(type.charAt(0).toLowerCase() + type.slice(1)));
};

export const AUTOSCALING_RULES: Rules = {
  "autoscaling.v1.HorizontalPodAutoscalerSpec": replicaRange,
  "autoscaling.v2.HorizontalPodAutoscaler": fields({ spec: required }),
  "autoscaling.v2.HorizontalPodAutoscalerSpec": replicaRange,
  "autoscaling.v2.MetricSpec": all(sourceOfItsType, fields({ type: oneOf(...METRIC_TYPES) })),
  "autoscaling.v2.MetricTarget": fields({
    type: oneOf("AverageValue", "Utilization", "Value"),
    averageUtilization: atLeast(1),
  }),
  "autoscaling.v2.ResourceMetricSource": fields({ target: atLeastOne("averageUtilization", "averageValue") }),
  "autoscaling.v2.PodsMetricSource": fields({ target: fields({ averageValue: required }) }),
  "autoscaling.v2.HPAScalingRules": fields({
    selectPolicy: oneOf("Disabled", "Max", "Min"),
    stabilizationWindowSeconds: between(0, 3600),
  }),
  "autoscaling.v2.HPAScalingPolicy": fields({
    type: oneOf("Percent", "Pods"),
    value: atLeast(1),
    periodSeconds: between(1, 1800),
  }),
};
