import { execFile } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import { onTestFinished } from "vitest";
import { findProgram } from "../../../src/helm/binary/find-program.ts";
import { loadChart } from "../../../src/helm/chart.ts";
import type { SourceSettings } from "../../../src/sources/settings.ts";
import { type ChartRequest, Sources } from "../../../src/sources/sources.ts";
import { memoryWorkspace } from "../../../src/workspace/memory.ts";
import { readText } from "../../../src/workspace/workspace.ts";

export const run = promisify(execFile);

/** Whether tests that need these programs must be skipped. In CI that is an error. */
export function lacks(...programs: string[]): boolean {
  const missing = programs.filter((name) => !findProgram(name, process.env)).join(", ");
  if (missing && process.env.CI) throw new Error(`Not on PATH: ${missing}. .ci/run installs what the tests need.`);
  if (missing) console.warn(`Not on PATH: ${missing}. The tests that need it are skipped.`);
  return missing !== "";
}

export function writeFiles(folder: string, files: Record<string, string | Buffer>): string {
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  return folder;
}

/** A folder that lasts for one test. */
export function scratch(files: Record<string, string | Buffer> = {}): string {
  const folder = mkdtempSync(join(tmpdir(), "helmproof-sources-"));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return writeFiles(folder, files);
}

export async function helm(home: string, ...args: string[]): Promise<string> {
  return (await run(process.env.HELM_BIN ?? "helm", args, { cwd: home, env: { HOME: home } })).stdout;
}

export function chartRequest(request: Partial<ChartRequest>): ChartRequest {
  const workspace = memoryWorkspace({});
  return { chart: "app", devel: false, dependencyUpdate: false, workspace, rootFolder: ".", ...request };
}

/** One review's Sources, with its answers as short texts. It has a cache of its own unless it is given one. */
export function review(settings: Partial<SourceSettings> = {}) {
  const cacheFolder = settings.cacheFolder ?? scratch();
  const sources = new Sources({ offline: false, publicOnly: false, timeoutMs: 60_000, ...settings, cacheFolder });
  onTestFinished(() => sources.close());
  return {
    sources,
    async files(request: Partial<ChartRequest>) {
      const result = await sources.chart(chartRequest(request));
      if (!result.ok) throw new Error(result.reason);
      return result.files;
    },
    /** The chart's name and version, or the reason. */
    async chart(request: Partial<ChartRequest>) {
      const result = await sources.chart(chartRequest(request));
      if (!result.ok) return result.reason;
      const { name, version } = await loadChart(result.files);
      return `${name} ${version}`;
    },
    /** The module's main.tf, or the reason. */
    async module(source: string, version?: string) {
      const result = await sources.module(source, version);
      return result.ok ? readText(result.files, `${result.folder}/main.tf`) : result.reason;
    },
  };
}

/** A certificate for localhost that signs itself. */
export async function certificate(folder: string) {
  const [key, cert] = [join(folder, "key.pem"), join(folder, "cert.pem")];
  const subject = ["-subj", "/CN=localhost", "-addext", "subjectAltName=DNS:localhost"];
  await run("openssl", ["req", "-x509", "-newkey", "rsa:2048", "-nodes", "-keyout", key, "-out", cert, ...subject]);
  return { key, cert };
}

export function basic(login: string): string {
  return `Basic ${btoa(login)}`;
}
