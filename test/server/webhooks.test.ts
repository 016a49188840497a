import { afterAll, beforeAll, expect, test } from "vitest";
import { LIMITS } from "../../src/limits.ts";
import { checkRunEvent, checkSuiteEvent, mergeGroupEvent, pullEvent } from "../../stand-in/events.ts";
import { until } from "../support/processes.ts";
import { clean, completedCheck, faulty } from "../support/releases.ts";
import { idle, startScene } from "../support/running-app.ts";
import type { ServerProcess } from "../support/server-process.ts";

let app: Awaited<ReturnType<typeof startScene>>;
let server: ServerProcess;

beforeAll(async () => {
  app = await startScene();
  server = await app.startServer({ LOG_LEVEL: "debug" });
});
afterAll(() => app.close());

test("answers the webhook before it has heard from GitHub, then reviews, then completes the check", async () => {
  const held = app.hold(/^GET .*\/pulls\/1$/);
  const pull = await app.openPull(faulty());
  (await held)();
  expect((await completedCheck(pull)).conclusion).toBe("failure");
  expect([pull.reviews.length, pull.commitSuggestions()]).toEqual([1, 1]);

  await app.deliver(pullEvent(pull, "synchronize"));
  expect((await completedCheck(pull)).conclusion).toBe("success");
  expect(pull.reviews).toHaveLength(1);
});

test("posts nothing twice for repeated and late deliveries", async () => {
  const pull = app.newPull(clean());
  const opened = pullEvent(pull, "opened");
  pull.push(faulty());
  const pushed = pullEvent(pull, "synchronize");
  for (const event of [pushed, opened, pushed]) await app.deliver(event);
  await completedCheck(pull);
  for (const event of [opened, pullEvent(pull, "reopened")]) await app.deliver(event);
  await idle(server);
  expect([pull.checks.length, pull.reviews.length, pull.comments.length]).toEqual([1, 1, 1]);
});

