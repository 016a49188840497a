import { type Job as BullJob, Queue as BullQueue, DelayedError, Worker } from "bullmq";
import type { Redis } from "ioredis";
import type { Logger } from "pino";
import { atMost } from "../at-most.ts";
import { Attempts } from "./attempts.ts";
import { JOB_VERSION, type Job, jobKey, mergeJobs } from "./job.ts";
import { RedisMarks } from "./marks.ts";
import { type Depth, type Handler, JOBS_AT_ONCE, placeInLine, type Queue, type Retry } from "./queue.ts";

const NAME = "reviews";
const PREFIX = "helmproof";
/** A dead worker's jobs pass to another after about this long. */
const LOCK_MS = 10_000;
const WATCH_MS = 1000;
const INBOX_SECONDS = 7 * 24 * 3600;
/** During an upgrade, a job in another release's format waits this long for a worker that can read it. */
const UPGRADE_MS = 10 * 60_000;
const FLUSH_MS = 2000;
/** These attempts are for Redis's own errors. The handler decides about all others. */
const TICKET_OPTIONS = { attempts: 5, backoff: LOCK_MS, removeOnComplete: true, removeOnFail: 100 };

/**
 * BullMQ holds at most one running and one waiting ticket for each key, and drops further ones. So the jobs
 * themselves wait in a list for that key, its inbox, and the worker moves them onto the ticket.
 */
interface Ticket {
  readonly key: string;
  readonly job?: Job;
}

const inboxOf = (key: string): string => `${PREFIX}:inbox:${key}`;

export class RedisQueue implements Queue {
  readonly marks: RedisMarks;
  readonly #tickets: BullQueue<Ticket>;
  readonly #attempts = new Attempts();
  readonly #adding = new Set<Promise<void>>();
  #worker: Worker<Ticket> | undefined;

  constructor(
    private readonly redis: Redis,
    private readonly log: Logger,
  ) {
    this.marks = new RedisMarks(redis);
    this.#tickets = new BullQueue(NAME, { connection: redis, prefix: PREFIX, streams: { events: { maxLen: 100 } } });
    this.#tickets.on("error", (err) => this.#onError(err));
  }

  add(job: Job): Promise<void> {
    const adding = this.#add(job).finally(() => this.#adding.delete(adding));
    this.#adding.add(adding);
    return adding;
  }

  work(handler: Handler): void {
    this.#worker = new Worker<Ticket>(NAME, (ticket, token = "") => this.#process(ticket, token, handler), {
      connection: this.redis,
      prefix: PREFIX,
      concurrency: JOBS_AT_ONCE,
      lockDuration: LOCK_MS,
      stalledInterval: LOCK_MS / 4,
      runRetryDelay: 1000,
      // The handler gives up on a job that kills its workers, since it can still complete the check.
      maxStalledCount: 100,
    });
    this.#worker.on("error", (err) => this.#onError(err));
    this.#worker.on("failed", (ticket, err) =>
      this.log.error({ err, key: ticket?.data.key }, "the queue failed a job"),
    );
  }

  async depth(): Promise<Depth | undefined> {
    if (this.redis.status !== "ready") return undefined;
    const counts = await this.#tickets.getJobCounts("waiting", "prioritized", "delayed", "active");
    const { waiting = 0, prioritized = 0, delayed = 0, active = 0 } = counts;
    return { waiting: waiting + prioritized, delayed, active };
  }

  async close(drainMs: number): Promise<void> {
    if (this.#worker) await this.#attempts.drain(this.#worker.close(), drainMs);
    await atMost(FLUSH_MS, Promise.allSettled(this.#adding));
    await atMost(FLUSH_MS, this.#tickets.close());
    this.redis.disconnect();
  }

  async #add(job: Job): Promise<void> {
    const key = jobKey(job);
    const [priority] = await Promise.all([
      placeInLine(job, this.marks),
      this.redis.rpush(inboxOf(key), JSON.stringify(job)),
      this.redis.expire(inboxOf(key), INBOX_SECONDS),
    ]);
    const deduplication = { id: key, keepLastIfActive: true };
    await this.#tickets.add("job", { key }, { ...TICKET_OPTIONS, priority, deduplication });
  }

  async #process(ticket: BullJob<Ticket>, token: string, handler: Handler): Promise<void> {
    const { key, job: carried } = ticket.data;
    const arrived = await this.#readInbox(key);
    const jobs = carried ? [carried, ...arrived] : arrived;
    if (jobs.some((job) => job.version !== JOB_VERSION && Date.now() - job.queuedAt < UPGRADE_MS)) {
      return this.#postpone(ticket, token, LOCK_MS);
    }
    const readable = jobs.filter((job) => job.version === JOB_VERSION);
    if (readable.length < jobs.length) this.log.warn({ key }, "dropped a job in another release's format");
    const job = readable.length > 0 ? readable.reduce(mergeJobs) : undefined;
    await ticket.updateData({ key, job });
    await this.redis.ltrim(inboxOf(key), arrived.length, -1);

    const retry = job && (await this.#attempt(job, ticket, token, handler));
    if (!retry) return;
    if (!(await ticket.extendLock(token, LOCK_MS))) {
      // Redis has lost the ticket, or given it to another worker.
      await this.add(retry.job);
      throw new DelayedError();
    }
    await ticket.updateData({ key, job: retry.job });
    return this.#postpone(ticket, token, retry.delayMs);
  }

  async #attempt(job: Job, ticket: BullJob<Ticket>, token: string, handler: Handler): Promise<Retry | undefined> {
    const confirm = async (): Promise<void> => {
      const [held, arrived] = await Promise.all([ticket.extendLock(token, LOCK_MS), this.#readInbox(jobKey(job))]);
      if (!held) this.#attempts.disown(job);
      for (const later of arrived) if (later.version === JOB_VERSION) this.#attempts.supersede(later);
    };
    const watch = setInterval(() => {
      if (this.redis.status === "ready") confirm().catch((err) => this.#onError(err));
    }, WATCH_MS);
    try {
      return await this.#attempts.run(job, handler, { deaths: ticket.stalledCounter, confirm });
    } finally {
      clearInterval(watch);
    }
  }

  async #readInbox(key: string): Promise<Job[]> {
    return (await this.redis.lrange(inboxOf(key), 0, -1)).map((text) => JSON.parse(text));
  }

  async #postpone(ticket: BullJob<Ticket>, token: string, delayMs: number): Promise<never> {
    await ticket.moveToDelayed(Date.now() + delayMs, token);
    throw new DelayedError();
  }

  /** An outage makes every connection fail again and again. It is logged once, where the queue is opened. */
  #onError(err: unknown): void {
    if (this.redis.status === "ready") this.log.warn({ err }, "the queue reported an error");
  }
}
