import type { Chart } from "../../helm/chart.ts";
import { allNodes } from "../../helm/chart-node.ts";
import type { ComputedValues } from "../../helm/model.ts";
import type { ResourceInstance } from "../../terraform/model.ts";
import { hasMarker, isMarker } from "../../value/unknown.ts";
import type { Unchecked } from "../model.ts";
import { isSet } from "../target.ts";
import type { Release } from "./arguments.ts";
import { manifestExperiment } from "./experiment.ts";

/** What a render of the release does not show, although it can fail the apply. */
export function unseenPart(
  resource: ResourceInstance,
  { hasUnknownEntries, helms, isPostRendered, majors, namespace }: Release,
  chart: Chart,
  { values, unknownDocuments }: ComputedValues & { ok: true },
): Unchecked | undefined {
  const keys = [...values.entries.keys()];
  const isAllUnknown = keys.every(isMarker) && (unknownDocuments.length > 0 || hasUnknownEntries || keys.length > 0);
  const parts: (Unchecked | false)[] = [
    isPostRendered && {
      code: "post-renderer",
      reason: "Its post-renderer is never run, so the objects were checked as the chart renders them.",
    },
    isAllUnknown && {
      code: "values-unknown",
      reason: "Its values are known only at apply, so the chart was rendered with its defaults.",
    },
    chart.files.isBehindImageIndex === true &&
      helms[0] === "3.18" && {
        code: "chart-unavailable",
        reason: "Its tag names an image index, which the Helm 3.18 in this release of the provider cannot read.",
      },
    isSet(resource, "verify") && {
      code: "argument-not-simulated",
      reason: "The chart's signature, which `verify` asks for, was not checked.",
    },
    manifestExperiment(resource) !== undefined &&
      (majors.includes(3) || hasMarker(namespace) || allNodes(chart.root).some((node) => node.crds().length > 0)) && {
        code: "argument-not-simulated",
        reason: "With `experiments.manifest`, the plan depends on what the cluster holds, which was not simulated.",
      },
  ];
  return parts.find((part) => part !== false);
}
