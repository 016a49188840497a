import { spawn } from "node:child_process";
import { existsSync, readdirSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { expect, it } from "vitest";
import { endingWithUs, endProcess, until } from "../support/processes.ts";
import { scratchFolder } from "../support/scratch-folder.ts";
import { CLEAN, project } from "./run.ts";

it.each([
  ["SIGINT", 130],
  ["SIGTERM", 143],
  ["SIGHUP", 129],
])("%s during a render leaves no copy of the chart", async (signal, status) => {
  const [folder, TMPDIR] = [scratchFolder(), scratchFolder()];
  const [HELM_BIN, started] = [join(folder, "helm"), join(folder, "started")];
  const waits = `[ "$1" = template ] || exit 0\n: > ${started}\nwhile [ -e ${started} ]; do /bin/sleep 0.1; done`;
  writeFileSync(HELM_BIN, `#!/bin/sh\n${waits}\n`, { mode: 0o755 });
  const env = { ...process.env, HELM_BIN, TMPDIR, HELMPROOF_CACHE: scratchFolder() };
  const options = { cwd: project({ "infra/main.tf": CLEAN }), env, stdio: "ignore" };
  const child = endingWithUs(spawn(process.execPath, [resolve("bin/helmproof.js"), "check", "--offline"], options));
  await until("the render", () => existsSync(started));
  expect(readdirSync(TMPDIR, { recursive: true }).join()).toContain("Chart.yaml");
  expect([await endProcess(child, signal), readdirSync(TMPDIR)]).toEqual([status, []]);
});
