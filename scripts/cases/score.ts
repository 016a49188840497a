import { execFile, execFileSync } from "node:child_process";
import { cpSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { packageFile } from "../../src/package-root.ts";
import type { Finding, Report } from "../../src/report/report.ts";
import { type Case, type Fault, pointsAt, type Version } from "./cases.ts";

/** One thing that a case asks of the product. `noise` and `unchecked` are listed only where they fall short. */
export interface Mark {
  readonly measure: "found" | "proven" | "repaired" | "noise" | "unchecked";
  readonly shortfall?: string;
}

export interface Scoring {
  /** An empty folder of this case's own. */
  readonly scratch: string;
  readonly env: NodeJS.ProcessEnv;
  /** With no chart to render, nothing can be checked in full, and no fix can be verified. */
  readonly hasCharts: boolean;
}

/** Runs the built command line on a case's code, on its recorded fix, and with `--fix`. */
export async function score(recorded: Case, scoring: Scoring): Promise<Mark[]> {
  const { kind, faults, needs_a_person, checked = ["full"] } = recorded.labels;
  const check = (folder: string, ...flags: string[]) =>
    helmproof(folder, ["check", ...(recorded.has("before") ? ["--base", "HEAD"] : []), ...flags], scoring);
  const checkout = (version: Version): string => {
    const folder = join(scoring.scratch, version);
    if (recorded.has("before")) commit(recorded.layOut("before", folder));
    return recorded.layOut(version, folder);
  };
  const unchecked = ({ resources }: Report): Mark[] =>
    resources
      .filter((each) => scoring.hasCharts && !checked.includes(each.checked))
      .map(({ address, reason }) => ({ measure: "unchecked", shortfall: `${address}: ${reason}` }));

  const input = checkout("input");
  const report = await check(input);
  const findings = complaintsIn(report);
  const marks = marksFor(findings, recorded);
  if (kind === "clean") return [...marks, ...unchecked(report)];

  const ofFixed = await check(checkout("fixed"));
  marks.push(...complaintsIn(ofFixed).map((each) => noise(each, "in fixed/")), ...unchecked(ofFixed));
  if (!scoring.hasCharts || (needs_a_person && !findings.some(({ fix }) => fix))) return marks;

  const isLeft =
    !faults.some((fault) => findings.some(hits(fault))) || complaintsIn(await check(input, "--fix")).length > 0;
  const shortfall = isLeft ? "--fix leaves a fault" : await otherOutcome(input, recorded, scoring);
  // A case that needs a person may go without a fix, but one that it gets must be right.
  if (!needs_a_person) return [...marks, { measure: "repaired", shortfall }];
  return shortfall ? [...marks, { measure: "noise", shortfall }] : marks;
}

function marksFor(findings: readonly Finding[], { labels }: Case): Mark[] {
  const { kind, faults, findings: wanted = faults.length, warning_is_enough } = labels;
  const onTarget = findings.filter((finding) => faults.some((fault) => hits(fault)(finding)));
  const errors = onTarget.filter(({ severity }) => severity === "error");
  const isProven = (warning_is_enough ? onTarget : errors).length > 0;
  return [
    ...faults.map(
      (fault): Mark => ({
        measure: "found",
        shortfall: findings.some(hits(fault)) ? undefined : `nothing points at ${fault.file}:${fault.lines[0]}`,
      }),
    ),
    ...(kind === "fails"
      ? [{ measure: "proven", shortfall: isProven ? undefined : "there is no error" } as const]
      : []),
    ...findings.filter((each) => !onTarget.includes(each)).map((each) => noise(each, "at no fault")),
    ...onTarget.slice(wanted).map((each) => noise(each, "one more for a fault")),
    ...(kind === "silent" ? errors.map((each) => noise(each, "an error, though apply passes")) : []),
  ];
}

/** How the objects of the repaired code differ from those of the recorded fix, if they do. */
async function otherOutcome(repaired: string, recorded: Case, scoring: Scoring): Promise<string | undefined> {
  const folder = recorded.layOut("fixed", join(scoring.scratch, "comparison"));
  if (isDeepStrictEqual(contentOf(folder), contentOf(repaired))) return undefined;
  commit(folder);
  cpSync(repaired, folder, { recursive: true, filter: (path) => !path.endsWith(".git") });
  const { changes = [] } = await helmproof(folder, ["diff", "--base", "HEAD"], scoring);
  const other = changes.find(({ objects, reason }) => objects.length > 0 || reason !== null);
  return other && `--fix deploys something else than fixed/: ${other.reason ?? JSON.stringify(other.objects)}`;
}

function complaintsIn({ findings }: Report): Finding[] {
  return findings.filter(({ severity }) => severity !== "note");
}

function hits(fault: Fault): (finding: Finding) => boolean {
  return (finding) => pointsAt(finding, fault);
}

function noise({ file, line, message }: Finding, why: string): Mark {
  return { measure: "noise", shortfall: `${why}: ${file}:${line} ${message}` };
}

function contentOf(folder: string): Map<string, Buffer> {
  const files = readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  const paths = files.map((entry) => join(entry.parentPath, entry.name).slice(folder.length + 1));
  return new Map(
    paths.filter((path) => !/^\.git\b/.test(path)).map((path) => [path, readFileSync(join(folder, path))]),
  );
}

function commit(cwd: string): void {
  const env = { PATH: process.env.PATH, GIT_CONFIG_NOSYSTEM: "1" };
  const identity = ["-c", "user.name=helmproof", "-c", "user.email=helmproof@example.com"];
  for (const command of [["init"], ["add", "--all"], ["commit", "--message=Base"]]) {
    execFileSync("git", [...identity, ...command], { cwd, env, stdio: "pipe" });
  }
}

function helmproof(cwd: string, args: readonly string[], { env }: Scoring): Promise<Report> {
  const command = [packageFile("bin/helmproof.js"), ...args, "--format", "json"];
  return new Promise((resolve, reject) => {
    execFile(process.execPath, command, { cwd, env, maxBuffer: 2 ** 26 }, (error, stdout, stderr) => {
      if (error && (error.code !== 1 || !stdout)) reject(new Error(`helmproof ${args[0]} failed in ${cwd}: ${stderr}`));
      else resolve(JSON.parse(stdout));
    });
  });
}
