import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { expect, it } from "vitest";
import { scratchFolder } from "../support/scratch-folder.ts";
import { CLEAN, FAULTY, helmproof, project } from "./run.ts";

const takesBytecode = (...flags: string[]): boolean => {
  const code = 'import("./bin/check-script.js").then((m) => console.log(m.compileCheck().cachedDataRejected))';
  return execFileSync(process.execPath, [...flags, "--eval", code], { encoding: "utf8" }) === "false\n";
};

it("starts a check from the build's bytecode, and reports the same where V8 refuses that", async () => {
  const flag = "--max-old-space-size=999";
  expect([takesBytecode(), takesBytecode(flag)]).toEqual([true, false]);
  const folder = project({ "infra/main.tf": FAULTY });
  const usual = await helmproof(folder, ["check", "--format=json"]);
  expect(usual).toMatchObject({ status: 1, stderr: "" });
  expect(await helmproof(folder, ["check", "--format=json"], { NODE_OPTIONS: flag })).toEqual(usual);
});

it("asks the helm on PATH for its version once", async () => {
  const bin = scratchFolder();
  const launcher = `#!/bin/sh\necho "$1" >> "${bin}/log"\nexec "${process.env.HELM_BIN}" "$@"\n`;
  writeFileSync(join(bin, "helm"), launcher, { mode: 0o755 });
  const env = { HELM_BIN: undefined, PATH: `${bin}${delimiter}${process.env.PATH}` };
  expect(await helmproof(project({ "infra/main.tf": CLEAN }), ["check"], env)).toMatchObject({ status: 0 });
  expect(readFileSync(join(bin, "log"), "utf8")).toBe("version\ntemplate\n");
});
