import assert from "node:assert/strict";
import { appendFileSync, cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import semver from "semver";
import type { Report } from "../src/report/report.ts";
import type { Chart } from "./charts.ts";
import type { Run } from "./measure.ts";
import { releaseOf, writeProject, writeValues } from "./project.ts";
import { differentReleases } from "./selection.ts";
import type { Tools } from "./tools.ts";

export interface Bench {
  readonly tools: Tools;
  readonly charts: readonly Chart[];
  /** A checkout of a repository with many root modules. */
  readonly repository?: string;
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
  cold: { work: "50 clean releases, empty cache", against: LOOP, mostRatio: 0.8, prepare: cold },
  warm: { work: "The same again, one release changed", against: LOOP, mostRatio: 0.09, prepare: warm },
  large: {
    work: "kube-prometheus-stack, 200 lines of values",
    against: "one `helm template`",
    mostRatio: 2.5,
    prepare: large,
  },
  second: {
    work: "A second check of a large repository, one file edited",
    against: "the first",
    mostRatio: 0.25,
    prepare: second,
  },
  fault: { work: "One faulty release, to a verified fix", against: "`trivy config`", mostRatio: 0.38, prepare: fault },
  scale: {
    work: "500 clean releases, empty cache",
    against: "50 releases",
    mostRatio: 6.6,
    mostMegabytes: 443,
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

/** Each repetition edits the file of another release. The next first check shows that the second gave the whole report. */
async function second({ tools, repository }: Bench): Promise<Contest | string> {
  if (!repository) return "no --repository is given";
  const project = tools.newFolder();
  cpSync(repository, project, { recursive: true, verbatimSymlinks: true });
  let [cache, files]: [string, string[]] = ["", []];
  let warm: Report | undefined;
  return {
    async theirs() {
      cache = tools.newFolder();
      const run = await tools.check(project, { cache });
      if (warm) assert.deepEqual({ ...warm, counts: run.report.counts }, run.report, "A second check differed.");
      files = [...new Set(run.report.resources.flatMap(({ type, file }) => (type === "helm_release" ? file : [])))];
      return run;
    },
    async ours(repetition) {
      // Steps of the golden ratio spread any number of picks evenly.
      const file = files[Math.floor((((repetition + 1) * 0.618) % 1) * files.length)];
      assert.ok(file, "The repository has no release.");
      appendFileSync(join(project, file), `\nlocals {\n  edit_${repetition} = true\n}\n`);
      const run = await tools.check(project, { cache });
      console.error(`After an edit of ${file}: ${run.seconds.toFixed(2)} s`);
      warm = run.report;
      return run;
    },
  };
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
