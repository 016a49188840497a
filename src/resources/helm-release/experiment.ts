import type { Chart } from "../../helm/chart.ts";
import { decidingCode, looksUp } from "../../helm/templates/code.ts";
import { say } from "../../report/phrase.ts";
import type { ResourceInstance } from "../../terraform/model.ts";
import { excerpt } from "../../value/excerpt.ts";
import { formatPath } from "../../value/path.ts";
import { scalarText } from "../../value/text.ts";
import { valueAt } from "../../value/tree.ts";
import { isKnown } from "../../value/unknown.ts";
import type { Value } from "../../value/value.ts";
import { objectDifferences } from "../differences.ts";
import type { Failure, KubeObject, Simulation } from "../model.ts";
import { argumentFailure, writtenAt } from "../stages/arguments.ts";
import type { Target } from "../target.ts";
import type { Release } from "./arguments.ts";

/** The provider's `experiments.manifest`, if it is on. */
export function manifestExperiment({ provider }: ResourceInstance): Value | undefined {
  const argument = provider?.arguments.get("experiments")?.value;
  const value = (argument && valueAt(argument, ["manifest"])) ?? provider?.blocks[0]?.arguments.get("manifest")?.value;
  return value && scalarText(value) === "true" ? value : undefined;
}

/** The experiment puts a render in the plan, and the apply fails unless its own render is the same. */
export async function experimentFailures(
  target: Target,
  { majors, input }: Release,
  chart: Chart,
  { objects, again }: Pick<Simulation, "objects" | "again">,
): Promise<Failure[]> {
  const switched = manifestExperiment(target.resource);
  if (!switched || target.resource.enabled === "off") return [];
  const planned = (some: readonly KubeObject[] = []): KubeObject[] => some.filter(({ hooks }) => !hooks?.length);
  const second = await again?.();
  const [random] = second ? objectDifferences(planned(objects), planned(second)) : [];
  if (!random) return [];
  // Provider 2 plans no render if a value is unknown, and its plan sees what the chart looks up.
  const hasUnknown = ![...input.documents, ...input.entries.map(({ value }) => value)].every(isKnown);
  const { template = "" } = objects?.find(({ kind, name }) => kind === random.kind && name === random.name) ?? {};
  const mayPass = majors.includes(2) && (hasUnknown || looksUp(decidingCode(chart, template)));
  const place = say`${excerpt(formatPath(random.path))} of ${random.kind} ${excerpt(random.name)}`;
  return [
    argumentFailure({ code: "random-render" }, writtenAt(switched, target), {
      refusal: { label: "The chart makes", text: say`another ${place} each time` },
      doubt: mayPass ? say`provider 2 may plan no render, or find the earlier value in the cluster` : undefined,
    }),
  ];
}
