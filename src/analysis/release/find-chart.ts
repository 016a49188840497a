import { type Chart, loadChart } from "../../helm/chart.ts";
import type { ChartFiles } from "../../helm/model.ts";
import { isKnown } from "../../value/unknown.ts";
import { type Context, isSet, knownText, type Target } from "../context.ts";
import type { Gap } from "../outcome.ts";

export type Found<Thing> =
  { readonly found: Thing; readonly gap?: undefined } | { readonly found?: undefined; readonly gap: Gap };

export async function findChartFiles(
  { resource, charts }: Target,
  { sources }: Pick<Context, "sources">,
): Promise<Found<ChartFiles>> {
  const given = (["chart", "version", "repository"] as const).map((name) => ({
    name,
    value: resource.arguments.get(name)?.value,
  }));
  const [chart, version, repository] = given.map(({ value }) =>
    value && isKnown(value) ? knownText(value) : undefined,
  );
  const open = given.find(({ value }) => value && !isKnown(value))?.name;
  const unknown: Gap = {
    code: "chart-unknown",
    reason: `The chart was not rendered, because its \`${open ?? "chart"}\` is known only at apply.`,
  };
  if (chart === undefined || open === "version") return { gap: unknown };

  const flags = { devel: isSet(resource, "devel"), dependencyUpdate: isSet(resource, "dependency_update") };
  const fetched = await sources.chart({
    chart,
    version: version || undefined,
    repository: repository || undefined,
    ...flags,
    workspace: charts,
    rootFolder: resource.rootFolder,
  });
  if (fetched.ok) return { found: fetched.files };
  if (open) return { gap: unknown };
  const isSecret = given.some(({ value }) => value?.sensitive);
  return {
    gap: {
      code: "chart-unavailable",
      reason: isSecret ? "The chart could not be read from its source, which is sensitive." : fetched.reason,
    },
  };
}

export async function openChart(files: ChartFiles): Promise<Found<Chart>> {
  try {
    return { found: await loadChart(files) };
  } catch (error) {
    return { gap: { code: "chart-unavailable", reason: error instanceof Error ? error.message : String(error) } };
  }
}

export async function findChart(target: Target, context: Pick<Context, "sources">): Promise<Found<Chart>> {
  const files = await findChartFiles(target, context);
  return files.gap ? files : openChart(files.found);
}
