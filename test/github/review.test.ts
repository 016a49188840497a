import { describe, expect, it } from "vitest";
import { targetOfCheckRun } from "../../src/github/check/check-run.ts";
import { reportFailure, reviewTarget } from "../../src/github/review.ts";
import { Refusal } from "../../stand-in/records.ts";
import { aFinding, anEdit, aReport, aResource } from "../support/reports.ts";
import { lines, useStandIn } from "../support/reviewer.ts";

const world = useStandIn();

const fix = { id: "a", edits: [anEdit("main.tf", 5, ["bad"], ["good"])] };
const faulty = aReport({ findings: [aFinding({ line: 5, fix })] });
const open = (base = {}, options = {}) =>
  world.repository({ "main.tf": lines(30), ...base }).openPull({ "main.tf": lines(30, { 5: "bad" }) }, options);
const states = (runs) => runs.map(({ status, conclusion }) => conclusion ?? status);
const manyOutside = (count) =>
  aReport({ findings: Array.from({ length: count }, (_, at) => aFinding({ file: "other.tf", line: at + 1 })) });

describe("a review", () => {
  it("posts one comment in the design's form, before it completes the check", async () => {
    const pull = open();
    const calls = world.watch(pull.repository);
    expect(await world.review(pull, faulty)).toMatchObject({ status: "reviewed", conclusion: "failure", comments: 1 });
    expect(pull.comments.map(({ body }) => body.split("\n").slice(1).join("\n"))).toEqual([
      [
        '**`terraform apply` will fail: Helm turns `"true"` into a boolean here.**',
        '|  |  |\n| --- | --- |\n| You wrote | `"true"` |\n| Helm receives | `true` (boolean) |',
        'Add `type = "string"`.',
        "```suggestion\ngood\n```",
        "Checked by rendering app 1.0.0 with this change. · `helmproof explain set-type-coercion`",
      ].join("\n\n"),
    ]);
    const writes = calls().flatMap(({ call }) => (call.startsWith("GET") ? [] : call.split("/").at(-1)));
    expect(writes).toEqual(["reviews", "check-runs"]);
    expect(pull.checks).toMatchObject([{ conclusion: "failure", title: "1 error", annotations: [] }]);
  });

  it("links to the rule's page where the operator has published the docs", async () => {
    const pull = open();
    await world.review(pull, faulty, { docsUrl: "https://docs.example/helmproof/" });
    expect(pull.comments[0].body).toContain("(https://docs.example/helmproof/rules/set-type-coercion.md)");
  });

  it("is silent on a clean change and on notes, and says what it did not check", async () => {
    const pull = open();
    const partial = { address: "helm_release.db", checked: "partial", reason: "The chart `db` is private." };
    const resources = [aResource(), aResource({ ...partial, reasonCode: "chart-unavailable" })];
    const findings = [aFinding({ line: 5, severity: "note" })];
    await world.review(pull, aReport({ findings, resources, oldFindings: 3, ignoredFindings: 1 }));
    expect(pull.reviews).toEqual([]);
    const [{ conclusion, title, summary, annotations }] = pull.checks;
    expect([conclusion, title, annotations]).toEqual([
      "neutral",
      "Not checked in full: 1 of 2 resources (chart out of reach)",
      [],
    ]);
    expect(summary).toMatch(
      /Not checked in full.*helm_release\.db.*The chart `db` is private.*Checked in full.*\.app/s,
    );
    expect(summary).toContain("3 findings that the base branch has too");
    expect(summary).toContain("silenced 1 finding");
  });

  it("does nothing for a head that has its check, or a closed pull request", async () => {
    const pull = open();
    await world.review(pull, faulty);
    const calls = world.watch(pull.repository);
    expect(await world.review(pull, faulty)).toMatchObject({ status: "already-reviewed" });
    expect(calls()).toHaveLength(2);
    pull.push({ "more.tf": "" });
    pull.isOpen = false;
    expect(await world.review(pull, faulty)).toMatchObject({ status: "closed" });
    expect(pull.checks).toEqual([]);
  });

  it("posts nothing if the head moves during the analysis", async () => {
    const pull = open();
    const outcome = await world.review(pull, async () => {
      pull.forcePush({ "main.tf": lines(30, { 9: "other" }) });
      return faulty;
    });
    expect([outcome.status, pull.reviews, pull.repository.checkRuns]).toEqual(["superseded", [], []]);
  });

  it("does not take the refusal after a last-moment force push for a bad anchor", async () => {
    const pull = open();
    world.github.faults.before(/POST .*reviews/, () => pull.forcePush({ "main.tf": lines(30, { 9: "other" }) }));
    expect(await world.review(pull, faulty)).toMatchObject({ status: "superseded" });
    expect(pull.reviews).toEqual([]);
  });

  it("falls back to the review's body if GitHub refuses an anchor, and does not repeat that", async () => {
    const pull = open();
    world.github.faults.fail(/POST .*reviews/, new Refusal(422, "Line could not be resolved"));
    await world.review(pull, faulty);
    pull.push({ "more.tf": "" });
    await world.review(pull, faulty);
    expect(pull.comments).toEqual([]);
    expect(pull.reviews).toMatchObject([{ body: expect.stringMatching(/will fail.*-bad\n\+good/s) }]);
    expect(pull.checks[0].annotations).toMatchObject([{ path: "main.tf", start_line: 5 }]);
  });
});

