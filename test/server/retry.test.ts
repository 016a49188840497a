import { expect, test } from "vitest";
import { createLog } from "../../src/server/log.ts";
import { Metrics } from "../../src/server/metrics.ts";
import { type Job, newJob } from "../../src/server/queue/job.ts";
import { MemoryMarks } from "../../src/server/queue/marks.ts";
import { withRetries } from "../../src/server/retry.ts";

const outage = () => Promise.reject(Object.assign(new Error("Bad gateway"), { status: 502 }));

/** Runs a job that always fails to its end, without the waits. */
async function playOut({ deaths = 0, giveUp = async (): Promise<void> => {} }) {
  const story = { runs: 0, reasons: new Set<string>(), seconds: [] as number[] };
  const handler = withRetries(
    {
      run: () => outage().finally(() => story.runs++),
      giveUp: (_job, _attempt, _log, reason) => giveUp().finally(() => story.reasons.add(reason)),
    },
    new MemoryMarks(),
    new Metrics(),
    createLog("silent"),
  );
  const attempt = { deaths, signal: new AbortController().signal, stop() {}, async confirm() {} };
  let job: Job | undefined = newJob(1, "delivery", { kind: "pull", target: { owner: "a", repo: "b", number: 1 } });
  while (job) {
    const retry = await handler(job, attempt);
    if (retry) story.seconds.push(retry.delayMs / 1000);
    job = retry?.job;
  }
  return story;
}

test("an outage is waited out with growing delays, and then the pull request is told", async () => {
  const { runs, reasons, seconds } = await playOut({});
  expect([runs, ...reasons]).toEqual([8, "Calls to GitHub kept failing (status 502)."]);
  const shares = [1, 2, 4, 8, 16, 32, 60].map((least, index) => Number(seconds[index]) / least);
  expect(shares.filter((share) => !(share >= 1 && share <= 1.25))).toEqual([]);
});

test("while even that fails, the review itself is still tried, but not for ever", async () => {
  expect((await playOut({ giveUp: outage })).runs).toBe(20);
});

test("a job that keeps killing its worker is not run again", async () => {
  const { runs, reasons } = await playOut({ deaths: 3 });
  expect([runs, ...reasons]).toEqual([0, "The server stopped each time it tried."]);
});
