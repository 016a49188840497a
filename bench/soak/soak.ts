// Sends many events to the built server while things break around it, then audits what is on the stand-in.
import { mkdtempSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { InvalidArgumentError, Option, program } from "commander";
import { StandIn } from "../../stand-in/stand-in.ts";
import { until } from "../../test/support/processes.ts";
import { quantile } from "../measure.ts";
import { audit } from "./audit.ts";
import { Authors } from "./authors.ts";
import { type Deployment, singleProcess, twoWorkers } from "./deployment.ts";
import { watchMemory } from "./memory.ts";

const ERROR_SHARE = 0.1;
const DUPLICATE_SHARE = 0.2;
const LATE_SHARE = 0.2;
const LATE_MS = 5000;
const ANSWER_MS = 1000;
const DEPLOYMENTS = { shared: twoWorkers, single: singleProcess };

function positive(text: string): number {
  if (Number(text) > 0) return Number(text);
  throw new InvalidArgumentError("Give a number above zero.");
}

const options = program
  .name("npm run soak --")
  .option("--events <count>", "pull request events", positive, 500)
  .option("--installations <count>", "installations that they are spread over", positive, 20)
  .option("--rate <count>", "events in a second", positive, 4)
  .option("--minutes <count>", "the time for the queue to empty after the last event", positive, 5)
  .option("--seed <number>", "for the events", positive, 20_260_101)
  .addOption(new Option("--only <set-up>", "one of the two set-ups").choices(Object.keys(DEPLOYMENTS)))
  .parse()
  .opts<{ events: number; installations: number; rate: number; minutes: number; seed: number; only?: string }>();

for (const [name, deploy] of Object.entries(DEPLOYMENTS)) {
  if (options.only && options.only !== name) continue;
  console.log(`\n${name}: ${options.events} events over ${options.installations} installations`);
  const github = await StandIn.start();
  const deployment = await deploy(github);
  try {
    const problems = await soak(github, deployment);
    console.log(problems.length > 0 ? ["FAILED", ...problems, saveLogs(deployment)].join("\n  ") : "passed");
    if (problems.length > 0) process.exitCode = 1;
  } finally {
    await deployment.close();
    await github.close();
  }
}

async function soak(github: StandIn, deployment: Deployment): Promise<string[]> {
  const authors = new Authors(github, options.installations, options.seed);
  const servers = [...deployment.servers];
  for (const [, server] of servers) {
    await server.start();
    github.webhooks.url ||= server.webhookUrl;
  }
  github.faults.errorShare = ERROR_SHARE;
  const watches = servers.map(([name, server]) => ({ name, stop: watchMemory(server) }));
  const started = Date.now();
  await sendEvents(github, authors, deployment);
  const sent = Date.now();

  const problems = (): string[] => authors.stories.flatMap(audit);
  const isSettled = async (): Promise<boolean> => {
    await sleep(500);
    return problems().length === 0 && (await Promise.all(servers.map(([, one]) => one.isIdle()))).every(Boolean);
  };
  const unsettled = await until("an empty queue", isSettled, options.minutes * 60_000).then(() => [], String);

  row("time", `${seconds(sent - started)} to send, then ${seconds(Date.now() - sent)} to finish`);
  reportWork(github, authors);
  const late = reportWebhooks(github, deployment);
  const growing = watches.flatMap(({ name, stop }) => {
    const { quarters, verdict } = stop();
    row(name, `${quarters.join(", ")} MB resident, by quarter: ${verdict}`);
    return verdict === "growing" ? `The memory of ${name} grew` : [];
  });
  return [unsettled, problems(), late, growing].flat();
}

async function sendEvents(github: StandIn, authors: Authors, { disasters }: Deployment): Promise<void> {
  const pending: Promise<unknown>[] = [];
  let recovered: Promise<unknown> = Promise.resolve();
  for (let count = 1; count <= options.events; count++) {
    const event = authors.act();
    for (let copies = authors.random() < DUPLICATE_SHARE ? 2 : 1; copies > 0; copies--) {
      const delay = authors.random() < LATE_SHARE ? authors.random() * LATE_MS : 0;
      pending.push(sleep(delay).then(() => github.webhooks.deliver(event)));
    }
    const disaster = disasters.find(({ after }) => count === Math.ceil(after * options.events));
    if (disaster) recovered = recovered.then(disaster.strike);
    await sleep(1000 / options.rate);
  }
  await Promise.all([...pending, recovered]);
}

function reportWork({ calls, repositories }: StandIn, { stories }: Authors): void {
  const runs = [...repositories.values()].flatMap(({ checkRuns }) => checkRuns);
  const cancelled = runs.filter(({ conclusion }) => conclusion === "cancelled").length;
  const comments = stories.flatMap(({ pull }) => pull.comments).length;
  row(
    "result",
    `${stories.length} pull requests, ${runs.length} checks (${cancelled} superseded), ${comments} comments`,
  );
  row("API", `${calls.length} calls, of which ${calls.filter(({ status }) => status >= 500).length} failed`);
}

function reportWebhooks({ webhooks: { deliveries } }: StandIn, { missesWebhooks }: Deployment): string[] {
  const times = deliveries.filter(({ status }) => status === 200).map(({ milliseconds }) => milliseconds);
  const spread = `median ${quantile(times, 0.5)} ms, slowest ${quantile(times, 1)} ms`;
  row("webhooks", `${times.length} of ${deliveries.length} answered; ${spread}`);
  return deliveries
    .filter(({ status, milliseconds }) => milliseconds > ANSWER_MS || !(status === 200 || (!status && missesWebhooks)))
    .map(({ status, milliseconds }) => `A webhook got the status ${status} after ${milliseconds} ms`);
}

function saveLogs({ servers }: Deployment): string {
  const folder = mkdtempSync(join(tmpdir(), "helmproof-soak-"));
  for (const [name, { output }] of servers) writeFileSync(join(folder, `${name}.log`), output);
  return `The logs are in ${folder}`;
}

function row(label: string, text: string): void {
  console.log(`  ${label.padEnd(10)}${text}`);
}

function seconds(ms: number): string {
  return `${Math.round(ms / 1000)} s`;
}