describe("as a required check", () => {
  it("is neutral after a crash, with the reason as text", async () => {
    const pull = open();
    const outcome = await world.review(pull, () => Promise.reject(new Error("Out of memory in <b>@everyone</b>")));
    expect(outcome.status).toBe("crashed");
    expect(pull.checks).toMatchObject([{ conclusion: "neutral", title: "Not checked" }]);
    expect(pull.checks[0].summary).toContain("Out of memory in `<b>@everyone</b>`");
  });

  it("is neutral when the server gives up, unless the head has its result", async () => {
    const pull = open();
    for (const reason of ["GitHub kept failing.", "Again."]) {
      await reportFailure(world.target(pull), world.context(pull.repository), reason);
    }
    expect(pull.checks).toMatchObject([{ conclusion: "neutral", summary: expect.stringContaining("kept failing") }]);
  });

  describe("where the settings make an unchecked change fail", () => {
    const strict = (more = "") => ({ ".github/helmproof.yml": `failOn: [error, unchecked]\n${more}` });
    const crash = () => Promise.reject(new Error("The analysis crashed."));

    it.each([
      ["fails after a crash", strict(), {}, "failure"],
      ["is neutral if the repository is advisory", strict("advisory: true\n"), {}, "neutral"],
      ["is neutral if the operator is advisory", strict(), { advisory: true }, "neutral"],
    ])("%s, and when the server gives up", async (_what, files, extra, conclusion) => {
      const [crashed, abandoned] = [open(files), open(files)];
      expect(await world.review(crashed, crash, extra)).toMatchObject({ status: "crashed", conclusion });
      await reportFailure(world.target(abandoned), world.context(abandoned.repository, crash, extra), "It failed.");
      for (const pull of [crashed, abandoned])
        expect(pull.checks).toMatchObject([{ conclusion, title: "Not checked" }]);
    });

    it("fails past a limit that is met before the analysis", async () => {
      const pull = open(strict());
      pull.repository.treeLimit = 1;
      await world.review(pull, faulty);
      expect(pull.checks).toMatchObject([{ conclusion: "failure", summary: expect.stringContaining("more entries") }]);
    });

    it("fails when the server gives up and cannot read them", async () => {
      const pull = open(strict());
      world.github.faults.fail(/contents/, new Refusal(403, "Forbidden"), 9);
      await reportFailure(world.target(pull), world.context(pull.repository), "It failed.");
      const summary = expect.stringContaining("settings could not be read");
      expect(pull.checks).toMatchObject([{ conclusion: "failure", summary }]);
    });
  });

  it("runs again on request, also for a fork, without a second comment", async () => {
    const pull = open({}, { fork: true });
    await world.review(pull, faulty);
    const { owner, repo } = world.target(pull);
    const target = targetOfCheckRun(pull.checks[0].externalId, { owner, repo }, pull.head.sha);
    await reviewTarget(target, world.context(pull.repository, faulty));
    expect([states(pull.checks), pull.comments.length]).toEqual([["failure", "failure"], 1]);
    expect(targetOfCheckRun("someone-else's", { owner, repo }, pull.head.sha)).toBeUndefined();
  });

  it("runs again when the base branch changes, but not when it only moves on", async () => {
    const pull = open();
    await world.review(pull, faulty);
    pull.repository.commit({ "later.tf": "" });
    expect(await world.review(pull, faulty)).toMatchObject({ status: "already-reviewed" });
    pull.repository.commit({ "release.tf": "" }, "release");
    pull.baseRef = "release";
    await world.review(pull, aReport());
    expect(states(pull.checks)).toEqual(["failure", "success"]);
  });

  it("checks a merge group with annotations alone", async () => {
    const pull = open();
    const { repository } = pull;
    const { head, base } = repository.enqueue(pull);
    const target = { owner: repository.owner, repo: repository.name, headSha: head.sha, baseSha: base.sha };
    await reviewTarget(target, world.context(repository, faulty));
    const [run] = repository.checksOf(head);
    expect(run).toMatchObject({ conclusion: "failure", annotations: [{ annotation_level: "failure", start_line: 5 }] });
    expect(targetOfCheckRun(run.externalId, target, head.sha)).toEqual({ ...target, rerun: true });
    expect(pull.reviews).toEqual([]);
  });

  it("shows that a slow review has begun, and completes that same run", async () => {
    const pull = open();
    await world.review(pull, async () => {
      await expect.poll(() => states(pull.checks), { timeout: 30_000 }).toEqual(["in_progress"]);
      return faulty;
    });
    expect(states(pull.checks)).toEqual(["failure"]);
  });
});

