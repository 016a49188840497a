import assert from "node:assert/strict";
import { mkdtempSync } from "node:fs";
import { join } from "node:path";
import { packageFile } from "../src/package-root.ts";
import type { Report } from "../src/report/report.ts";
import { measure, type Run } from "./measure.ts";
import { helmArguments, type Release } from "./project.ts";

export interface CheckRun extends Run {
  readonly report: Report;
}

/** The programs under comparison. Each run is a new process, and must prove that it did its work. */
export class Tools {
  constructor(readonly paths: { scratch: string; charts: string; helm: string; trivy: string }) {}

  newFolder(): string {
    return mkdtempSync(join(this.paths.scratch, "run-"));
  }

  /** With an empty cache, unless it is given one. */
  async check(project: string, { cache = this.newFolder(), fix = false } = {}): Promise<CheckRun> {
    const flags = ["--format", "json", "--offline", "--charts", this.paths.charts, ...(fix ? ["--fix"] : [])];
    const env = { HELMPROOF_CACHE: cache, HELM_BIN: this.paths.helm, XDG_STATE_HOME: this.paths.scratch };
    const run = await measure([process.execPath, packageFile("bin/helmproof.js"), "check", ...flags], project, env);
    assert.ok(run.status === 0 || run.status === 1, `helmproof could not run: ${run.stderr}`);
    return { ...run, report: JSON.parse(run.stdout) };
  }

  async checkClean(project: string, releases: number, cache?: string): Promise<CheckRun> {
    const run = await this.check(project, { cache });
    assert.equal(run.report.resources.length, releases, "Not every release was found.");
    assert.deepEqual(uncleanReleases(run.report), [], "Not every release was checked in full and found clean.");
    if (cache === undefined) assert.ok(run.report.counts.renders >= releases, "Not every release was rendered.");
    return run;
  }

  helm(project: string, release: Release, ...flags: string[]): Promise<Run> {
    return measure([this.paths.helm, ...helmArguments(release), ...flags], project);
  }

  async helmLoop(project: string, releases: readonly Release[]): Promise<Run> {
    const quoted = (word: string): string => `'${word.replaceAll("'", "'\\''")}'`;
    const lines = releases.map(
      (release) => `${[this.paths.helm, ...helmArguments(release)].map(quoted).join(" ")} >/dev/null`,
    );
    const run = await measure(["sh", "-ec", lines.join("\n")], project);
    assert.equal(run.status, 0, `helm failed: ${run.stderr}`);
    return run;
  }

  /** Undefined if there is no trivy. */
  async trivy(project: string): Promise<Run | undefined> {
    const offline = ["--skip-check-update", "--skip-version-check", "--disable-telemetry"];
    const flags = [...offline, "--cache-dir", this.newFolder(), "--quiet", "--exit-code", "1"];
    try {
      const run = await measure([this.paths.trivy, "config", ...flags, "."], project);
      assert.equal(run.status, 0, `trivy failed, or found something: ${run.stderr}${run.stdout}`);
      return run;
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code === "ENOENT") return undefined;
      throw error;
    }
  }
}

/** The addresses of the releases that have an error or a warning, or were not checked in full. */
export function uncleanReleases({ findings, resources }: Report): string[] {
  return [
    ...findings.filter(({ severity }) => severity !== "note").map(({ resource }) => resource),
    ...resources.filter(({ checked }) => checked !== "full").map(({ address }) => address),
  ];
}
