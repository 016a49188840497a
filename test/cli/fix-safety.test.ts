import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readdirSync, readFileSync, readlinkSync, rmdirSync, utimesSync, writeFileSync } from "node:fs";
import { constants } from "node:os";
import { join, resolve } from "node:path";
import { describe, expect, it } from "vitest";
import { FORMATS } from "../../src/output/formats.ts";
import { runGit, scratchFolder } from "../support/scratch-folder.ts";
import { FAULTY, helmproof, project, release } from "./run.ts";

const MENDED = FAULTY.replace('"true"\n', '"true"\n    type  = "string"\n');
const FIX = [resolve("bin/helmproof.js"), "check", "--fix", "--offline"];

const read = (root, file = "infra/main.tf") => readFileSync(join(root, file), "utf8");
const changes = (root) =>
  runGit(root, "status", "--porcelain", "--ignored")
    .split("\n")
    .map((line) => line.trim());
const environment = (more = {}) => ({ ...process.env, HELMPROOF_CACHE: scratchFolder(), ...more });

/** Has a program run `code` in the place of its first call of one of node:fs's functions, which `call` then makes. */
function atFirst(name: string, condition: string, code: string) {
  const folder = scratchFolder({
    "hook.cjs": `const fs = require("node:fs"), real = fs.${name};
      fs.${name} = (...args) => {
        const call = () => real(...args);
        if (!(${condition})) return call();
        fs.${name} = real;
        ${code}
      };`,
  });
  return { NODE_OPTIONS: `--require ${join(folder, "hook.cjs")}` };
}

/** Its one fix adds `type` to the caller's entry, and has the module pass that on. */
const TWO_FILES = {
  "infra/main.tf":
    'module "web" {\n  source = "../module"\n  set = [\n    { name = "replicas", value = "2" },\n    { name = "podAnnotations.scrape", value = "true" },\n  ]\n}\n',
  "module/main.tf": `variable "set" {}\n${release(
    '  dynamic "set" {\n    for_each = var.set\n    content {\n      name  = set.value.name\n      value = set.value.value\n    }\n  }\n',
  )}`,
};

it.each(Object.keys(TWO_FILES))("changes no file if there is no room for %s", (large) => {
  const root = project({ ...TWO_FILES, [large]: TWO_FILES[large] + "# uncommitted work\n".repeat(10_000) });
  const { status, stdout, stderr } = spawnSync(
    "sh",
    ["-c", 'ulimit -f 100; exec "$@"', "sh", process.execPath, ...FIX, "--format", "json"],
    { cwd: root, env: environment(), encoding: "utf8" },
  );
  expect(stderr).toBe(`helmproof: A fix to ${large} was not written, because the system says "file too large".\n`);
  expect(JSON.parse(stdout)).toMatchObject({ findings: [{ rule: "set-type-coercion" }], fixed: [] });
  expect(status).toBe(2);
  expect(changes(root)).toEqual([""]);
});

it.each(["SIGINT", "SIGTERM"])("finishes a fix, and says so, if %s comes between its files", (name) => {
  const [root, TMPDIR] = [project(TWO_FILES), scratchFolder()];
  const hook = atFirst("renameSync", 'args[1].endsWith(".tf")', `call(); process.kill(process.pid, "${name}");`);
  const env = environment({ ...hook, TMPDIR });
  const { status, stderr } = spawnSync(process.execPath, FIX, { cwd: root, env, encoding: "utf8" });
  expect(status).toBe(128 + constants.signals[name]);
  expect(changes(root)).toEqual(["M infra/main.tf", "M module/main.tf"]);
  for (const file of Object.keys(TWO_FILES)) expect(stderr).toContain(`Changed ${file}.`);
  expect(readdirSync(TMPDIR).filter((entry) => entry.endsWith(".lock"))).toEqual([]);
});

it("writes through a symbolic link", async () => {
  const root = project({ "infra/main.tf": { link: "../shared/release.tf" }, "shared/release.tf": FAULTY });
  expect(await helmproof(root, ["check", "--fix"])).toMatchObject({ status: 0 });
  expect(readlinkSync(join(root, "infra/main.tf"))).toBe("../shared/release.tf");
  expect(read(root)).toBe(MENDED);
});

it.each(Object.keys(FORMATS))("says what it changed, as %s", async (format) => {
  const { stdout, stderr } = await helmproof(project({ "infra/main.tf": FAULTY }), [
    "check",
    "--fix",
    "--format",
    format,
  ]);
  expect(stdout).toContain("set-type-coercion");
  expect(stdout).toContain("infra/main.tf");
  expect(stderr).toBe("helmproof: Changed infra/main.tf.\n");
});

describe("beside another run", () => {
  function heldLock() {
    const TMPDIR = scratchFolder();
    const lock = join(TMPDIR, `helmproof-fix-${process.getuid()}.lock`);
    mkdirSync(lock);
    return { TMPDIR, lock };
  }

  it("leaves what one run leaves, from any folder and with any cache", async () => {
    const root = project({ "infra/main.tf": FAULTY });
    const runs = await Promise.all(
      [root, join(root, "infra"), root].map((cwd) => helmproof(cwd, ["check", "--fix", "--format", "json"])),
    );
    expect(runs.map(({ status }) => status)).toEqual([0, 0, 0]);
    expect(runs.flatMap(({ stdout }) => JSON.parse(stdout).fixed)).toHaveLength(1);
    expect(read(root)).toBe(MENDED);
    expect(changes(root)).toEqual(["M infra/main.tf"]);
  });

  it("waits for the lock, and then reads what the other wrote", async () => {
    const [root, { TMPDIR, lock }] = [project({ "infra/main.tf": FAULTY }), heldLock()];
    const tomorrow = new Date(Date.now() + 86_400_000);
    utimesSync(lock, tomorrow, tomorrow);
    // The library looks at a lock's age once it has found it taken.
    const hook = atFirst("stat", `args[0] === ${JSON.stringify(lock)}`, 'console.error("waiting"); call();');
    const run = spawn(process.execPath, FIX, { cwd: root, env: environment({ ...hook, TMPDIR }) });
    expect(String(await once(run.stderr, "data"))).toBe("waiting\n");
    expect(read(root)).toBe(FAULTY);
    writeFileSync(join(root, "infra/main.tf"), MENDED);
    rmdirSync(lock);
    expect(await once(run, "exit")).toEqual([0, null]);
    expect(read(root)).toBe(MENDED);
  });

  it("takes over the lock of one that was killed", async () => {
    const [root, { TMPDIR, lock }] = [project({ "infra/main.tf": FAULTY }), heldLock()];
    utimesSync(lock, 0, 0);
    expect(await helmproof(root, ["check", "--fix"], { TMPDIR })).toMatchObject({ status: 0 });
    expect(read(root)).toBe(MENDED);
    expect(readdirSync(TMPDIR)).toEqual([]);
  });
});
