import assert from "node:assert/strict";
import type { Chart } from "./charts.ts";
import { type Release, releaseOf, writeProject } from "./project.ts";
import { type Tools, uncleanReleases } from "./tools.ts";

const MOST_CHARTS = 50;

/** Up to 50 charts, evenly spread over those that make a clean release. Says which were left out, and why. */
export async function cleanCharts(charts: readonly Chart[], tools: Tools): Promise<Chart[]> {
  const candidates = charts.map((chart, index) => releaseOf(chart, index));
  const project = writeProject(tools.newFolder(), candidates);
  const rendering: Release[] = [];
  for (const release of candidates) if ((await tools.helm(project, release)).status === 0) rendering.push(release);
  tellLeftOut(candidates, rendering, "bare helm cannot render them");

  const { report } = await tools.check(writeProject(project, rendering));
  const unclean = new Set(uncleanReleases(report));
  const clean = rendering.filter(({ name }) => !unclean.has(`helm_release.${name}`));
  tellLeftOut(rendering, clean, "helmproof does not find them clean and fully checked");
  assert.ok(clean.length > 0, "No chart in the folder makes a clean release.");

  const step = Math.max(clean.length / MOST_CHARTS, 1);
  const picks = new Set(Array.from({ length: MOST_CHARTS }, (_, index) => Math.floor(index * step)));
  const chosen = clean.filter((_, index) => picks.has(index)).map(({ chart }) => chart);
  console.error(`The releases use ${chosen.length} of the ${charts.length} charts.`);
  return chosen;
}

/** The charts in turn. Each release has its own name and namespace, and its own values where the chart takes any. */
export function differentReleases(charts: readonly Chart[], count: number): Release[] {
  const rounds = Array.from({ length: Math.ceil(count / charts.length) }, () => charts);
  return rounds
    .flat()
    .slice(0, count)
    .map((chart, index) => releaseOf(chart, index));
}

function tellLeftOut(before: readonly Release[], after: readonly Release[], reason: string): void {
  const names = before
    .filter((release) => !after.includes(release))
    .map(({ chart }) => `${chart.name}-${chart.version}`);
  if (names.length > 0) console.error(`Left out, because ${reason}: ${names.join(", ")}`);
}
