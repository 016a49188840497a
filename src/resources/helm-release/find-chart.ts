import { posix } from "node:path";
import { type Chart, loadChart } from "../../helm/chart.ts";
import type { ChartFiles } from "../../helm/model.ts";
import type { FoundChart } from "../../sources/charts/local.ts";
import type { FetchedChart } from "../../sources/sources.ts";
import { isKnown } from "../../value/unknown.ts";
import { type Unchecked, uncheckedAfter } from "../model.ts";
import { type Context, isSet, knownText, type Target } from "../target.ts";

export type Found<Thing> =
  | { readonly found: Thing; readonly unchecked?: undefined }
  | { readonly found?: undefined; readonly unchecked: Unchecked };

/** `fetched` is the source's own answer, if it was asked. */
export async function findChartFiles(
  { resource, charts, root }: Target,
  { sources }: Pick<Context, "sources">,
): Promise<Found<FoundChart> & { readonly fetched?: FetchedChart }> {
  const given = (["chart", "version", "repository"] as const).map((name) => ({
    name,
    value: resource.arguments.get(name)?.value,
  }));
  const [chart, version, repository] = given.map(({ value }) =>
    value && isKnown(value) ? knownText(value) : undefined,
  );
  const open = given.find(({ value }) => value && !isKnown(value))?.name;
  const unknown: Unchecked = {
    code: "chart-unknown",
    reason: `The chart was not rendered, because its \`${open ?? "chart"}\` is known only at apply.`,
  };
  if (chart === undefined || open === "version") return { unchecked: unknown };

  const flags = { devel: isSet(resource, "devel"), dependencyUpdate: isSet(resource, "dependency_update") };
  const fetched = await sources.chart({
    chart,
    version: version || undefined,
    repository: repository || undefined,
    ...flags,
    workspace: charts,
    rootFolder: resource.rootFolder,
    askingRoot: root,
  });
  if (fetched.ok) return { found: fetched, fetched };
  if (open) return { unchecked: unknown };
  return { fetched, unchecked: { code: "chart-unavailable", reason: fetched.reason } };
}

export async function openChart(files: ChartFiles, { renders }: Context): Promise<Found<Chart>> {
  try {
    return { found: await loadChart(files) };
  } catch (error) {
    renders.troubledCharts.add(files.digest);
    return { unchecked: uncheckedAfter(error) };
  }
}

export function hasLocalChart(target: Target): boolean {
  return chartPlaces(target).some((path) => target.charts.kind(path));
}

export function chartPlaces({ resource }: Target): string[] {
  const [chart, repository] = ["chart", "repository"].map(
    (name) => knownText(resource.arguments.get(name)?.value) ?? "",
  );
  return chart ? [chart, `${repository}/${chart}`].map((path) => posix.join(resource.rootFolder, path, ".")) : [];
}
