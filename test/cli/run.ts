import { execFile } from "node:child_process";
import { cpSync } from "node:fs";
import { join, resolve } from "node:path";
import { commitAll, runGit, scratchFolder } from "../support/scratch-folder.ts";

/** Runs the built program offline, with an empty cache. */
export function helmproof(cwd: string, args: readonly string[], env = {}) {
  const colourless = { NO_COLOR: undefined, FORCE_COLOR: undefined };
  const settings = { ...process.env, ...colourless, HELMPROOF_CACHE: scratchFolder(), HELMPROOF_OFFLINE: "1", ...env };
  return new Promise<{ status: unknown; stdout: string; stderr: string }>((done) => {
    execFile(
      process.execPath,
      [resolve("bin/helmproof.js"), ...args],
      { cwd, env: settings },
      (error, stdout, stderr) => done({ status: error ? error.code : 0, stdout, stderr }),
    );
  });
}

export async function checkJson(cwd: string, ...args: string[]) {
  const { status, stdout, stderr } = await helmproof(cwd, ["check", "--format", "json", ...args]);
  if (status === 2) throw new Error(stderr);
  return { status, ...JSON.parse(stdout) };
}

/** A repository with a small chart in `chart/`, and these files, in one commit. */
export function project(files: Readonly<Record<string, string>>): string {
  const folder = scratchFolder(files);
  cpSync("test/fixtures/cli/chart", join(folder, "chart"), { recursive: true });
  runGit(folder, "init", "--initial-branch=main");
  commitAll(folder);
  return folder;
}

/** A release of that chart, for a file in `infra/`. The body starts at line 4. */
export function release(body: string, name = "web"): string {
  return `resource "helm_release" "${name}" {\n  name  = "${name}"\n  chart = "../chart"\n${body}}\n`;
}

/** A `set` block after an empty line, with its value on the fourth. */
export function setBlock(name: string, value: string, block = "set"): string {
  return `\n  ${block} {\n    name  = "${name}"\n    value = ${value}\n  }\n`;
}

export const CLEAN = release(setBlock("replicas", '"2"'));
export const FAULTY = release(setBlock("podAnnotations.scrape", '"true"'));
