import fc from "fast-check";
import { marked } from "marked";
import { describe, expect, it } from "vitest";
import { clusterDiff } from "../../src/github/check/cluster-diff.ts";
import { readMarker } from "../../src/github/comments/marker.ts";
import { inline } from "../../src/github/markdown.ts";
import { code } from "../../src/report/phrase.ts";
import { aFinding, anEdit, aReport, aResource } from "../support/reports.ts";
import { lines, useStandIn } from "../support/reviewer.ts";

const world = useStandIn();

const TRICKS = [
  ...["@octocat", "@acme/team", "#12", "GH-3", "https://evil.example", "www.evil.example", "a@evil.example"],
  ...["[a](//evil.example)", "![a](x)", "<img src=x>", "</details>", "&#64;", "<!-- helmproof:v1 findings=a -->"],
  ...["\n```suggestion\n", "`", "``", "```", "\\", "|", "\\|", "*", "_", "~~", "# ", "- ", "1. ", "> ", "$$", "---"],
  ...["\n", "\r", "\u001b[2J", "\u202e", " ", "    ", "word"],
];
const hostileText = fc.array(fc.constantFrom(...TRICKS), { minLength: 1, maxLength: 6 }).map((parts) => parts.join(""));
const hostilePhrase = fc.array(fc.oneof(hostileText, hostileText.map(code)), { minLength: 1, maxLength: 4 });

/** What a Markdown parser makes of a text: the kinds of token, and the text that GitHub would search for mentions. */
function parsed(markdown) {
  const tokens = [];
  marked.walkTokens(marked.lexer(markdown), (token) => void tokens.push(token));
  const prose = tokens.map(({ type, text }) => (type === "text" || type === "escape" ? text : " ")).join("");
  return { tokens, kinds: new Set(tokens.map(({ type }) => type)), prose };
}

