import { once } from "node:events";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { createLog } from "../../src/server/log.ts";
import { JOB_VERSION, type Job, newJob } from "../../src/server/queue/job.ts";
import { openQueue } from "../../src/server/queue/open-queue.ts";
import { type Handler, JOBS_AT_ONCE, type Queue } from "../../src/server/queue/queue.ts";
import { connectToRedis } from "../../src/server/queue/redis-connection.ts";
import { until } from "../support/processes.ts";
import { RedisServer, redisProgram } from "../support/redis.ts";

function pull(number: number, { installation = 1, sha = "a", at = 1, rerun = false } = {}) {
  const target = { owner: `owner${installation}`, repo: "infra", number, rerun, seenHeads: [sha] };
  return newJob(installation, `delivery-${sha}`, { kind: "pull", target, push: { sha, at } });
}

async function open(url?: string) {
  const queue = await openQueue(url, createLog("silent"), () => {});
  onTestFinished(() => queue.close(0));
  return queue;
}

const isEmpty = (queue: Queue) =>
  until("an empty queue", async () => Object.values((await queue.depth()) ?? [1]).every((count) => count === 0));

/** Holds each job until it is released or stopped. A stopped job asks for another attempt. */
function holder() {
  const runs: { job: Job; attempt: Parameters<Handler>[1]; release(): void }[] = [];
  let holding = true;
  const handler: Handler = async (job, attempt) => {
    const released = new Promise<void>((release) => runs.push({ job, attempt, release }));
    if (holding) await Promise.race([released, once(attempt.signal, "abort")]);
    return attempt.signal.aborted ? { job, delayMs: 0 } : undefined;
  };
  const releaseAll = () => {
    holding = false;
    for (const run of runs) run.release();
  };
  return { runs, handler, releaseAll, run: (index: number) => until(`run ${index}`, () => runs[index]) };
}

function behavesAsAQueue(create: () => Promise<Queue>) {
  test("merges the jobs that wait for one pull request, and keeps a re-run among them", async () => {
    const [queue, { runs, handler, releaseAll }] = [await create(), holder()];
    for (const job of [pull(1), pull(1, { rerun: true }), pull(1, { sha: "c", at: 3 }), pull(1, { sha: "b", at: 2 })]) {
      await queue.add(job);
    }
    expect(await queue.depth()).toEqual({ waiting: 1, delayed: 0, active: 0 });
    releaseAll();
    queue.work(handler);
    await isEmpty(queue);
    expect(runs.map(({ job }) => job)).toMatchObject([
      { delivery: "delivery-c", task: { push: { sha: "c" }, target: { rerun: true, seenHeads: ["a", "c", "b"] } } },
    ]);
  });

  test("runs a job that came during another of its pull request afterwards, and others meanwhile", async () => {
    const [queue, { runs, handler, run }] = [await create(), holder()];
    queue.work(handler);
    await queue.add(pull(1));
    const first = await run(0);
    await queue.add(pull(1, { rerun: true }));
    await queue.add(pull(1));
    await queue.add(pull(2));
    expect((await run(1)).job.task).toMatchObject({ target: { number: 2 } });
    expect(runs).toHaveLength(2);
    first.release();
    expect((await run(2)).job.task).toMatchObject({ target: { number: 1, rerun: true } });
  });

  test("stops a job for a newer push, and not for a late or a repeated one", async () => {
    const [queue, { handler, run }] = [await create(), holder()];
    queue.work(handler);
    await queue.add(pull(1, { sha: "b", at: 2 }));
    const { attempt } = await run(0);
    await queue.add(pull(1, { sha: "a", at: 1 }));
    await queue.add(pull(1, { sha: "b", at: 2 }));
    await queue.add(pull(2, { sha: "z", at: 9 }));
    await run(1);
    await attempt.confirm();
    expect(attempt.signal.aborted).toBe(false);

    await queue.add(pull(1, { sha: "c", at: 3 }));
    expect((await run(2)).job.task).toMatchObject({ push: { sha: "c" } });
    expect(attempt.signal.reason).toBe("superseded");
  });

  test("lets a quiet installation pass a busy one", async () => {
    const [queue, { handler, run }] = [await create(), holder()];
    queue.work(handler);
    for (let number = 1; number <= 60; number++) await queue.add(pull(number));
    const last = await run(JOBS_AT_ONCE - 1);
    await queue.add(pull(1, { installation: 2 }));
    last.release();
    expect((await run(JOBS_AT_ONCE)).job.installation).toBe(2);
  });

  test("tries a job again after its delay, as the handler changed it", async () => {
    const queue = await create();
    const failures: number[] = [];
    queue.work(async (job) => {
      failures.push(job.failures);
      return { job: { ...job, failures: job.failures + 1 }, delayMs: job.failures < 2 ? 10 : 3600_000 };
    });
    await queue.add(pull(1));
    await until("the long delay", async () => failures.length === 3 && (await queue.depth())?.delayed === 1);
    expect(failures).toEqual([0, 1, 2]);
  });

  test("lets a running job finish when it closes", async () => {
    const [queue, { handler, run }] = [await create(), holder()];
    queue.work(handler);
    await queue.add(pull(1));
    const { attempt, release } = await run(0);
    const closed = queue.close(60_000);
    release();
    await closed;
    expect(attempt.signal.aborted).toBe(false);
  });

  test("keeps marks until they expire or are cleared", async () => {
    const { marks } = await create();
    expect([await marks.claim("a", 60_000), await marks.claim("a", 60_000)]).toEqual([true, false]);
    expect([await marks.count("b", 60_000), await marks.count("b", 60_000)]).toEqual([1, 2]);
    expect(await marks.remaining("a")).toBeGreaterThan(1000);
    await marks.clear("a");
    expect(await marks.remaining("a")).toBe(0);
    await marks.set("b", 1);
    await until("the mark to expire", () => marks.claim("b", 1000));
  });
}

