import { describe, expect, it } from "vitest";
import { departures } from "../support/openapi.ts";
import { lines, useStandIn } from "../support/reviewer.ts";

// The other tests prove something only as long as the stand-in is strict.

const world = useStandIn();

const open = () =>
  world.repository({ "a.tf": lines(40), "same.tf": "same\n" }).openPull({ "a.tf": lines(40, { 5: "x", 30: "y" }) });

async function statusOf(pull, route, parameters) {
  const { octokit } = world.context(pull.repository);
  const request = octokit.request(route.replace("~", `/repos/${pull.repository.fullName}`), parameters);
  return (await request.catch((error) => error)).status;
}

describe("the stand-in", () => {
  it.each([
    [200, "context lines of one hunk", { start_line: 2, line: 8 }],
    [422, "a line outside the diff", { line: 9 }],
    [422, "an unchanged file", { path: "same.tf", line: 1 }],
    [422, "a range over two hunks", { start_line: 5, line: 30 }],
    [422, "a range of one line", { start_line: 5, line: 5 }],
    [422, "an over-long body", { line: 5, body: "x".repeat(65_537) }],
  ])("answers %i to a comment on %s", async (status, _what, fields) => {
    const pull = open();
    const comments = [{ line: 5 }, fields].map((comment) => ({ path: "a.tf", body: "Words", ...comment }));
    expect(await statusOf(pull, "POST ~/pulls/1/reviews", { event: "COMMENT", body: "Review", comments })).toBe(status);
    expect(pull.comments).toHaveLength(status === 200 ? 2 : 0);
  });

  it("refuses 51 annotations at once, an over-long summary, and another owner's repository", async () => {
    const pull = open();
    const annotation = { path: "a.tf", start_line: 1, end_line: 1, annotation_level: "warning", message: "Words" };
    for (const fields of [{ annotations: Array(51).fill(annotation) }, { summary: "é".repeat(33_000) }]) {
      const run = { name: "check", head_sha: pull.head.sha, output: { title: "Title", summary: "Words", ...fields } };
      expect(await statusOf(pull, "POST ~/check-runs", run)).toBe(422);
    }
    expect(await statusOf(open(), `GET /repos/${pull.repository.fullName}`)).toBe(404);
    expect(await statusOf(pull, "GET /app")).toBe(401);
  });

  it.each([
    ["spans a deleted line", [{ start_line: 4, line: 5 }], "new"],
    ["overlap", [{ line: 6 }, { start_line: 6, line: 7 }], "new"],
    ["changes nothing", [{ line: 5 }], "x"],
  ])("does not commit a suggestion that %s", (reason, places, text) => {
    const pull = open();
    const comments = places.map((place) => ({ path: "a.tf", body: `\`\`\`suggestion\n${text}\n\`\`\``, ...place }));
    pull.review("bot", { event: "COMMENT", body: "Review", comments });
    expect(() => pull.commitSuggestions()).toThrow(reason);
  });

  it("is held to GitHub's API description, in requests and in answers", () => {
    const route = "POST /repos/{owner}/{repo}/pulls/{pull_number}/reviews";
    const exchange = { route, status: 200, query: new URLSearchParams("size=1"), responseBody: { id: 1 } };
    expect(departures({ ...exchange, requestBody: { event: "SHOUT", text: "" } }).join("\n")).toMatch(
      /unknown parameter size.*unknown field text.*request data\/event.*answer data must have required property/s,
    );
  });
});
