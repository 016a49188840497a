import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import semver from "semver";
import type { Chart } from "./charts.ts";
import type { Run } from "./measure.ts";
import { releaseOf, writeProject, writeValues } from "./project.ts";
import { differentReleases } from "./selection.ts";
import type { Tools } from "./tools.ts";

export interface Bench {
  readonly tools: Tools;
  readonly charts: readonly Chart[];
  cleanCharts(): Promise<readonly Chart[]>;
}

/** The two sides of a row. They take turns, so that a change in the machine's load hits both. */
interface Contest {
  ours(repetition: number): Promise<Run>;
  theirs(): Promise<Run | undefined>;
}

export interface Row {
  readonly work: string;
  readonly against: string;
  readonly mostRatio: number;
  readonly mostMegabytes?: number;
  /** A sentence, if the row cannot be measured here. */
  prepare(bench: Bench): Promise<Contest | string>;
}

const LOOP = "a shell loop of `helm template`";
const FAULTY_SET = '\n  set = [\n    { name = "podAnnotations.scrape", value = "true" },\n  ]\n';

export const ROWS: Readonly<Record<string, Row>> = {
  cold: { work: "50 clean releases, empty cache", against: LOOP, mostRatio: 1, prepare: cold },
  warm: { work: "The same again, one release changed", against: LOOP, mostRatio: 0.15, prepare: warm },
  large: {
    work: "kube-prometheus-stack, 200 lines of values",
    against: "one `helm template`",
    mostRatio: 2,
    prepare: large,
  },
  fault: { work: "One faulty release, to a verified fix", against: "`trivy config`", mostRatio: 1, prepare: fault },
  scale: {
    work: "500 clean releases, empty cache",
    against: "50 releases",
    mostRatio: 11,
    mostMegabytes: 500,
    prepare: scale,
  },
};

async function cleanProject({ tools, cleanCharts }: Bench, count: number) {
  const releases = differentReleases(await cleanCharts(), count);
  return { releases, project: writeProject(tools.newFolder(), releases) };
}

async function cold(bench: Bench): Promise<Contest> {
  const { project, releases } = await cleanProject(bench, 50);
  return { ours: () => bench.tools.checkClean(project, 50), theirs: () => bench.tools.helmLoop(project, releases) };
}

async function warm(bench: Bench): Promise<Contest> {
  const { tools } = bench;
  const { project, releases } = await cleanProject(bench, 50);
  const cache = tools.newFolder();
  await tools.checkClean(project, 50, cache);
  const changeable = releases.filter(({ chart, values }) => releaseOf(chart, 1000).values !== values);
  return {
    theirs: () => tools.helmLoop(project, releases),
    async ours(repetition) {
      const release = changeable[(repetition * 7) % changeable.length];
      assert.ok(release, "No release has values to change.");
      writeValues(project, { ...release, values: releaseOf(release.chart, 1000 + repetition).values });
      const run = await tools.checkClean(project, 50, cache);
      assert.ok(run.report.counts.renders > 0, "The changed release was not rendered.");
      return run;
    },
  };
}

async function large({ tools, charts }: Bench): Promise<Contest | string> {
  const chart = newest(charts, "kube-prometheus-stack");
  if (!chart) return "kube-prometheus-stack is not in the folder";
  const release = releaseOf(chart, 0, 200);
  assert.ok(release.values.split("\n").length > 200, "The values are shorter than 200 lines.");
  const project = writeProject(tools.newFolder(), [release]);
  return { ours: () => tools.checkClean(project, 1), theirs: () => tools.helmLoop(project, [release]) };
}

async function fault({ tools, charts }: Bench): Promise<Contest | string> {
  // Bitnami's chart of the same name starts at version 5.
  const chart = newest(charts, "metrics-server", "3.x");
  if (!chart) return "metrics-server 3.x is not in the folder";
  const release = releaseOf(chart, 0);
  const faultyProject = (): string => writeProject(tools.newFolder(), [release], FAULTY_SET);
  const project = faultyProject();
  const bare = await tools.helm(project, release, "--set", "podAnnotations.scrape=true");
  assert.match(bare.stdout, /^ +scrape: true$/m, "The chart does not render the annotation as a boolean.");

  const mended = faultyProject();
  await tools.check(mended, { fix: true });
  assert.match(readFileSync(join(mended, "main.tf"), "utf8"), /value = "true", type = "string"/);
  await tools.checkClean(mended, 1);
  return {
    theirs: () => tools.trivy(project),
    async ours() {
      const run = await tools.check(project);
      assert.ok(
        run.report.findings.some(({ severity, fix }) => severity === "error" && fix),
        "The fault got no fix.",
      );
      return run;
    },
  };
}

async function scale(bench: Bench): Promise<Contest> {
  const [many, few] = [await cleanProject(bench, 500), await cleanProject(bench, 50)];
  return {
    ours: () => bench.tools.checkClean(many.project, 500),
    theirs: () => bench.tools.checkClean(few.project, 50),
  };
}

function newest(charts: readonly Chart[], name: string, range = "*"): Chart | undefined {
  return charts
    .filter((chart) => chart.name === name && semver.satisfies(chart.version, range))
    .sort((a, b) => semver.rcompare(a.version, b.version))[0];
}
