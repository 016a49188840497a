import { mkdtempSync, rmSync } from "node:fs";
import { availableParallelism, cpus, loadavg, tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { Command, Option } from "commander";
import { ensureHelm } from "../src/helm/binary.ts";
import { sourceSettingsFromEnv } from "../src/sources/settings.ts";
import { type Chart, chartsIn } from "./charts.ts";
import { medianSeconds, type Run } from "./measure.ts";
import { type Bench, ROWS, type Row } from "./rows.ts";
import { cleanCharts } from "./selection.ts";
import { Tools } from "./tools.ts";

interface Options {
  readonly rows: readonly string[];
  readonly runs: string;
  readonly trivy: string;
  readonly repository?: string;
}

await new Command("npm run bench --")
  .description("Times helmproof side by side with bare helm and trivy, and prints the medians as a Markdown table.")
  .argument("<charts>", "a folder of unpacked charts, as <chart>-<version>/")
  .addOption(
    new Option("--rows <name...>", "the rows to measure").choices(Object.keys(ROWS)).default(Object.keys(ROWS)),
  )
  .option("--runs <count>", "how often to run each side", "5")
  .addOption(new Option("--trivy <path>", "the trivy to compare with").env("TRIVY_BIN").default("trivy"))
  .option("--repository <folder>", "a checkout of a large repository, for the row of a second check")
  .action(main)
  .parseAsync();

async function main(chartsFolder: string, { rows, runs, trivy, repository }: Options): Promise<void> {
  if (!/^[1-9]\d*$/.test(runs)) throw new Error("--runs takes a whole number above zero.");
  const { cacheFolder, offline } = sourceSettingsFromEnv(process.env);
  const helm = await ensureHelm({ cacheFolder, offline, announce: console.error });
  // npm runs scripts in the package's folder, and says where it was started.
  const given = (path: string): string => resolve(process.env.INIT_CWD ?? ".", path);
  const folder = given(chartsFolder);
  const charts = chartsIn(folder);
  const scratch = mkdtempSync(join(tmpdir(), "helmproof-bench-"));
  const tools = new Tools({ scratch, charts: folder, helm, trivy });
  let clean: Promise<Chart[]> | undefined;
  const bench: Bench = {
    tools,
    charts,
    repository: repository && given(repository),
    cleanCharts: () => (clean ??= cleanCharts(charts, tools)),
  };

  const machine = `${availableParallelism()} cores of ${cpus()[0]?.model}, Node ${process.versions.node}`;
  console.log(`${machine}, load ${loadavg()[0]?.toFixed(1)} at the start. Medians of ${runs} runs.\n`);
  console.log("| Work | helmproof | Peak memory | Against | Ratio | Limit | Holds |");
  console.log(`|${" --- |".repeat(7)}`);
  try {
    for (const [name, row] of Object.entries(ROWS)) {
      if (rows.includes(name)) console.log(`| ${(await cellsOf(row, bench, Number(runs))).join(" | ")} |`);
    }
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

async function cellsOf(row: Row, bench: Bench, runs: number): Promise<string[]> {
  const { work, against, mostRatio, mostMegabytes } = row;
  const limit = `${mostRatio} ×${mostMegabytes ? `, ${mostMegabytes} MB` : ""}`;
  const contest = await row.prepare(bench);
  if (typeof contest === "string") return [work, "", "", contest, "", limit, "not measured"];

  const [ours, theirs]: [Run[], Run[]] = [[], []];
  for (let repetition = 0; repetition < runs; repetition += 1) {
    const other = await contest.theirs();
    if (other) theirs.push(other);
    ours.push(await contest.ours(repetition));
  }
  const peak = Math.max(...ours.map(({ peakMegabytes }) => peakMegabytes));
  const own = [work, `${medianSeconds(ours).toFixed(2)} s`, peak > 0 ? `${peak.toFixed(0)} MB` : "not measured"];
  if (theirs.length === 0) return [...own, `${against}: not installed`, "", limit, "not measured"];
  const ratio = medianSeconds(ours) / medianSeconds(theirs);
  const holds = ratio <= mostRatio && peak < (mostMegabytes ?? Number.POSITIVE_INFINITY);
  return [
    ...own,
    `${against}: ${medianSeconds(theirs).toFixed(2)} s`,
    `${ratio.toFixed(2)} ×`,
    limit,
    holds ? "yes" : "no",
  ];
}