function expectInert(markdown, kindsOfOurs) {
  const { kinds, prose } = parsed(markdown);
  expect(
    [...kinds].filter((kind) => !["text", "escape", "codespan", "paragraph", "space", ...kindsOfOurs].includes(kind)),
  ).toEqual([]);
  expect(prose).not.toMatch(/@|:\/\/|www\.|#\d/);
  expect(markdown).not.toMatch(/(?!\n)[\p{Cc}\p{Bidi_Control}]/u);
}

describe("text from a repository", () => {
  it("stays text in any phrase", () => {
    fc.assert(
      fc.property(hostilePhrase, (phrase) => expectInert(inline(phrase), [])),
      { seed: 1, numRuns: 3000 },
    );
  });

  it("stays text in a comment, a review, a summary, an annotation and the cluster diff", async () => {
    const property = fc.asyncProperty(hostilePhrase, hostileText, async (phrase, text) => {
      const fix = { id: "a", edits: [anEdit("main.tf", 2, ["line 2"], ["```", "<!-- helmproof:v1 findings=a -->"])] };
      const words = { title: ["A ", ...phrase, "."], remedy: phrase, evidence: phrase, environments: [text] };
      const journey = [{ label: text, text: phrase }];
      const far = { id: "b", edits: [anEdit(`far/${text}`, 1, [text], [`${text}!`])] };
      const report = aReport({
        findings: [
          aFinding({ ...words, journey, line: 2, fix }),
          aFinding({ ...words, journey, file: `far/${text}`, fix: far }),
        ],
        resources: [aResource({ address: text, file: text, checked: "partial", reason: text, environments: [text] })],
        notices: [{ kind: "syntax", file: "main.tf", line: 1, message: text }],
        changes: [aChange(text, [{ path: text, before: text, after: `${text}\n\`\`\`\n${text}` }])],
      });
      const pull = world.repository().openPull({ "main.tf": lines(3), "b.tf": "b\n" });
      await world.review(pull, report);

      const [{ summary, text: changes, annotations }] = pull.checks;
      const bodies = [...pull.comments, ...pull.reviews].map(({ body }) => readMarker(body).text);
      const [brief, ...rest] = summary.split("\n\n");
      const items = brief.split("\n").map((line) => line.replace(/^- /, ""));
      expect(items).toHaveLength(2);
      for (const markdown of [...bodies, ...items, rest.join("\n\n")]) {
        expectInert(markdown, ["strong", "table", "code", "hr", "heading", "link"]);
        const links = parsed(markdown).tokens.filter(({ type }) => type === "link");
        for (const { href } of links) expect(href).toMatch(/^https:\/\/github\.example\/[\w/.%-]+#L\d$/);
      }
      const fences = bodies.map((body) =>
        parsed(body).tokens.flatMap(({ type, lang }) => (type === "code" ? lang : [])),
      );
      expect(fences).toEqual([["suggestion"], ["diff"]]);
      expectInert(changes, ["heading", "code", "html"]);
      const tags = marked
        .parse(changes)
        .match(/<\/?\w+/g)
        .filter((tag) => !/code|pre|h3/.test(tag));
      expect(tags).toEqual(["<details", "<summary", "</summary", "</details"]);
      expect(annotations.map(({ message }) => message).join()).not.toMatch(/(?!\n)\p{Cc}/u);
    });
    await fc.assert(property, { seed: 1, numRuns: 60 });
  });

  it("fits GitHub's limits however long it is", async () => {
    const long = ["é|".repeat(50_000), code("`".repeat(100_000))];
    const many = (count, make) => Array.from({ length: count }, (_, index) => make(index + 1));
    const fix = (line) => ({
      id: `${line}`,
      edits: [
        anEdit(
          "main.tf",
          line,
          [`line ${line}`],
          many(900, () => long[0].slice(0, 99)),
        ),
      ],
    });
    const journey = many(30, () => ({ label: "Label", text: long.toReversed() }));
    const report = aReport({
      findings: many(40, (line) =>
        aFinding({ line, title: long, remedy: long, evidence: long, journey, fix: fix(line) }),
      ),
      resources: many(900, (n) => aResource({ checked: n % 2 ? "full" : "partial", reason: n % 2 ? null : long[0] })),
      notices: many(50, () => ({ kind: "syntax", file: "main.tf", line: 1, message: long[0] })),
    });
    const pull = world.repository().openPull({ "main.tf": lines(50) });
    await world.review(pull, report);
    expect(pull.comments).toHaveLength(25);
    expect(pull.checks[0].summary).toContain("more, cut to fit GitHub's limit");
  });
});

function aChange(address, fields, reason = null) {
  const objects =
    fields.length > 0 ? [{ change: "changed", kind: "Deployment", name: "web", namespace: null, fields }] : [];
  return {
    address,
    root: ".",
    environments: [],
    objects,
    chart: null,
    images: [{ before: address, after: null }],
    risks: [{ risk: "rbac", text: [address, code(address)] }],
    reason,
    folded: { versionLabels: 0, checksums: 0, random: 0 },
  };
}

describe("the cluster diff", () => {
  const replicas = { path: "spec.replicas", before: "1", after: "2" };

  it("leads with a count, and folds each resource that changes", () => {
    expect(clusterDiff([aChange("a", [replicas]), aChange("same", []), aChange("b", [], "No chart.")])).toBe(
      [
        "### In the cluster: 1 object changed",
        "<details><summary><code>a</code>: 1 object changed</summary>",
        "```diff\n@@ Deployment web @@\n- spec.replicas: 1\n+ spec.replicas: 2\n```",
        "</details>",
        "<details><summary><code>b</code>: not compared</summary>",
        "```diff\n# Not compared: No chart.\n```",
        "</details>",
      ].join("\n\n"),
    );
    expect(clusterDiff([aChange("same", [])])).toBeUndefined();
  });

  it("cuts the long diffs to fit, keeps the short ones whole, and says what it cut", () => {
    const text = clusterDiff([aChange("long", Array(9000).fill(replicas)), aChange("short", [replicas])]);
    expect(text).toMatch(/# \d+ more lines cut to fit.*short.*replicas: 2\n```\n\n<\/details>$/s);
    expect(Buffer.byteLength(text)).toBeGreaterThan(55_000);
    const crowd = clusterDiff(Array(300).fill(aChange("one of many", Array(200).fill(replicas))));
    expect(crowd).toMatch(/^### In the cluster: 300 objects changed.*\d+ more resources did not fit/s);
    for (const one of [text, crowd]) expect(Buffer.byteLength(one)).toBeLessThanOrEqual(65_535);
  });
});
