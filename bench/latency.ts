// Times a warm server from a webhook to its posted review, side by side with another command on the same folder.
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { program } from "commander";
import { folderWorkspace } from "../src/workspace/folder.ts";
import { filesBelow } from "../src/workspace/workspace.ts";
import { pullEvent } from "../stand-in/events.ts";
import type { Files } from "../stand-in/git.ts";
import type { Repository } from "../stand-in/repository.ts";
import { StandIn } from "../stand-in/stand-in.ts";
import { completedCheck } from "../test/support/releases.ts";
import { ServerProcess } from "../test/support/server-process.ts";
import { measure, quantile } from "./measure.ts";

const WARM_UPS = 3;
/** Long enough that one review does not wait in the throttle for the one before it. */
const QUIET_MS = 3000;
const TARGET = 0.25;

const { charts, compare, runs } = program
  .name("npm run bench:latency --")
  .argument("<folder>", "Terraform with a fault, or a case that has it in input/")
  .option("--compare <command>", "a shell command, which gets the Terraform folder as its last argument")
  .option("--charts <folder>", "charts, as for `helmproof check`", process.env.HELMPROOF_CHARTS)
  .option("--runs <count>", "timed runs", (text) => Number.parseInt(text, 10) || 1, 5)
  .parse()
  .opts<{ charts?: string; compare?: string; runs: number }>();
const given = resolve(program.args[0] ?? ".");
const folder = existsSync(join(given, "input")) ? join(given, "input") : given;
const workspace = folderWorkspace(folder);
const files: Files = Object.fromEntries(
  [...filesBelow(workspace, ".")].map((path) => [path, workspace.read(path) ?? ""]),
);

const github = await StandIn.start();
const server = await ServerProcess.create({ ...github.env, HELMPROOF_CHARTS: charts && resolve(charts) });
try {
  github.webhooks.url = (await server.start()).webhookUrl;
  const newRepository = (): Repository => github.createRepository(`owner${github.repositories.size}/infra`);
  for (let run = 0; run < WARM_UPS; run++) await timeReview(newRepository());

  const times = { fresh: [] as number[], again: [] as number[], compared: [] as number[] };
  for (let run = 0; run < runs; run++) {
    // Nothing is remembered from one owner for another, so each first review fetches and renders everything.
    const repository = newRepository();
    times.fresh.push(await timeReview(repository));
    await sleep(QUIET_MS);
    times.again.push(await timeReview(repository));
    if (compare) times.compared.push(await timeCommand(compare));
  }
  print("A new repository", times.fresh, times.compared);
  print("The same change again", times.again, times.compared);
  if (compare) print(compare, times.compared, []);
  if (quantile(times.fresh, 0.5) > TARGET * quantile(times.compared, 0.5)) process.exitCode = 1;
} finally {
  await server.dispose();
  await github.close();
}

async function timeReview(repository: Repository): Promise<number> {
  const pull = repository.openPull(files);
  const { at } = await github.webhooks.deliver(pullEvent(pull, "opened"));
  const { summary } = await completedCheck(pull);
  const posted = github.calls.findLast(({ call }) => call.startsWith("POST") && call.endsWith("/reviews"));
  assert.ok(posted && pull.comments.length > 0, `No review was posted: ${summary}`);
  const unchecked = Object.keys(await server.metrics()).filter((name) => name.includes('reason="chart-'));
  assert.deepEqual(unchecked, [], `The chart was not rendered. Is it in --charts? ${summary}`);
  return (posted.at - at.getTime()) / 1000;
}

async function timeCommand(command: string): Promise<number> {
  const { status, stderr, seconds } = await measure(["sh", "-c", `${command} "$1"`, "sh", folder], ".");
  assert.equal(status, 0, `${command} failed: ${stderr}`);
  return seconds;
}

function print(label: string, times: readonly number[], compared: readonly number[]): void {
  const [median, slowest] = [quantile(times, 0.5), quantile(times, 1)];
  const ratio = compared.length > 0 ? `, ${(median / quantile(compared, 0.5)).toFixed(2)} x (at most ${TARGET})` : "";
  console.log(`${label}: median ${median.toFixed(2)} s, slowest ${slowest.toFixed(2)} s${ratio}`);
}
