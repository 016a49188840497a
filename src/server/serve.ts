import { once } from "node:events";
import type { Logger } from "pino";
import type { Probot } from "probot";
import { ensureHelm } from "../helm/binary.ts";
import { type SourceSettings, sourceSettingsFromEnv } from "../sources/settings.ts";
import { Analysts } from "./analysis/analysts.ts";
import { atMost } from "./at-most.ts";
import { keepCatchingUp, requestCatchUp } from "./catch-up.ts";
import { Clients } from "./client/clients.ts";
import { configureProbot, fetchFor } from "./client/probot.ts";
import { listenForEvents } from "./events.ts";
import { JobRunner } from "./job-runner.ts";
import { createLog } from "./log.ts";
import { Metrics } from "./metrics.ts";
import { type Job, logFields } from "./queue/job.ts";
import { openQueue } from "./queue/open-queue.ts";
import type { Queue } from "./queue/queue.ts";
import { withRetries } from "./retry.ts";
import { loadEnvFile, readSettings, type Settings } from "./settings.ts";
import { CONNECTION_LIMITS, createWebServer } from "./web.ts";

/** While Redis is away, a webhook is answered after this long, and its job waits in memory. */
const ENQUEUE_MS = 250;
const LAST_WEBHOOKS_MS = 1000;

/** What a process has, whatever its role. */
interface Base {
  readonly settings: Settings;
  readonly log: Logger;
  readonly queue: Queue;
  readonly metrics: Metrics;
}

/** Runs the App until SIGTERM or SIGINT. If it cannot start, the error's message says how to mend that. */
export async function serve(): Promise<void> {
  loadEnvFile();
  const settings = readSettings(process.env);
  const sources = sourceSettingsFromEnv(process.env);
  const log = createLog(settings.logLevel);
  const helmBinary =
    settings.role === "web" ? undefined : await ensureHelm({ ...sources, announce: (message) => log.info(message) });

  const catchUp = ({ marks }: Queue): void =>
    void requestCatchUp(marks).catch((err) => log.error({ err }, "could not ask for a catch-up"));
  const base = { settings, log, queue: await openQueue(settings.redisUrl, log, catchUp), metrics: new Metrics() };
  const { queue, metrics } = base;
  const fetch = await fetchFor(settings.apiUrl, process.env);
  // Below this level, Probot logs headers, payloads and the bodies of requests.
  const probotLog = log.child({}, { level: settings.logLevel === "error" ? "error" : "warn" });
  const web = createWebServer(configureProbot(settings, probotLog, fetch), settings, probotLog, metrics);

  await using(async (onExit) => {
    let stopWork = async (): Promise<void> => {};
    onExit(() => stopWork());
    onExit(() => queue.close(settings.drainSeconds * 1000));
    const probot = await new Promise<Probot>((resolve, reject) => web.load(resolve).catch(reject));
    listenForEvents(probot, (job) => enqueue(job, base));
    if (settings.metricsPort) {
      const server = await metrics.listen(settings.metricsHost, settings.metricsPort, queue);
      onExit(async () => server.close().closeAllConnections());
    }
    const server = Object.assign(await web.start(), CONNECTION_LIMITS);
    onExit(() => atMost(LAST_WEBHOOKS_MS, web.stop()).finally(() => server.closeAllConnections()));

    // Only now is nothing missed any more.
    catchUp(queue);
    if (helmBinary) stopWork = startWork(base, new Clients(probot, fetch, queue.marks, metrics), helmBinary, sources);
    const { role, host, port, redisUrl } = settings;
    log.info({ role, host, port, queue: redisUrl ? "redis" : "memory", helm: helmBinary }, "ready");
    const [signal] = await Promise.race([once(process, "SIGTERM"), once(process, "SIGINT")]);
    log.info({ signal }, "stopping");
  });
  log.info("stopped");
}

async function enqueue(job: Job, { queue, log }: Base): Promise<void> {
  const added = queue.add(job).then(
    () => log.info(logFields(job), "queued"),
    (err) => log.error({ ...logFields(job), err }, "could not queue a job; the next catch-up will find it"),
  );
  await atMost(ENQUEUE_MS, added);
}

function startWork(base: Base, clients: Clients, helmBinary: string, sources: SourceSettings): () => Promise<void> {
  const { settings, queue, metrics, log } = base;
  const { threads, analysisSeconds: seconds, analysisMegabytes: megabytes } = settings;
  const analysts = new Analysts(helmBinary, { threads, seconds, megabytes });
  queue.work(withRetries(new JobRunner({ ...base, sources, clients, analysts }), queue.marks, metrics, log));
  const running = new AbortController();
  void keepCatchingUp({ queue, clients, log }, settings.catchUpMinutes * 60_000, running.signal);
  return () => {
    running.abort();
    return analysts.close();
  };
}

/** Undoes what `body` has started, last thing first, however it ends. */
async function using(body: (onExit: (undo: () => Promise<unknown>) => void) => Promise<void>): Promise<void> {
  const undos: (() => Promise<unknown>)[] = [];
  try {
    await body((undo) => undos.unshift(undo));
  } finally {
    for (const undo of undos) await undo();
  }
}