describe("in one process", () => behavesAsAQueue(() => open()));

describe.skipIf(!redisProgram)("on Redis", () => {
  let redis: RedisServer;
  let databases = 0;
  const freshUrl = () => `${redis.url}/${databases++}`;
  beforeAll(async () => {
    redis = await RedisServer.create();
  });
  afterAll(() => redis.kill());

  behavesAsAQueue(() => open(freshUrl()));

  test("hands a job that outlasts the shutdown to another worker", async () => {
    const url = freshUrl();
    const [leaving, staying, { handler, run }] = [await open(url), await open(url), holder()];
    leaving.work(handler);
    await leaving.add(pull(1, { rerun: true }));
    const { attempt } = await run(0);
    staying.work(handler);
    await leaving.close(0);
    expect(attempt.signal.reason).toBe("shutdown");
    expect(await run(1)).toMatchObject({ job: { failures: 0, task: { target: { rerun: true } } } });
  });

  test("stops a job whose lock Redis has lost, and queues it anew", async () => {
    const url = freshUrl();
    const [queue, { handler, run }] = [await open(url), holder()];
    queue.work(handler);
    await queue.add(pull(1));
    const { attempt } = await run(0);
    const client = await connectToRedis(url);
    await client.flushdb().finally(() => client.disconnect());
    await attempt.confirm();
    expect(attempt.signal.reason).toBe("lock-lost");
    expect((await run(1)).job.task).toMatchObject({ target: { number: 1 } });
  });

  test("leaves a job in another release's format to that release, but not for ever", async () => {
    const [queue, { runs, handler, releaseAll }] = [await open(freshUrl()), holder()];
    await queue.add({ ...pull(1), version: JOB_VERSION + 1 });
    await queue.add({ ...pull(2), version: JOB_VERSION + 1, queuedAt: 0 });
    await queue.add({ ...pull(3), version: JOB_VERSION + 1, queuedAt: 0 });
    await queue.add(pull(3));
    releaseAll();
    queue.work(handler);
    await until("one delayed job", async () => {
      const { waiting, active, delayed } = (await queue.depth()) ?? {};
      return waiting === 0 && active === 0 && delayed === 1;
    });
    expect(runs.map(({ job }) => job)).toMatchObject([{ version: JOB_VERSION, task: { target: { number: 3 } } }]);
  });
});
