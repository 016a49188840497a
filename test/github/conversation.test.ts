import { describe, expect, it } from "vitest";
import { shortKey } from "../../src/github/comments/marker.ts";
import { suggestionIn } from "../../stand-in/pull.ts";
import { aFinding, anEdit, aReport, aResource } from "../support/reports.ts";
import { lines, useStandIn } from "../support/reviewer.ts";

const world = useStandIn();

const at = (line, fields = {}) => aFinding({ line, fingerprint: "the fault", ...fields });
const reportOf = (...findings) => aReport({ findings });

async function reviewed(report = reportOf(at(5))) {
  const pull = world.repository({ "main.tf": lines(30) }).openPull({ "main.tf": lines(30, { 5: "bad" }) });
  await world.review(pull, report);
  return pull;
}

function pushAndReview(pull, report, files = { "more.tf": pull.head.sha }) {
  pull.push(files);
  return world.review(pull, report);
}

describe("over a pull request's life", () => {
  it("says nothing twice, when lines move or the branch is force-pushed", async () => {
    const pull = await reviewed();
    await pushAndReview(pull, reportOf(at(6)), { "main.tf": `# new\n${lines(30, { 5: "bad" })}` });
    pull.forcePush({ "main.tf": lines(30, { 20: "worse" }) });
    await world.review(pull, reportOf(at(20)));
    expect([pull.reviews.length, pull.comments.length, pull.checks[0].conclusion]).toEqual([1, 1, "failure"]);
    // GitHub no longer shows the comment beside the code.
    expect(pull.checks[0].annotations).toMatchObject([{ start_line: 20 }]);
  });

  it.each([
    ["open", false, ["prod"]],
    ["resolved", true, ["prod"]],
    ["resolved, and its fault stays", true, ["dev", "prod"]],
  ])("tells of a fault in prod though a comment about dev is %s", async (_, isResolved, sites) => {
    const pull = await reviewed(reportOf(at(5, { sites: ["dev"] })));
    pull.comments[0].isResolved = isResolved;
    for (let push = 0; push < 2; push += 1) await pushAndReview(pull, reportOf(at(5, { sites })));
    expect(pull.comments).toHaveLength(2);
  });

  it("says nothing again when a fault is left in only one of its environments", async () => {
    const pull = await reviewed(reportOf(at(5, { sites: ["dev", "prod"] })));
    await pushAndReview(pull, reportOf(at(5, { sites: ["prod"] })));
    expect(pull.comments).toMatchObject([{ isMinimized: false }]);
  });

  it("says nothing again when one of very many instances is mended", async () => {
    const sites = Array.from({ length: 18 }, (_, index) => `site${index}`);
    const pull = await reviewed(reportOf(at(5, { sites })));
    await pushAndReview(pull, reportOf(at(5, { sites: sites.slice(1) })));
    expect(pull.comments).toMatchObject([{ isMinimized: false }]);
  });

  it("knows a comment whose marker has only the fingerprint's key", async () => {
    const pull = await reviewed();
    const [comment] = pull.comments;
    comment.body = comment.body.replace(/findings=\w+/, `findings=${shortKey("the fault")}`);
    await pushAndReview(pull, reportOf(at(5)));
    expect(pull.comments).toMatchObject([{ isMinimized: false }]);
  });

  it("comments only on what a later push adds", async () => {
    const pull = await reviewed();
    await pushAndReview(pull, reportOf(at(5), aFinding({ line: 6 })));
    expect(pull.comments.map(({ lastLine }) => lastLine)).toEqual([5, 6]);
  });

  it("marks a fixed finding's comment and folds it, once, and reopens it if the fault returns", async () => {
    const pull = await reviewed();
    const [comment] = pull.comments;
    const original = comment.body;
    world.github.faults.fail(/graphql/, "error");
    await pushAndReview(pull, reportOf());
    const fixedIn = pull.head.sha.slice(0, 7);
    await pushAndReview(pull, reportOf());
    expect(comment).toMatchObject({
      isMinimized: true,
      body: expect.stringContaining(`-->\n**Fixed in ${fixedIn}.**`),
    });
    await pushAndReview(pull, reportOf(at(5)));
    expect(pull.comments).toMatchObject([{ isMinimized: false, body: original }]);
  });

  it("comments afresh if a fixed fault returns on other lines", async () => {
    const pull = await reviewed();
    await pushAndReview(pull, reportOf(), { "main.tf": lines(30, { 5: "good" }) });
    await pushAndReview(pull, reportOf(at(9)), { "main.tf": lines(30, { 9: "bad" }) });
    expect(pull.comments).toMatchObject([{ isMinimized: true }, { lastLine: 9, isMinimized: false }]);
  });

  it("marks comments as fixed when a push takes all Terraform out of the change", async () => {
    const pull = await reviewed();
    pull.forcePush({ "README.md": "words\n" });
    expect(await world.review(pull, aReport({ resources: [] }))).toMatchObject({ status: "no-terraform" });
    expect(pull.comments).toMatchObject([{ isMinimized: true }]);
  });

  it.each([
    ["a syntax error", { notices: [{ kind: "syntax", file: "main.tf", line: 1, message: "Unclosed block." }] }],
    ["a chart out of reach", { resources: [aResource({ checked: "partial", reasonCode: "chart-unavailable" })] }],
  ])("does not call a finding fixed that %s hides", async (_cause, fields) => {
    const pull = await reviewed();
    await pushAndReview(pull, aReport(fields));
    expect(pull.comments).toMatchObject([{ isMinimized: false, body: expect.not.stringContaining("Fixed") }]);
  });

  it("leaves a thread alone that a person has resolved, whatever its finding does", async () => {
    const pull = await reviewed();
    pull.comments[0].isResolved = true;
    const before = structuredClone(pull.comments.map(({ body, isMinimized }) => ({ body, isMinimized })));
    await pushAndReview(pull, reportOf(at(5)));
    await pushAndReview(pull, reportOf());
    await pushAndReview(pull, reportOf(at(9)), { "main.tf": lines(30, { 9: "bad" }) });
    expect(pull.comments).toMatchObject(before);
    expect(pull.checks).toMatchObject([{ conclusion: "failure", annotations: [] }]);
  });

  it("finds its own comment behind a hundred others, and trusts no copy of its marker", async () => {
    const { body } = (await reviewed()).comments[0];
    const pull = world.repository({ "main.tf": lines(30) }).openPull({ "main.tf": lines(30, { 5: "bad" }) });
    const forged = Array.from({ length: 120 }, () => ({ path: "main.tf", line: 5, body }));
    pull.review("author", { event: "COMMENT", body, comments: forged });
    await world.review(pull, reportOf(at(5)));
    await pushAndReview(pull, reportOf(at(5)));
    await pushAndReview(pull, reportOf());
    expect(pull.comments.filter(({ login }) => login !== "author")).toMatchObject([{ isMinimized: true }]);
    expect(pull.comments.filter(({ isMinimized }) => isMinimized)).toHaveLength(1);
  });

  it("keeps 25 comments open at most, errors first, and puts the rest in the summary", async () => {
    const pull = world.repository().openPull({ "main.tf": lines(40) });
    const findings = Array.from({ length: 30 }, (_, index) =>
      aFinding({ line: index + 1, severity: index < 10 ? "warning" : "error", remedy: [`Remedy ${index + 1}.`] }),
    );
    await world.review(pull, reportOf(...findings));
    expect(pull.reviews[0].body).toContain("20 errors and 10 warnings");
    expect(pull.reviews[0].body).toContain("summary has 5 more findings");
    expect(pull.checks[0].summary.match(/(?<=Remedy )\d+/g)).toEqual(["6", "7", "8", "9", "10"]);
    await pushAndReview(pull, reportOf(...findings));
    expect(pull.comments).toHaveLength(25);
    await pushAndReview(pull, reportOf(...findings.slice(2)));
    expect(pull.comments.filter(({ isMinimized }) => !isMinimized)).toHaveLength(25);
    for (const comment of pull.comments) comment.isResolved = true;
    await pushAndReview(pull, reportOf(...findings.slice(2)));
    expect(pull.comments.filter(({ isResolved }) => !isResolved)).toHaveLength(3);
  });

  it("does not suggest a fix again for a new finding that it also mends", async () => {
    const fix = { id: "a", edits: [anEdit("main.tf", 5, ["bad"], ["good"])] };
    const pull = await reviewed(reportOf(at(5, { fix })));
    await pushAndReview(pull, reportOf(at(5, { fix }), aFinding({ line: 6, fix })));
    expect(pull.comments.map(({ body }) => suggestionIn(body))).toEqual(["good\n", undefined]);
  });
});