describe("when GitHub fails", () => {
  it.each(["error", "lost", "dropped"])("posts once although each write first ends as %s", async (failure) => {
    const pull = open();
    for (const call of [/POST .*reviews/, /POST .*check-runs/]) world.github.faults.fail(call, failure);
    world.github.faults.fail(/PATCH .*check-runs/, failure, 2);
    await world.review(pull, manyOutside(120));
    expect([pull.reviews.length, states(pull.checks)]).toEqual([1, ["failure"]]);
    expect(pull.checks[0].annotations.map(({ start_line }) => start_line)).toEqual(
      manyOutside(120).findings.map(({ line }) => line),
    );
  });

  it("takes over where an attempt died, between the review and the last annotations", async () => {
    const pull = open();
    world.github.faults.before(/PATCH .*check-runs/, () => {});
    world.github.faults.fail(/PATCH .*check-runs/, new Refusal(403, "API rate limit exceeded"));
    await expect(world.review(pull, manyOutside(120))).rejects.toThrow("rate limit");
    expect([states(pull.checks), pull.checks[0].annotations.length]).toEqual([["in_progress"], 50]);
    await world.review(pull, manyOutside(120));
    expect([pull.reviews.length, states(pull.checks), pull.checks[0].annotations.length]).toEqual([
      1,
      ["failure"],
      120,
    ]);
  });

  it("closes the run that a dead attempt left on an earlier head", async () => {
    const pull = open();
    world.github.faults.fail(/PATCH .*check-runs/, new Refusal(403, "API rate limit exceeded"));
    await expect(world.review(pull, manyOutside(60))).rejects.toThrow("rate limit");
    const seenHeads = [pull.head.sha, "0".repeat(40), pull.push({ "more.tf": "" }).sha];
    await world.review(pull, aReport(), { target: { seenHeads } });
    expect(states(pull.repository.checkRuns)).toEqual(["cancelled", "success"]);
  });

  it("posts no report that was made without a file that GitHub failed to serve", async () => {
    const pull = open();
    world.github.faults.fail(/git\/blobs/, "error", 4);
    const swallowing = (job, loadBlobs) => loadBlobs([job.head[0].sha]).then(aReport, () => aReport());
    await expect(world.review(pull, swallowing)).rejects.toThrow("Server Error");
    expect(pull.checks).toEqual([]);
  });

  it("does not take a stop for a crash", async () => {
    const [pull, stop] = [open(), new AbortController()];
    const stopped = () => {
      stop.abort("shutdown");
      return Promise.reject("shutdown");
    };
    await expect(world.review(pull, stopped, { signal: stop.signal })).rejects.toBe("shutdown");
    expect(pull.checks).toEqual([]);
  });
});

describe("settings", () => {
  const FILE = ".github/helmproof.yml";

  it("come from the default branch, so a pull request cannot switch its review off", async () => {
    const pull = open();
    pull.push({ [FILE]: "advisory: true\n" });
    await world.review(pull, faulty);
    expect([states(pull.checks), pull.comments.length]).toEqual([["failure"], 1]);
  });

  it.each([
    ["the operator", {}, { advisory: true }],
    ["the repository", { [FILE]: "advisory: true\n" }, {}],
  ])("advisory mode by %s reports in the check alone", async (_who, files, extra) => {
    const pull = open(files);
    await world.review(pull, faulty, extra);
    expect(pull.reviews).toEqual([]);
    expect(pull.checks).toMatchObject([{ conclusion: "neutral", annotations: [{ start_line: 5 }] }]);
    expect(pull.checks[0].summary).toMatch(/Advisory mode.*-bad\n\+good/s);
  });

  it("come from the organisation only if the repository has none", async () => {
    const pull = open();
    world.github.createRepository(`${pull.repository.owner}/.github`, { [FILE]: "advisory: true\n" });
    await world.review(pull, faulty);
    pull.repository.commit({ [FILE]: "drafts: true\n" });
    await world.review(pull, faulty, { target: { rerun: true } });
    expect(states(pull.checks)).toEqual(["neutral", "failure"]);
  });

  it("can hold comments back until a draft is ready", async () => {
    const pull = open({ [FILE]: "drafts: false\n" }, { draft: true });
    await world.review(pull, faulty);
    expect(await world.review(pull, faulty)).toMatchObject({ status: "already-reviewed" });
    expect([states(pull.checks), pull.comments.length]).toEqual([["failure"], 0]);
    pull.isDraft = false;
    await world.review(pull, faulty);
    expect(pull.comments).toHaveLength(1);
  });

  it("with a mistake are shown with its line, and the review runs on defaults", async () => {
    const pull = open({ [FILE]: "advisory: true\ndrafts: perhaps\n" });
    await world.review(pull, faulty);
    expect(pull.checks).toMatchObject([{ conclusion: "failure", annotations: [{ path: FILE, start_line: 2 }] }]);
    expect(pull.checks[0].summary).toContain(`${FILE}:2`);
  });

  it("are checked in the pull request that proposes them", async () => {
    const pull = world.repository({ "infra/main.tf": "" }).openPull({ [FILE]: "advisery: true\n" });
    await world.review(pull, aReport({ resources: [] }));
    expect(pull.checks).toMatchObject([{ conclusion: "neutral", annotations: [{ path: FILE, start_line: 1 }] }]);
  });
});
