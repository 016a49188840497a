import { readFileSync } from "node:fs";
import { Redis } from "ioredis";
import { describe, expect, onTestFailed, onTestFinished, test } from "vitest";
import { CONFIG_FILE, parseConfig } from "../../src/config/load.ts";
import { readMarker } from "../../src/github/comments/marker.ts";
import { APP_LOGIN, nextId, Refusal } from "../../stand-in/records.ts";
import { until } from "../support/processes.ts";
import { redisProgram } from "../support/redis.ts";
import { faulty, PLATFORM } from "../support/releases.ts";
import { useAnalysts, useStandIn } from "../support/reviewer.ts";
import { idle, redisForTest, scene } from "../support/running-app.ts";
import { ServerProcess } from "../support/server-process.ts";

const world = useStandIn();
const analyse = useAnalysts();

const recorded = (name: string) => readFileSync(`test/fixtures/d0fd8aa/${name}`, "utf8");
const REVIEW = JSON.parse(recorded("review.json"));

function addReleasedCheck({ repository, head }) {
  const result = { status: "completed", conclusion: "failure", title: "", summary: "", text: null, annotations: [] };
  repository.checkRuns.push({
    id: nextId(),
    name: "helmproof",
    headSha: head.sha,
    externalId: REVIEW.externalId,
    ...result,
  });
}

test("a settings file means what it meant to the release", async () => {
  const { config, notices } = await parseConfig(recorded("helmproof.yml"), CONFIG_FILE);
  expect(notices).toEqual([]);
  expect(config).toMatchObject(JSON.parse(recorded("helmproof.json")));
});

describe("the release's comments", () => {
  function reviewed() {
    const pull = world.repository(REVIEW.base).openPull(REVIEW.change);
    pull.review(APP_LOGIN, { event: "COMMENT", body: REVIEW.review, comments: REVIEW.comments });
    addReleasedCheck(pull);
    return pull;
  }
  const folded = ({ comments }) => comments.flatMap(({ path, isMinimized }) => (isMinimized ? path : []));

  test("are matched to their findings, so none is posted again or touched", async () => {
    const pull = reviewed();
    expect(await world.review(pull, analyse)).toMatchObject({ status: "already-reviewed" });
    pull.push({ "one/label.tf": `# Moved.\n\n${REVIEW.change["one/label.tf"]}` });
    const { report } = await world.review(pull, analyse);
    expect(report.findings).toHaveLength(REVIEW.comments.length);
    expect([pull.reviews.length, folded(pull)]).toEqual([1, []]);
    expect(pull.comments.map(({ body }) => body)).toEqual(REVIEW.comments.map(({ body }) => body));
  });

  test("are folded once their suggestions are taken", async () => {
    const pull = reviewed();
    pull.commitSuggestions();
    // As if the author had typed the same.
    for (const comment of pull.comments) comment.isResolved = false;
    pull.push({ "one/field.tf": REVIEW.change["one/field.tf"].replace("dta ", "data") });
    expect(await world.review(pull, analyse)).toMatchObject({ conclusion: "success", comments: 0 });
    expect(pull.comments.map(({ body, isMinimized }) => [readMarker(body)?.marker.fixed, isMinimized])).toEqual(
      REVIEW.comments.map(() => [true, true]),
    );
  });

  test("do not stand for the same fault in an environment that comes later", async () => {
    const pull = reviewed();
    pull.push({ "stages/canary.tfvars": REVIEW.change["stages/dev.tfvars"] });
    await world.review(pull, analyse);
    const added = pull.comments.slice(REVIEW.comments.length).map(({ path }) => path);
    expect([added, folded(pull)]).toEqual([["stages/canary.tfvars"], []]);
  });

  test.each(["stages/dev.tfvars", "stages/prod.tfvars"])(
    "are folded for %s alone if only it is fixed",
    async (file) => {
      const pull = reviewed();
      pull.push({ [file]: REVIEW.change[file].replace(/build = (\d)/, 'build = "$1"') });
      expect(await world.review(pull, analyse)).toMatchObject({ conclusion: "failure", comments: 0 });
      expect(folded(pull)).toEqual([file]);
      pull.push({ [file]: REVIEW.change[file] });
      expect(await world.review(pull, analyse)).toMatchObject({ comments: 0 });
      expect(folded(pull)).toEqual([]);
    },
  );
});

test.skipIf(!redisProgram)("every kind of job that the release left in Redis runs", async () => {
  const { github } = await scene();
  const { installations, heads, group, commands } = JSON.parse(recorded("queue.json"));
  const today = new Map<string, string>();
  const pulls = Object.fromEntries(
    Object.keys(installations).map((owner) => {
      github.installations.set(owner, { id: installations[owner], owner });
      const pull = github.createRepository(`${owner}/infra`, PLATFORM).openPull(faulty());
      today.set(heads[owner], pull.head.sha);
      return [owner, pull];
    }),
  );
  const queued = pulls["merge-group"].repository.enqueue(pulls["merge-group"]);
  today.set(group.head, queued.head.sha).set(group.base, queued.base.sha);
  addReleasedCheck(pulls.commit);

  const redis = await redisForTest();
  const client = new Redis(redis.url);
  for (const [name, ...words] of commands) {
    await client.call(name, ...words.map((word) => word.replace(/\b[0-9a-f]{40}\b/g, (sha) => today.get(sha))));
  }
  // The retry is due, whatever this machine's clock says.
  await client.zadd("helmproof:reviews:delayed", "XX", 0, "1");
  client.disconnect();

  // Catching up would find the same pull requests without the queue.
  github.faults.fail(/GET \/app\/installations$/, new Refusal(403, "Forbidden"), 99);
  const server = await ServerProcess.create({ ...github.env, REDIS_URL: redis.url, HELMPROOF_ROLE: "worker" });
  onTestFinished(() => server.dispose());
  onTestFailed(() => console.error(server.output));
  await server.start();
  await until("five reviews", () => server.logs("review ended").length >= 5);
  await idle(server);

  const conclusions = (runs) => runs.map(({ conclusion }) => conclusion).join();
  expect(Object.entries(pulls).map(([kind, pull]) => [kind, conclusions(pull.checks), pull.comments.length])).toEqual([
    ["retried", "failure", 1],
    ["pull", "failure", 1],
    ["merge-group", "", 0],
    ["commit", "failure,failure", 1],
    ["installation", "failure", 1],
  ]);
  expect(conclusions(pulls["merge-group"].repository.checksOf(queued.head))).toBe("failure");
  expect(server.logs("catching up")).toEqual([]);
});