describe("a finding outside the diff", () => {
  const files = { "main.tf": lines(30), "module/main.tf": lines(30), ".terraform.lock.hcl": lines(9) };
  const outside = (related) => reportOf(aFinding({ file: "module/main.tf", line: 12, related }));
  const range = (file, line, endLine) => ({ file, line, endLine });

  it("is an annotation, and a comment at the changed line that caused it", async () => {
    const pull = world.repository(files).openPull({ "main.tf": lines(30, { 3: "other", 21: "cause" }) });
    await world.review(
      pull,
      outside([range("module/main.tf", 1, 2), range("main.tf", 19, 23), range("main.tf", 3, 3)]),
    );
    expect(pull.comments).toMatchObject([{ path: "main.tf", firstLine: 21, lastLine: 21 }]);
    expect(pull.comments[0].body).toContain(
      `/blob/${pull.head.sha}/module/main.tf#L12), outside the diff. This change`,
    );
    expect(pull.checks[0].annotations).toMatchObject([{ path: "module/main.tf", start_line: 12 }]);
  });

  it("is told beside a deleted line that caused it", async () => {
    const pull = world.repository(files).openPull({ "main.tf": lines(30).replace("line 21\n", "") });
    await world.review(pull, outside([range("main.tf", 19, 23)]));
    expect(pull.comments).toMatchObject([{ path: "main.tf", lastLine: 21 }]);
  });

  it("is told at the only changed input, without claiming that as its cause", async () => {
    const pull = world.repository(files).openPull({ ".terraform.lock.hcl": lines(9, { 2: "3.0" }), "README.md": "a" });
    await world.review(pull, outside([]));
    expect(pull.comments).toMatchObject([{ path: ".terraform.lock.hcl", lastLine: 2 }]);
    expect(pull.comments[0].body).toContain("It is new with this pull request.");
  });

  it("goes in the review's body, once, if GitHub shows no patch", async () => {
    const pull = world.repository().openPull({ "main.tf": lines(4000) });
    await world.review(pull, reportOf(at(5)));
    await pushAndReview(pull, reportOf(at(5)), { "README.md": "a" });
    expect([pull.comments, pull.reviews]).toMatchObject([[], [{ body: expect.stringContaining("`main.tf:5`") }]]);
    expect(pull.checks[0].annotations).toHaveLength(1);
  });
});
