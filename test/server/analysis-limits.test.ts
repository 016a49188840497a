import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { pullEvent } from "../../stand-in/events.ts";
import { until } from "../support/processes.ts";
import { clean, completedCheck, faulty } from "../support/releases.ts";
import { scene } from "../support/running-app.ts";
import { scratchFolder } from "../support/scratch-folder.ts";
import { helmBinary } from "../support/server-process.ts";

/** The real helm, but for a release named `stuck`, where it notes its process id and hangs. */
async function stickingHelm() {
  const folder = scratchFolder();
  const [HELM_BIN, note] = [join(folder, "helm"), join(folder, "pid")];
  const stick = `case " $* " in *" stuck "*) echo $$ > ${note}; exec /bin/sleep 100;; esac`;
  writeFileSync(HELM_BIN, `#!/bin/sh\n${stick}\nexec "${await helmBinary()}" "$@"\n`, { mode: 0o755 });
  return { HELM_BIN, stuck: () => until("helm", () => existsSync(note) && Number(readFileSync(note, "utf8"))) };
}

/** Signal 0 also finds a process that has ended and was never reaped. */
function isGone(pid: number): boolean {
  try {
    return !process.kill(pid, 0);
  } catch {
    return true;
  }
}

test("an analysis past its time ends in a neutral check and leaves no helm, and the next one works", async () => {
  const [{ startServer, openPull }, { HELM_BIN, stuck }] = [await scene(), await stickingHelm()];
  await startServer({ HELM_BIN, HELMPROOF_THREADS: "1", HELMPROOF_ANALYSIS_SECONDS: "15" });
  const pull = await openPull(clean("stuck"));
  const pid = Number(await stuck());
  const next = await openPull(faulty());
  const summary = expect.stringContaining("took longer than the limit of 15 s");
  expect(await completedCheck(pull)).toMatchObject({ conclusion: "neutral", summary });
  expect((await completedCheck(next)).conclusion).toBe("failure");
  await until("helm to be gone", () => isGone(pid));
});

test("a newer push ends the older one's analysis", async () => {
  const [{ startServer, openPull, deliver }, { HELM_BIN, stuck }] = [await scene(), await stickingHelm()];
  await startServer({ HELM_BIN, HELMPROOF_THREADS: "1" });
  const pull = await openPull(clean("stuck"));
  const pid = Number(await stuck());
  await until("a running check", () => pull.checks[0]);
  pull.forcePush(clean());
  await deliver(pullEvent(pull, "synchronize"));
  expect((await completedCheck(pull)).conclusion).toBe("success");
  await until("the old check to end", () => pull.repository.checksOf(pull.previousHead)[0]?.conclusion === "cancelled");
  await until("helm to be gone", () => isGone(pid));
});

test("an analysis past its memory ends in a neutral check, and the next one works", async () => {
  const { startServer, openPull } = await scene();
  await startServer({ HELMPROOF_THREADS: "1", HELMPROOF_ANALYSIS_MEGABYTES: "128" });
  const large = (name: string) => [`${name}.tf`, `locals {\n  ${name} = [${"1,".repeat(2_000_000)}]\n}\n`];
  const pull = await openPull({ ...clean(), ...Object.fromEntries(["a", "b", "c"].map(large)) });
  const summary = expect.stringContaining("more than the limit of 128 MB of memory");
  expect(await completedCheck(pull)).toMatchObject({ conclusion: "neutral", summary });
  expect((await completedCheck(await openPull(faulty()))).conclusion).toBe("failure");
});
