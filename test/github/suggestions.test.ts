import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { planReview } from "../../src/github/comments/plan.ts";
import { Diff } from "../../src/github/read/diff.ts";
import { patchText } from "../../stand-in/diff.ts";
import { suggestionIn } from "../../stand-in/pull.ts";
import { Repository } from "../../stand-in/repository.ts";
import { aFinding, anEdit, aReport } from "../support/reports.ts";
import { lines } from "../support/reviewer.ts";

/** Posts the plan to a pull request of the stand-in, which refuses what GitHub refuses. */
function post(findings, head, base = {}) {
  const pull = new Repository({ id: 1, owner: "acme" }, "infra", base).openPull(head);
  const diff = new Diff(pull.diff.map((file) => ({ filename: file.path, patch: patchText(file) })));
  const setting = { report: aReport({ findings }), diff, links: {} };
  const { comments } = planReview(findings, { openComments: 0, fixes: new Set() }, setting);
  const inputs = comments.map(({ file, line, endLine, body }) => {
    return { path: file, body, line: endLine, start_line: line < endLine ? line : undefined };
  });
  pull.review("bot", { event: "COMMENT", body: "Review", comments: inputs });
  return { pull, comments, shape: comments.map(({ line, endLine, body }) => [line, endLine, suggestionIn(body)]) };
}

const replace = (line, ...after) => anEdit("main.tf", line, [`line ${line}`], after);
const fixOf = (id, ...edits) => ({ id, edits });
const added = { "main.tf": lines(40) };

