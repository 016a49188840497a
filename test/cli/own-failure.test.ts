import { readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { faulty, PLATFORM } from "../support/releases.ts";
import { useStandIn } from "../support/reviewer.ts";
import { scratchFolder } from "../support/scratch-folder.ts";
import { CLEAN, FAULTY, helmproof, project } from "./run.ts";

const world = useStandIn();
const noFolder = () => join(scratchFolder({ file: "" }), "file", "below");

function changed() {
  const folder = project({ "infra/main.tf": CLEAN });
  writeFileSync(join(folder, "infra/main.tf"), FAULTY);
  return folder;
}

function review(env) {
  const { owner, repo, number } = world.target(world.repository(PLATFORM).openPull(faulty()));
  const github = { GITHUB_TOKEN: world.github.issueToken({ login: "author" }), GITHUB_API_URL: world.github.apiUrl };
  return helmproof(scratchFolder(), ["review", `${owner}/${repo}#${number}`, "--dry-run"], { ...github, ...env });
}

it.each([
  ["check", (env) => helmproof(changed(), ["check"], env)],
  ["review", review],
])("%s finds an error with a cache that cannot be written, and leaves nothing behind", async (_name, run) => {
  const TMPDIR = scratchFolder();
  const { status, stdout } = await run({ HELMPROOF_CACHE: noFolder(), TMPDIR });
  expect([status, stdout, readdirSync(TMPDIR)]).toEqual([1, expect.stringContaining("1 error"), []]);
});

it.each([
  ["check", (env) => helmproof(changed(), ["check"], env)],
  ["check --fix", (env) => helmproof(changed(), ["check", "--fix"], env)],
  ["review", review],
])("%s prints what it has and exits with 2 if there is nowhere to copy a chart to", async (_name, run) => {
  expect(await run({ HELMPROOF_CACHE: noFolder(), TMPDIR: noFolder() })).toEqual({
    status: 2,
    stdout: expect.stringContaining("helmproof failed"),
    stderr: expect.stringContaining("The result is incomplete"),
  });
});

it("diff does the same on a disk that fills up", async () => {
  const full = `const fs = require("node:fs"), write = fs.writeFileSync;
    fs.writeFileSync = (path, ...rest) => {
      if (!String(path).endsWith("Chart.yaml")) return write(path, ...rest);
      throw Object.assign(new Error("full"), { code: "ENOSPC", syscall: "write" });
    };
    require("node:module").syncBuiltinESMExports();`;
  const NODE_OPTIONS = `--require=${join(scratchFolder({ "full.cjs": full }), "full.cjs")}`;
  expect(await helmproof(changed(), ["diff"], { NODE_OPTIONS })).toEqual({
    status: 2,
    stdout: expect.stringContaining("helmproof failed"),
    stderr: expect.stringContaining("The result is incomplete"),
  });
});
