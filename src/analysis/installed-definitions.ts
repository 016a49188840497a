import { nearestFirst } from "../resources/crd-catalogue.ts";
import { inputDigestOf } from "../resources/inputs.ts";
import type { ObjectType } from "../resources/model.ts";
import { openResource } from "../resources/registry.ts";
import type { Context, Target } from "../resources/target.ts";
import type { JsonObject } from "../value/value.ts";

/** The definition of a kind that one of these resources installs. Those with a chart, which is dear, are asked last. */
export async function installedDefinition(
  targets: readonly Target[],
  type: ObjectType,
  rootFolder: string,
  context: Context,
): Promise<JsonObject | undefined> {
  const subjects = nearestFirst(targets, ({ resource }) => resource.rootFolder, rootFolder).map((target) =>
    openResource(target, context),
  );
  for (const subject of subjects.filter(({ chart }) => !chart)) {
    const definition = await subject.definitionOf(type);
    if (definition) return definition;
  }
  const withChart = subjects.filter(({ chart }) => chart).toReversed();
  const distinct = [...new Map(withChart.map((each) => [inputDigestOf(each.target), each])).values()].reverse();
  await Promise.all(distinct.map((subject) => subject.chart?.()));
  for (const subject of distinct) {
    const definition = await subject.definitionOf(type);
    if (definition) return definition;
  }
  return undefined;
}
