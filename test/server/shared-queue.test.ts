import { describe, expect, test } from "vitest";
import { pullEvent } from "../../stand-in/events.ts";
import { until } from "../support/processes.ts";
import { redisProgram } from "../support/redis.ts";
import { clean, completedCheck, faulty } from "../support/releases.ts";
import { idle, redisForTest, scene } from "../support/running-app.ts";
import type { Env } from "../support/server-process.ts";

async function cluster() {
  const [app, redis] = [await scene(), await redisForTest()];
  const web = await app.startServer({ REDIS_URL: redis.url, HELMPROOF_ROLE: "web" });
  const startWorker = (env: Env = {}) => app.startServer({ REDIS_URL: redis.url, HELMPROOF_ROLE: "worker", ...env });
  return { ...app, redis, web, startWorker };
}

describe.skipIf(!redisProgram)("one web process and workers", () => {
  test("two workers share the pull requests, review each once, and keep writes a second apart", async () => {
    const { github, web, startWorker, newPull, deliver } = await cluster();
    const workers = [await startWorker(), await startWorker()];
    const first = newPull(faulty());
    const pulls = [first, ...[1, 2, 3].map(() => first.repository.openPull(clean()))];
    await Promise.all([...pulls, ...pulls, ...pulls].map((pull) => deliver(pullEvent(pull, "opened"))));
    await Promise.all(pulls.map((pull) => completedCheck(pull)));
    await idle(web);

    expect(pulls.map((pull) => [pull.checks.length, pull.comments.length]).join(" ")).toBe("1,1 1,0 1,0 1,0");
    const ended = workers.flatMap((worker) => worker.logs("review ended"));
    expect(ended.filter(({ outcome }) => outcome === "reviewed")).toHaveLength(4);
    expect(web.logs("review ended")).toEqual([]);
    // A busy machine can delay any one write, so this looks at the first and the last.
    const times = github.calls.filter(({ call }) => /^(POST|PATCH) \/repos/.test(call)).map(({ at }) => at);
    expect(Math.max(...times) - Math.min(...times)).toBeGreaterThan((times.length - 2) * 1000);
    const atWorker = await github.webhooks.deliver(pullEvent(first, "opened"), { url: workers[0]?.webhookUrl });
    expect(atWorker.status).toBe(404);
  });

  test.each(["SIGTERM", "SIGKILL"] as const)("a worker's review passes to another after %s", async (signal) => {
    const { web, startWorker, openPull, hold } = await cluster();
    const leaving = await startWorker({ HELMPROOF_DRAIN_SECONDS: "0" });
    const held = hold(/\/compare\//);
    const pull = await openPull(faulty());
    const release = await held;
    const staying = await startWorker();
    expect(await leaving.stop(signal)).toBe(signal === "SIGTERM" ? 0 : null);
    release();
    await completedCheck(pull);
    await idle(web);
    expect([pull.checks.map((run) => run.conclusion), pull.comments.length]).toEqual([["failure"], 1]);
    expect(staying.logs("review ended")[0]).toMatchObject({ outcome: "reviewed" });
  });

  test("nothing is lost or doubled when Redis restarts without its data", async () => {
    const { redis, web, startWorker, newPull, openPull, hold } = await cluster();
    const workers = [await startWorker(), await startWorker()];
    const held = hold(/^GET .*\/reviews$/);
    const running = await openPull(faulty());
    const release = await held;
    await redis.kill();
    release();
    const [during, unannounced] = [await openPull(faulty()), newPull(faulty())];
    await redis.start();

    const pulls = [running, during, unannounced];
    await Promise.all(pulls.map((pull) => completedCheck(pull)));
    await idle(web);
    for (const pull of pulls) expect([pull.checks.length, pull.comments.length]).toEqual([1, 1]);
    expect(workers.map((worker) => worker.logs("Redis is back").length)).toEqual([1, 1]);
  });

  test("a rate limit that one worker met holds for the next", async () => {
    const { github, startWorker, newPull, deliver } = await cluster();
    const first = await startWorker();
    const pull = newPull(clean());
    github.faults.limit(pull.repository.installation.id, "secondary", 3000);
    await deliver(pullEvent(pull, "opened"));
    await until("the pause", () => first.logs("will try again").length > 0);
    await first.stop("SIGTERM");
    const next = await startWorker();
    await deliver(pullEvent(pull.repository.openPull(clean()), "opened"));
    await until("the pause", () => next.logs("will try again").some((line) => line.pull === 2));
    expect(github.faults.callsDuringLimits).toBe(0);
  });
});
