import { readdirSync } from "node:fs";
import { join, relative } from "node:path";
import fc from "fast-check";
import { describe, expect, test, vi } from "vitest";
import { readFolder } from "../../src/sources/charts/read-folder.ts";
import { Quota } from "../../src/sources/quota.ts";
import { memoryWorkspace } from "../../src/workspace/memory.ts";
import { checker, gapsOf, placesOf } from "../support/analysis.ts";
import { filesOf, releaseWith } from "../support/examples.ts";
import { chartFiles } from "../support/sources/charts.ts";
import { helm, review, scratch } from "../support/sources/setup.ts";

const NAMES = ["a", "abc", "b.md", ".env", "é😀", "[a]", "a b", "#a", "{a,b}", "c/a", "c/b.md", "d/c/a", "d/.b", "d/-"];
const CHART = {
  "Chart.yaml": "apiVersion: v2\nname: app\nversion: 1.0.0\n",
  "templates/.swap": "",
  "templates/in/.kept": "",
  ...chartFiles("charts/db", "db"),
  "charts/db/.helmignore": "a\n",
  "charts/db/a": "",
  "charts/db/templates/.kept": "",
  ...Object.fromEntries(NAMES.map((name) => [name, ""])),
};

/** The files that `helm package` takes, which loads a folder as the providers do. */
async function loadedByHelm(files) {
  const folder = scratch(Object.fromEntries(Object.entries(files).map(([name, text]) => [`app/${name}`, text])));
  const complaint = await helm(folder, "package", "app").then(
    () => undefined,
    (error) => error.stderr,
  );
  if (/double-star|syntax error in pattern|Chart.yaml file is missing/.test(complaint)) {
    return complaint.includes("subchart") ? undefined : "refused";
  }
  expect(complaint).toBeUndefined();
  const out = scratch();
  await (await import("tar")).extract({ file: join(folder, "app-1.0.0.tgz"), cwd: out, strip: 1 });
  const entries = readdirSync(out, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  return entries.map((entry) => relative(out, join(entry.parentPath, entry.name))).sort();
}

async function expectAsHelm(rules) {
  const files = { ...CHART, ".helmignore": rules };
  const read = await readFolder(memoryWorkspace(files), ".", new Quota());
  const loaded = await loadedByHelm(files);
  // Rules that cost a subchart its Chart.yaml alone make Helm refuse that, and show no more.
  if (!loaded) expect(read.files.has("charts/db/Chart.yaml")).toBe(false);
  else expect(read.isIgnored ? [...read.files.keys()].sort() : "refused").toEqual(loaded);
}

describe("a folder has the files that helm loads", () => {
  test.each([
    ...["", "a", "/a", "c/a", "c/", "a/", "/c/", "*.md", "*/*.md", ".*", "d/*", "??", "charts/*/a", "./a", "/"],
    ...["[a-b]", "[^a-z]", "[!a]", "\\[a\\]", "\\#a", "#a", "a # b", "{a,b}", "c[^x]a", "[z-a]", "d/[\\-]"],
    ...["**/a", "[", "a[]", "[a-]", "[^]", "a\\", "x*[", "a*[", "*"],
    ...["!*.md", "*.md\n!b.md", "!*", "![^.]*", "!c/", "!*[^d]", "!"],
    ...["\uFEFFa\r\n  abc\t\r\n", "\n\uFEFFa", "a\rabc", "\u0085a\u00a0", Buffer.from("\uFEFFa\n", "utf16le")],
  ])("with %j", expectAsHelm);

  test("with random rules", { timeout: 600_000 }, async () => {
    const piece = fc.constantFrom(..."aabcd***?//!.[]^-\\ é\n", "[a-c]", "[^a]", ".md");
    const rules = fc.array(piece, { minLength: 1, maxLength: 5 }).map((pieces) => pieces.join(""));
    await fc.assert(fc.asyncProperty(rules, expectAsHelm), { seed: 10, numRuns: 25 });
  });
});

describe("what is ignored", () => {
  const chart = { ...chartFiles("app", "app"), "app/.helmignore": "docs/\nloop\n" };

  test("is not fetched or read, and meets no limit", async () => {
    const workspace = memoryWorkspace({
      ...chart,
      "app/docs/demo.gif": Buffer.alloc(6_000_000),
      "app/docs/dead": { link: "/nowhere" },
      "app/loop": { link: "." },
      ".gitmodules": '[submodule "theme"]\n\tpath = app/docs/theme\n',
    });
    const spies = [vi.spyOn(workspace, "prefetch"), vi.spyOn(workspace, "read")];
    expect(await review().chart({ workspace })).toBe("app 1.0.0");
    expect(spies.flatMap((spy) => spy.mock.calls).join()).not.toContain("docs");
  });

  test("is still refused if it is a link to nothing, as in Helm", async () => {
    const workspace = memoryWorkspace({ ...chart, "app/loop": { link: "nowhere" } });
    expect(await review().chart({ workspace })).toContain("the link app/loop leads to nothing");
  });

  test("is decided by rules of a limited size", async () => {
    const workspace = memoryWorkspace({ ...chart, "app/.helmignore": "a\n".repeat(40_000) });
    expect(await review().chart({ workspace })).toContain("larger than the limit of 64 KiB");
  });
});

describe("in a check", () => {
  const check = checker();
  const RELEASE = filesOf(releaseWith("wait = true"));
  const withDependency = (line, more) => ({
    ...filesOf(releaseWith(line)),
    ...chartFiles("app", "app", "1.0.0", [{ name: "db", version: "1.0.0", repository: "file://../db" }]),
    ...chartFiles("db", "db"),
    "db/templates/stop.yaml": '{{ fail "stop" }}',
    ...more,
  });

  test("a change to an ignored file reaches no release, and one to the rules does", async () => {
    const base = { ...RELEASE, "app/.helmignore": "*.md\n", "app/README.md": "one" };
    expect((await check({ ...base, "app/README.md": "two" }, { base })).resources).toEqual([]);
    expect((await check({ ...base, "app/.helmignore": "" }, { base })).resources).toHaveLength(1);
  });

  test.each([
    ["a double star", { ...RELEASE, "app/.helmignore": "# rules\n**/*.md\n" }],
    ["a malformed rule", { ...RELEASE, "app/.helmignore": "*.md\n[a\n" }],
    ["a negation as git means it", { ...RELEASE, "app/.helmignore": "*.md\n!README.md\n" }],
    ["a rule for a dependency's archive", withDependency("wait = true", { "app/.helmignore": "*.md\n*.tgz\n" })],
  ])("%s is an error on its line", async (_, files) => {
    expect(placesOf(await check(files))).toEqual(["app/.helmignore:2 error chart-refuses"]);
  });

  test.each([
    ["its own rules apply", { "db/.helmignore": "stop.yaml\n" }, [], []],
    ["its parent's do not", { "app/.helmignore": "stop.yaml\n" }, ["error"], ["fault-hides-the-rest"]],
    ["rules that Helm refuses are said", { "db/.helmignore": "**\n" }, [], ["chart-unavailable"]],
    ["an ignored archive is said", { "app/.helmignore": "*.tgz\n" }, [], ["chart-unavailable"]],
  ])("for a dependency at file://, %s", async (_, files, severities, gaps) => {
    const report = await check(withDependency("dependency_update = true", files));
    expect([report.findings.map(({ severity }) => severity), gapsOf(report)]).toEqual([severities, gaps]);
  });
});
