import { execFileSync } from "node:child_process";
import { chmodSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { ensureHelm } from "../../src/helm/binary.ts";

export default async function setup() {
  // Tests of the command line and the server run the built program, so it must match the sources.
  execFileSync(process.execPath, ["scripts/build.js"], { stdio: "inherit" });
  // Settled once, so that no test, and no program that a test starts, has to look for helm or install it.
  process.env.HELM_BIN = await ensureHelm({
    cacheFolder: "node_modules/.cache/helmproof",
    offline: false,
    announce: console.log,
  });
  // The workers are ended by a signal, and so cannot remove the charts that they staged for helm.
  const folder = mkdtempSync(join(tmpdir(), "tests-"));
  // Some tests write as another user.
  chmodSync(folder, 0o711);
  process.env.TMPDIR = folder;
  process.env.XDG_STATE_HOME = join(folder, "state");
  return () => rmSync(folder, { recursive: true, force: true });
}
