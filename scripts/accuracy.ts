// Scores the built command line on recorded cases. bench/cases/README.md says what each measure means.
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { availableParallelism, tmpdir } from "node:os";
import { join } from "node:path";
import { Command, Option } from "commander";
import pLimit from "p-limit";
import { groupBy } from "../src/collections.ts";
import { ensureHelm } from "../src/helm/binary.ts";
import { packageFile } from "../src/package-root.ts";
import { sourceSettingsFromEnv } from "../src/sources/settings.ts";
import { findCases, givenPath } from "./cases/cases.ts";
import { type Mark, score } from "./cases/score.ts";

interface Options {
  readonly charts?: string;
  readonly withoutCharts?: boolean;
  readonly jobs: number;
}

interface Scored {
  readonly group: string;
  readonly marks: readonly Mark[];
}

await new Command("npm run accuracy --")
  .description("Prints each shortfall, and the figures as a Markdown table. Exits with 1 on a new shortfall.")
  .argument("[cases...]", "cases, or folders of them (default: bench/cases)")
  .option(
    "--charts <folder>",
    "run offline, with these charts as <chart>-<version>/ or .tgz (default: fetch them)",
    givenPath,
  )
  .addOption(new Option("--without-charts", "run the Helm cases with no chart to fetch").conflicts("charts"))
  .option("--jobs <count>", "how many cases to run at once", Number, availableParallelism())
  .action(main)
  .parseAsync();

async function main(folders: readonly string[], { charts, withoutCharts = false, jobs }: Options): Promise<void> {
  const cases = findCases(folders).filter((each) => !withoutCharts || each.hasRelease);
  const known: Record<string, string> = JSON.parse(readFileSync(packageFile("bench/cases/shortfalls.json"), "utf8"));
  const helm = await ensureHelm({ ...sourceSettingsFromEnv(process.env), announce: console.error });
  const scratch = mkdtempSync(join(tmpdir(), "helmproof-accuracy-"));
  const env = {
    ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !name.startsWith("TF_"))),
    HELM_BIN: helm,
    HELMPROOF_CACHE: join(scratch, "cache"),
    HELMPROOF_CHARTS: charts,
    HELMPROOF_CRD_CATALOGUE: "false",
    ...((charts || withoutCharts) && { HELMPROOF_OFFLINE: "true" }),
  };
  let regressions = 0;
  try {
    const scored = await pLimit(jobs).map(cases, async (recorded): Promise<Scored> => {
      const { group, name } = recorded;
      const marks = await score(recorded, {
        scratch: mkdtempSync(join(scratch, name)),
        env,
        hasCharts: !withoutCharts,
      });
      for (const { measure, shortfall } of marks.filter((mark) => mark.shortfall)) {
        // Much cannot be found without its chart, but nothing may be noise.
        const isKnown = withoutCharts ? measure !== "noise" : known[`${group}/${name}`] === measure;
        if (!isKnown) regressions += 1;
        console.log(
          `${isKnown ? "known" : "NEW  "} ${measure.padEnd(9)} ${group}/${name}: ${shortfall?.slice(0, 300)}`,
        );
      }
      return { group, marks };
    });
    console.log(`\n| Group | Cases | Found | Proven | Repaired | Noise | Unchecked |\n|${" --- |".repeat(7)}`);
    for (const [group, own] of [...groupBy(scored, (each) => each.group), ["All", scored] as const]) {
      console.log(`| ${[group, ...figuresOf(own)].join(" | ")} |`);
    }
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
  process.exitCode = regressions > 0 ? 1 : 0;
}

function figuresOf(scored: readonly Scored[]): (string | number)[] {
  const of = (wanted: Mark["measure"]) =>
    scored.flatMap(({ marks }) => marks.filter(({ measure }) => measure === wanted));
  const share = (marks: readonly Mark[]) => `${marks.filter(({ shortfall }) => !shortfall).length} of ${marks.length}`;
  return [
    scored.length,
    ...[of("found"), of("proven"), of("repaired")].map(share),
    of("noise").length,
    of("unchecked").length,
  ];
}
