import { expect, test } from "vitest";
import { checkRunEvent, mergeGroupEvent, pullEvent } from "../../stand-in/events.ts";
import { Refusal } from "../../stand-in/records.ts";
import { until } from "../support/processes.ts";
import { clean, completedCheck, faulty } from "../support/releases.ts";
import { idle, scene } from "../support/running-app.ts";

const REVIEW = /^POST .*\/reviews$/;
const NEW_CHECK = /^POST .*\/check-runs$/;

test("failed reads and lost replies end in one review and one check", async () => {
  const { github, startServer, openPull } = await scene();
  const server = await startServer();
  github.faults.fail(/access_tokens$/);
  github.faults.fail(/\/compare\//, "dropped");
  github.faults.fail(REVIEW, "lost");
  github.faults.fail(NEW_CHECK, "dropped");
  const pull = await openPull(faulty());
  expect((await completedCheck(pull)).conclusion).toBe("failure");
  await idle(server);
  expect([pull.checks.length, pull.reviews.length, pull.comments.length]).toEqual([1, 1, 1]);
  expect(github.calls.filter(({ call }) => REVIEW.test(call))).toHaveLength(1);
});

test("a list of comments that breaks off is not taken for an empty one", async () => {
  const { startServer, openPull, deliver, inFront } = await scene();
  let answersToBreak = 0;
  const GHE_HOST = await inFront(({ url }, response) => {
    if (answersToBreak === 0 || !url?.includes("/comments")) return false;
    answersToBreak--;
    response.writeHead(200, { "content-type": "application/json" }).write("[", () => response.destroy());
    return true;
  });
  await startServer({ GHE_HOST });
  const pull = await openPull(faulty());
  const first = await completedCheck(pull);
  answersToBreak = 1;
  await deliver(checkRunEvent(pull.repository, first));
  await completedCheck(pull, 2);
  expect([answersToBreak, pull.comments.length]).toEqual([0, 1]);
});

test("a job that GitHub keeps refusing ends in a neutral check with the reason", async () => {
  const { github, startServer, openPull } = await scene();
  const server = await startServer();
  github.faults.fail(/\/compare\//, new Refusal(404, "Not Found"), 99);
  const check = await completedCheck(await openPull(faulty()));
  expect(check).toMatchObject({ conclusion: "neutral", summary: expect.stringContaining("status 404") });
  await idle(server);
  expect(github.calls.filter(({ call }) => call.includes("/compare/"))).toHaveLength(3);
  expect(await server.metrics()).toMatchObject({ helmproof_jobs_abandoned_total: 1 });
});

test.each(["primary", "secondary"] as const)("a %s rate limit pauses its installation alone", async (kind) => {
  const { github, startServer, newPull, openPull, deliver } = await scene();
  const server = await startServer();
  const [paused, resumed] = [newPull(clean()), newPull(clean())];
  github.faults.limit(paused.repository.installation.id, kind, 3000);
  github.faults.limit(resumed.repository.installation.id, kind, 2);
  await deliver(pullEvent(paused, "opened"));
  await until("the pause", () => server.logs("will try again").length > 0);
  // More than the process has slots for.
  for (let count = 0; count < 20; count++) await deliver(pullEvent(paused.repository.openPull(clean()), "opened"));
  await deliver(pullEvent(resumed, "opened"));

  expect((await completedCheck(await openPull(clean()))).conclusion).toBe("success");
  expect((await completedCheck(resumed)).conclusion).toBe("success");
  expect([github.faults.callsDuringLimits, paused.repository.checkRuns]).toEqual([0, []]);
  expect(await server.metrics()).toMatchObject({ 'helmproof_queue_jobs{state="delayed"}': 21 });
});

test("a review that a 429 refused is posted later, once", async () => {
  const { github, startServer, openPull } = await scene();
  await startServer();
  github.faults.fail(REVIEW, new Refusal(429, "Too many requests", { "retry-after": "2" }));
  const pull = await openPull(faulty());
  expect((await completedCheck(pull)).conclusion).toBe("failure");
  const refused = github.calls.findIndex(({ status }) => status === 429);
  expect(Number(github.calls[refused + 1]?.at) - Number(github.calls[refused]?.at)).toBeGreaterThanOrEqual(1990);
  expect(pull.reviews).toHaveLength(1);
});

test("after a kill, it finds what it had begun and what it missed, and repeats nothing", async () => {
  const { github, startServer, newPull, openPull, hold } = await scene();
  const server = await startServer();
  const done = await openPull(faulty());
  await completedCheck(done);

  const held = hold(REVIEW);
  const begun = await openPull(faulty());
  const release = await held;
  await server.stop("SIGKILL");
  release();
  const [missed, stale] = [newPull(faulty()), newPull(faulty())];
  stale.updatedAt = new Date(0);
  const group = done.repository.enqueue(done);
  await github.webhooks.deliver(mergeGroupEvent(done.repository, group));

  await server.start();
  await Promise.all([completedCheck(begun), completedCheck(missed)]);
  await idle(server);
  for (const pull of [done, begun, missed]) {
    expect([pull.checks.map((run) => run.conclusion), pull.comments.length]).toEqual([["failure"], 1]);
  }
  expect(done.repository.checksOf(group.head)).toMatchObject([{ conclusion: "failure" }]);
  expect(stale.checks).toEqual([]);
});

test("after a kill, it closes the check that it left open on a head that has moved since", async () => {
  const { startServer, openPull, hold } = await scene();
  const server = await startServer();
  const held = hold(/\/compare\//);
  const pull = await openPull(faulty());
  const release = await held;
  const left = await until("an open check", () => pull.checks[0]);
  await server.stop("SIGKILL");
  release();
  pull.push(clean());
  await server.start();
  await completedCheck(pull);
  await idle(server);
  expect(left.conclusion).toBe("cancelled");
});

test("on SIGTERM it stops listening, finishes its review, and exits with 0", async () => {
  const { startServer, openPull, hold } = await scene();
  const server = await startServer({ HELMPROOF_DRAIN_SECONDS: "100" });
  const held = hold(/\/compare\//);
  const pull = await openPull(faulty());
  const release = await held;
  const exit = server.stop("SIGTERM");
  await until("a closed port", () => fetch(`${server.url}/healthz`).then(() => false, Boolean));
  release();
  expect(await exit).toBe(0);
  expect([pull.checks.map((run) => run.conclusion), pull.comments.length]).toEqual([["failure"], 1]);
});

test("in advisory mode it reports in the check alone, and does not fail it", async () => {
  const { startServer, openPull } = await scene();
  await startServer({ HELMPROOF_ADVISORY: "true" });
  const pull = await openPull(faulty());
  const { conclusion, annotations } = await completedCheck(pull);
  expect([conclusion, annotations.map(({ path }) => path), pull.reviews]).toEqual(["neutral", ["web.tf"], []]);
});
