import { once } from "node:events";
import type { Logger } from "pino";
import type { Probot } from "probot";
import type { Fetch } from "../github/api/connection.ts";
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
  readonly sources: SourceSettings;
  readonly log: Logger;
  readonly queue: Queue;
  readonly metrics: Metrics;
  readonly fetch: Fetch;
}

type Stop = () => Promise<unknown>;

/** Runs the App until SIGTERM or SIGINT. If it cannot start, the error's message says how to mend that. */
export async function serve(): Promise<void> {
  loadEnvFile();
  const [settings, sources] = [readSettings(process.env), sourceSettingsFromEnv(process.env)];
  const { role, host, port, redisUrl } = settings;
  const log = createLog(settings.logLevel);
  const helm = role === "web" ? undefined : await ensureHelm({ ...sources, announce: (text) => log.info(text) });
  const fetch = await fetchFor(settings.apiUrl, process.env);
  const queue = await openQueue(redisUrl, log, ({ marks }) => requestCatchUp(marks, log));
  const base = { settings, sources, log, queue, fetch, metrics: new Metrics() };

  const stops: { metrics?: Stop; web?: Stop; work?: Stop } = {};
  try {
    stops.metrics = await startMetrics(base);
    const { probot, stop } = await startWeb(base);
    stops.web = stop;
    // Only from now on is no webhook missed.
    requestCatchUp(queue.marks, log);
    stops.work = helm === undefined ? undefined : startWork(base, probot, helm);
    log.info({ role, host, port, queue: redisUrl ? "redis" : "memory", helm }, "ready");
    const [signal] = await Promise.race([once(process, "SIGTERM"), once(process, "SIGINT")]);
    log.info({ signal }, "stopping");
  } finally {
    await stops.web?.();
    await queue.close(settings.drainSeconds * 1000);
    await Promise.all([stops.work?.(), stops.metrics?.()]);
  }
  log.info("stopped");
}

async function startMetrics({ settings, metrics, queue }: Base): Promise<Stop | undefined> {
  if (!settings.metricsPort) return undefined;
  const server = await metrics.listen(settings.metricsHost, settings.metricsPort, queue);
  return async () => server.close().closeAllConnections();
}

async function startWeb(base: Base): Promise<{ probot: Probot; stop: Stop }> {
  const { settings, metrics, fetch } = base;
  // Below this level, Probot logs headers, payloads and the bodies of requests.
  const log = base.log.child({}, { level: settings.logLevel === "error" ? "error" : "warn" });
  const web = createWebServer(configureProbot(settings, log, fetch), settings, log, metrics);
  const probot = await new Promise<Probot>((resolve, reject) => web.load(resolve).catch(reject));
  listenForEvents(probot, (job) => enqueue(job, base));
  const server = Object.assign(await web.start(), CONNECTION_LIMITS);
  return { probot, stop: () => atMost(LAST_WEBHOOKS_MS, web.stop()).finally(() => server.closeAllConnections()) };
}

async function enqueue(job: Job, { queue, log }: Base): Promise<void> {
  const added = queue.add(job).then(
    () => log.info(logFields(job), "queued"),
    (err) => log.error({ ...logFields(job), err }, "could not queue a job; the next catch-up will find it"),
  );
  await atMost(ENQUEUE_MS, added);
}

function startWork(base: Base, probot: Probot, helmBinary: string): Stop {
  const { settings, queue, metrics, log, fetch } = base;
  const clients = new Clients(probot, fetch, queue.marks, metrics);
  const analysts = new Analysts(helmBinary, settings.analysis);
  queue.work(withRetries(new JobRunner({ ...base, clients, analysts }), queue.marks, metrics, log));
  const running = new AbortController();
  void keepCatchingUp({ queue, clients, log }, settings.catchUpMinutes * 60_000, running.signal);
  return () => {
    running.abort();
    return analysts.close();
  };
}