test("a newer push stops the review of an older one", async () => {
  const held = app.hold(/\/compare\//);
  const pull = await app.openPull(faulty());
  const release = await held;
  pull.push(clean());
  await app.deliver(pullEvent(pull, "synchronize"));
  expect((await completedCheck(pull)).conclusion).toBe("success");
  release();
  await idle(server);
  expect(pull.reviews).toEqual([]);
  expect(pull.repository.checksOf(pull.previousHead).filter((run) => run.conclusion !== "cancelled")).toEqual([]);
});

test("a push whose webhook never comes is noticed before posting", async () => {
  const held = app.hold(/\/compare\//);
  const pull = await app.openPull(faulty("old"));
  const release = await held;
  pull.forcePush(faulty("new"));
  release();
  await completedCheck(pull);
  expect(pull.comments.map(({ path }) => path)).toEqual(["new.tf"]);
});

test("a new base is reviewed, and another edit is not", async () => {
  const pull = await app.openPull(clean());
  await completedCheck(pull);
  const retitled = pullEvent(pull, "edited", { changes: { title: { from: "Old" } } });
  await app.deliver(retitled);
  pull.repository.commit({ "README.md": "Stable" }, "stable");
  pull.baseRef = "stable";
  await app.deliver(pullEvent(pull, "edited", { changes: { base: { ref: { from: "main" } } } }));
  expect((await completedCheck(pull, 2)).conclusion).toBe("success");
  expect(server.output).not.toContain(retitled.guid);
});

test("a draft gets the comments that were held back once it is ready", async () => {
  const pull = app.newPull(faulty(), { draft: true });
  pull.repository.commit({ ".github/helmproof.yml": "drafts: false\n" });
  await app.deliver(pullEvent(pull, "opened"));
  await completedCheck(pull);
  expect(pull.comments).toEqual([]);
  pull.isDraft = false;
  await app.deliver(pullEvent(pull, "ready_for_review"));
  await completedCheck(pull, 2);
  expect(pull.comments).toHaveLength(1);
});

test("a fork's check is run again from the run, and from the suite", async () => {
  const pull = await app.openPull(faulty(), { fork: true });
  await app.deliver(checkRunEvent(pull.repository, await completedCheck(pull)));
  await completedCheck(pull, 2);
  await app.deliver(checkSuiteEvent(pull.repository, pull.head.sha));
  expect((await completedCheck(pull, 3)).conclusion).toBe("failure");
  expect(pull.comments).toHaveLength(1);
});

test("a merge group gets the check on its own commit, and no comment", async () => {
  const pull = app.newPull(faulty());
  const group = pull.repository.enqueue(pull);
  await app.deliver(mergeGroupEvent(pull.repository, group));
  const run = await until("the check", () => pull.repository.checksOf(group.head).find((one) => one.conclusion));
  expect([run.conclusion, pull.comments]).toEqual(["failure", []]);
});

test("a change that Terraform does not read passes for at most nine calls", async () => {
  const pull = await app.openPull({ "docs/guide.md": "Hello" });
  expect((await completedCheck(pull)).conclusion).toBe("success");
  const calls = app.github.calls.filter(({ installationId }) => installationId === pull.repository.installation.id);
  // A slow review also says that it has begun.
  expect(calls.filter(({ call }) => !call.startsWith("PATCH")).length).toBeLessThanOrEqual(9);
});

test.each(["wrong", "development"])("a webhook that is signed with %s is refused", async (secret) => {
  const event = pullEvent(app.newPull(faulty()), "opened");
  expect((await app.github.webhooks.deliver(event, { secret })).status).toBe(400);
  await idle(server);
  expect(app.github.calls.filter(({ call }) => call.includes(event.repository.fullName))).toEqual([]);
});

test("a webhook past the limit is refused, whether or not it states its size", async () => {
  const padding = "x".repeat(LIMITS.webhookBytes);
  const event = pullEvent(app.newPull(faulty()), "opened", { padding });
  expect((await app.github.webhooks.deliver(event)).status).toBe(413);
  const body = new Blob([event.body]).stream();
  const response = await fetch(server.webhookUrl, { method: "POST", body, duplex: "half" });
  expect([response.status, await response.text()]).toEqual([413, "The webhook is larger than the limit of 2 MiB.\n"]);
});

test("the public port has /healthz, and neither metrics nor Probot's pages", async () => {
  const statusOf = async (path: string) => (await fetch(server.url + path)).status;
  const paths = ["/healthz", "/metrics", "/probot", "/probot/setup", "/api/github/webhooks"];
  expect(await Promise.all(paths.map(statusOf))).toEqual([200, 404, 404, 404, 404]);
});

test("logs and metrics tell of a review, and hold no secret", async () => {
  const before = await server.metrics();
  const missing = 'resource "helm_release" "far" {\n  name  = "far"\n  chart = "oci://registry.invalid/far"\n}\n';
  const pull = app.newPull({ ...faulty(), "far.tf": missing });
  const event = pullEvent(pull, "opened");
  await app.deliver(event);
  const line = await until("the log", () => server.logs("review ended").find((one) => one.delivery === event.guid));
  expect(line).toMatchObject({ repository: pull.repository.fullName, pull: 1, conclusion: "failure", comments: 1 });

  const after = await server.metrics();
  const risen = Object.keys(after).filter((name) => Number(after[name]) > (before[name] ?? 0));
  const expected = [
    /review_duration_seconds_count{outcome="reviewed"}/,
    /findings_total{rule="set-type-coercion",severity="error"}/,
    /resources_total{checked="(partial|skipped)",reason="chart-unavailable"}/,
    /cache_blobs_total{result="miss"}/,
    /cache_renders_total/,
    new RegExp(`github_budget_remaining{installation="${pull.repository.installation.id}"`),
    /webhooks_total{status="200"}/,
  ];
  expect(risen).toEqual(expect.arrayContaining(expected.map((pattern) => expect.stringMatching(pattern))));
  expect(server.logs().length).toBeGreaterThan(2);
  expect(server.output).not.toMatch(/ghs_|PRIVATE KEY|stand-in-secret|sha256=|helm_release/);
});