describe("suggestions", () => {
  it("joins near hunks of one fix into the finding's comment", () => {
    const fix = fixOf("a", replace(5, "five"), replace(7, "seven"));
    expect(post([aFinding({ line: 5, fix })], added).shape).toEqual([[5, 7, "five\nline 6\nseven\n"]]);
  });

  it("stretches a hunk beside the finding to its line", () => {
    const fix = fixOf("a", replace(7, "new", "line 7"));
    expect(post([aFinding({ line: 5, fix })], added).shape).toEqual([[5, 7, "line 5\nline 6\nnew\nline 7\n"]]);
  });

  it("marks far hunks as parts, and still comments on the finding's own line", () => {
    const fix = fixOf("a", replace(20, "twenty"), anEdit("other.tf", 1, ["line 1"], []));
    const { shape, comments } = post([aFinding({ line: 5, fix })], { ...added, "other.tf": lines(2) });
    expect(shape).toEqual([
      [5, 5, undefined],
      [20, 20, "twenty\n"],
      [1, 1, ""],
    ]);
    expect(comments[0].body).toContain("The suggestions at `main.tf:20`, `other.tf:1` mend this");
    expect(comments[2].body).toContain("Part 2 of 2: commit them together");
  });

  it("keeps a wide suggestion apart from its finding's comment", () => {
    const fix = fixOf("a", anEdit("main.tf", 2, lines(12).split("\n").slice(1, 12), ["one"]));
    expect(post([aFinding({ line: 5, fix })], added).shape).toEqual([
      [5, 5, undefined],
      [2, 12, "one\n"],
    ]);
  });

  it("posts a shared fix once", () => {
    const fix = fixOf("a", replace(5, "five"));
    expect(post([aFinding({ line: 5, fix }), aFinding({ line: 30, fix })], added).shape).toEqual([
      [5, 5, "five\n"],
      [30, 30, undefined],
    ]);
  });

  it("does not join across another fix", () => {
    const findings = [
      aFinding({ line: 5, fix: fixOf("a", replace(5, "five"), replace(7, "seven")) }),
      aFinding({ line: 6, fix: fixOf("b", replace(6, "six")) }),
    ];
    expect(post(findings, added).shape.map(([line, endLine]) => `${line}-${endLine}`)).toEqual(["5-5", "7-7", "6-6"]);
  });

  it("splits a hunk at the diff's deleted rows", () => {
    const fix = fixOf("a", anEdit("main.tf", 5, ["line 5", "line 6"], ["five", "six"]));
    expect(post([aFinding({ line: 6, fix })], added, { "main.tf": lines(40, { 6: "old" }) }).shape).toEqual([
      [6, 6, "six\n"],
      [5, 5, "five\n"],
    ]);
  });

  it("shows a fix with a line outside the diff as a diff", () => {
    const fix = fixOf("a", replace(5, "five"), replace(30, "thirty"));
    const { shape, comments } = post([aFinding({ line: 5, fix })], added, { "main.tf": lines(40, { 5: "old" }) });
    expect(shape).toEqual([[5, 5, undefined]]);
    expect(comments[0].body).toContain(
      "```diff\n@@ main.tf:5 @@\n-line 5\n+five\n@@ main.tf:30 @@\n-line 30\n+thirty\n```",
    );
  });

  it("prints no line with a secret, in a suggestion or outside one", () => {
    const secretLines = [{ file: "main.tf", line: 5, endLine: 5 }];
    const secret = (fix) => [aFinding({ line: 5, fix, secretLines, sensitiveSource: true })];
    const on = post(secret(fixOf("a", replace(5, "line 5, mended"))), added);
    expect(on.shape).toEqual([[5, 5, undefined]]);
    const outside = post(secret(fixOf("a", replace(30, "thirty"))), added, { "main.tf": lines(40, { 5: "old" }) });
    const beside = post(secret(fixOf("a", replace(4, "four"), replace(6, "six"))), added);
    expect([...on.comments, ...outside.comments, ...beside.comments].map(({ body }) => body).join()).not.toMatch(
      /line \d|thirty/,
    );
    expect(beside.pull.commitSuggestions()).toBe(2);
  });

  it("never suggests a lone blank line or a control character", () => {
    expect(post([aFinding({ line: 5, fix: fixOf("a", replace(5, "")) })], added).shape).toEqual([[4, 5, "line 4\n\n"]]);
    const { comments } = post([aFinding({ line: 5, fix: fixOf("a", replace(5, "\u001b[2J")) })], added);
    expect(comments[0].body).toContain("+\\u001b[2J");
  });

  it("sends LF for a CRLF file with a BOM, and fences lines that hold a fence", () => {
    const head = { "main.tf": `\uFEFF${lines(5).replaceAll("\n", "\r\n")}` };
    const { shape } = post([aFinding({ line: 1, fix: fixOf("a", replace(2, "```suggestion", "```")) })], head);
    expect(shape).toEqual([[1, 2, "line 1\n```suggestion\n```\n"]]);
  });

  it("committed together, make exactly the fixes that they came from", () => {
    const row = fc.record({
      inBase: fc.constantFrom("same", "same", "absent", "changed", "after a deletion"),
      fix: fc.constantFrom(undefined, undefined, "a", "b"),
      after: fc.array(fc.constantFrom("new", "other", "", "keep"), { maxLength: 2 }),
    });
    const property = fc.property(fc.array(row, { minLength: 1, maxLength: 14 }), (rows) => {
      const text = (index) => `line ${index + 1}`;
      const old = { same: (one) => [one], absent: () => [], changed: (one) => [`old ${one}`] };
      const base = rows.flatMap(({ inBase }, index) => old[inBase]?.(text(index)) ?? ["deleted", text(index)]);
      const afterOf = (index) =>
        rows[index].after.map((one) => (one === "keep" ? text(index) : one && `${one} ${index}`));
      const fixAt = (index) => (afterOf(index).join("\n") === text(index) ? undefined : rows[index].fix);
      const edits = { a: [], b: [] };
      rows.forEach((_, index) => {
        const own = edits[fixAt(index)];
        const { line = index + 1, before = [], after = [] } = own?.at(-1)?.endLine === index ? own.pop() : {};
        own?.push(anEdit("main.tf", line, [...before, text(index)], [...after, ...afterOf(index)]));
      });
      const fixes = Object.entries(edits).flatMap(([id, own]) => (own.length > 0 ? fixOf(id, ...own) : []));
      const findings = fixes.map((fix) => aFinding({ line: fix.edits[0].line, fix }));
      const asFile = (all) => all.map((one) => `${one}\n`).join("");

      const { pull, comments } = post(findings, { "main.tf": lines(rows.length) }, { "main.tf": asFile(base) });
      const suggested = comments.flatMap(({ finding, body }) =>
        finding && !body.includes("```diff") ? finding.fix.id : [],
      );
      pull.commitSuggestions();
      const expected = rows.flatMap((_, index) => (suggested.includes(fixAt(index)) ? afterOf(index) : text(index)));
      expect(pull.read("main.tf")).toBe(asFile(expected));
    });
    fc.assert(property, { seed: 1, numRuns: 1500 });
  });
});
