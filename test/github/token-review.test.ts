import { describe, expect, it } from "vitest";
import { reviewWithToken } from "../../src/github/token-review.ts";
import { aFinding, aReport } from "../support/reports.ts";
import { lines, useStandIn } from "../support/reviewer.ts";

const world = useStandIn();

const open = () => world.repository().openPull({ "main.tf": lines(9) });

function review(pull, actor, options = {}) {
  const token = world.github.issueToken({ canWrite: true, ...actor });
  const analyse = async () => aReport({ findings: [aFinding({ line: 5 })] });
  return reviewWithToken({
    ...world.target(pull),
    token,
    apiUrl: world.github.apiUrl,
    dryRun: false,
    analyse,
    ...options,
  });
}

describe("a review with a token", () => {
  it.each(["a-person", "another-app[bot]"])("posts once as %s, and creates no check run", async (login) => {
    const pull = open();
    world.github.faults.fail(/POST .*reviews/, "lost");
    expect(await review(pull, { login })).toMatchObject({ posted: true, conclusion: "failure" });
    expect(await review(pull, { login })).toMatchObject({ posted: false, comments: [], uncommented: { findings: [] } });
    expect([pull.comments, pull.checks]).toMatchObject([[{ login }], []]);
  });

  it("writes nothing in a dry run", async () => {
    const pull = open();
    const { comments, posted } = await review(pull, { login: "a-person" }, { dryRun: true });
    expect(comments).toEqual([{ path: "main.tf", line: 5, body: expect.stringMatching(/^\*\*`terraform apply`/) }]);
    expect([posted, pull.reviews]).toEqual([false, []]);
  });

  it("gives the findings in full in its summary if the token may not write", async () => {
    const result = await review(open(), { login: "github-actions[bot]", canWrite: false });
    expect(result).toMatchObject({ refused: true, posted: false, uncommented: { findings: [{ line: 5 }] } });
    expect(result.summary).toContain("| You wrote |");
  });

  it.each([
    { token: "hush\nhush" },
    { apiUrl: "http://robot:hush@127.0.0.1" },
    { proxy: { http: "ftp://robot:hush@127.0.0.1" } },
  ])("refuses %j without quoting it", async (options) => {
    const error = await review(open(), { login: "a-person" }, options).catch(String);
    expect(error).toMatch(/token has a space|has no login in it|proxy's URL is not valid/);
    expect(error).not.toContain("hush");
  });

  it("names a wrong token and a missing pull request", async () => {
    const pull = open();
    await expect(review(pull, {}, { token: "wrong" })).rejects.toThrow("GitHub does not accept the token.");
    await expect(review(pull, { login: "a-person" }, { number: 9 })).rejects.toThrow(/infra#9 does not exist/);
  });
});
