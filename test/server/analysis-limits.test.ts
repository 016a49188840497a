import { execFileSync } from "node:child_process";
import { readdirSync, writeFileSync } from "node:fs";
import { open } from "node:fs/promises";
import { join } from "node:path";
import { expect, test } from "vitest";
import { pullEvent } from "../../stand-in/events.ts";
import { until } from "../support/processes.ts";
import { clean, completedCheck, faulty } from "../support/releases.ts";
import { scene } from "../support/running-app.ts";
import { scratchFolder } from "../support/scratch-folder.ts";
import { helmBinary } from "../support/server-process.ts";

/** The real helm, but for a release named `stuck`, where it hangs and holds a named pipe open until it dies. */
async function stickingHelm() {
  const folder = scratchFolder();
  const [HELM_BIN, pipe] = [join(folder, "helm"), join(folder, "pipe")];
  execFileSync("mkfifo", [pipe]);
  const stick = `input=$(/bin/cat)\ncase "$input" in *'"stuck"'*) exec /bin/sleep 600 3> ${pipe};; esac`;
  writeFileSync(HELM_BIN, `#!/bin/sh\n${stick}\nprintf %s "$input" | "${await helmBinary()}" "$@"\n`, { mode: 0o755 });
  const stuck = async () => {
    const held = await open(pipe);
    return { death: held.readFile().finally(() => held.close()) };
  };
  return { HELM_BIN, stuck };
}

test("an analysis past its time ends in a neutral check and leaves no helm, and the next one works", async () => {
  const [{ startServer, openPull }, { HELM_BIN, stuck }] = [await scene(), await stickingHelm()];
  await startServer({ HELM_BIN, HELMPROOF_THREADS: "1", HELMPROOF_ANALYSIS_SECONDS: "15" });
  const pull = await openPull(clean("stuck"));
  const { death } = await stuck();
  const next = await openPull(faulty());
  const summary = expect.stringContaining("took longer than the limit of 15 s");
  expect(await completedCheck(pull)).toMatchObject({ conclusion: "neutral", summary });
  expect((await completedCheck(next)).conclusion).toBe("failure");
  await death;
});

test("a newer push ends the older one's analysis", async () => {
  const [{ startServer, openPull, deliver }, { HELM_BIN, stuck }] = [await scene(), await stickingHelm()];
  const TMPDIR = scratchFolder();
  await startServer({ HELM_BIN, HELMPROOF_THREADS: "1", TMPDIR });
  const pull = await openPull(clean("stuck"));
  const { death } = await stuck();
  await until("a running check", () => pull.checks[0]);
  pull.forcePush(clean());
  await deliver(pullEvent(pull, "synchronize"));
  expect((await completedCheck(pull)).conclusion).toBe("success");
  await until("the old check to end", () => pull.repository.checksOf(pull.previousHead)[0]?.conclusion === "cancelled");
  await death;
  await until("its copy of the chart to go", () => readdirSync(TMPDIR).length === 1);
});

test("a server that is killed takes its helm processes and its copies of charts with it", async () => {
  const [{ startServer, openPull }, { HELM_BIN, stuck }] = [await scene(), await stickingHelm()];
  const TMPDIR = scratchFolder();
  const server = await startServer({ HELM_BIN, TMPDIR });
  await openPull(clean("stuck"));
  const { death } = await stuck();
  expect(readdirSync(TMPDIR, { recursive: true }).join()).toContain("Chart.yaml");
  await server.stop("SIGKILL");
  await expect(death).resolves.toHaveLength(0);
  expect(readdirSync(TMPDIR)).toEqual([]);
});

const manyItems = (name: string) => [`${name}.tf`, `locals {\n  ${name} = [${"1,".repeat(2_000_000)}]\n}\n`];
/** One allocation of this size past a thread's limit can abort its whole process. */
const largeStrings = `locals {
  seed  = "${"é€".repeat(500_000)}"
  large = [for index in range(200) : upper("\${index}${"${local.seed}".repeat(15)}")]
}

resource "kubernetes_manifest" "large" {
  manifest = { size = length(local.large) }
}
`;

test.each([
  ["many small values", Object.fromEntries(["a", "b", "c"].map(manyItems))],
  ["a few large ones", { "large.tf": largeStrings }],
])("an analysis that fills its memory with %s ends in a neutral check, and the next one works", async (_, files) => {
  const { startServer, openPull } = await scene();
  await startServer({ HELMPROOF_THREADS: "1", HELMPROOF_ANALYSIS_MEGABYTES: "128" });
  const pull = await openPull({ ...clean(), ...files });
  const summary = expect.stringContaining("more than the limit of 128 MB of memory");
  expect(await completedCheck(pull)).toMatchObject({ conclusion: "neutral", summary });
  expect((await completedCheck(await openPull(faulty()))).conclusion).toBe("failure");
});
