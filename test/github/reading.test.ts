import { describe, expect, it } from "vitest";
import { requestFor } from "../../src/github/read/job.ts";
import { LIMITS } from "../../src/limits.ts";
import { readText } from "../../src/workspace/workspace.ts";
import { aReport } from "../support/reports.ts";
import { lines, useStandIn } from "../support/reviewer.ts";

const world = useStandIn();

const many = (count, name) =>
  Object.fromEntries(Array.from({ length: count }, (_, index) => [name(index), `# ${name(index)}\n`]));

/** Reviews with an analysis that loads the head's files that match, and returns what it was given. */
async function read(pull, wanted = /\.tf$/) {
  const calls = world.watch(pull.repository);
  const seen = {};
  await world.review(pull, async (job, loadBlobs) => {
    const blobs = await loadBlobs(job.head.filter(({ path }) => wanted.test(path)).map(({ sha }) => sha));
    Object.assign(seen, { job: structuredClone(job), ...requestFor(job, () => blobs) });
    return aReport();
  });
  const count = (part) => calls().filter(({ call }) => call.includes(part)).length;
  return { ...seen, count };
}

describe("reading a repository", () => {
  it("takes one archive for many files, and only what is new for the next push", async () => {
    const base = { ...many(200, (index) => `stacks/${"deep/".repeat(30)}${index}.tf`), "link.tf": { link: "main.tf" } };
    const pull = world.repository(base).openPull({ "main.tf": "\uFEFFé\r\n" });
    const first = await read(pull);
    expect([first.count("/tarball/"), first.count("/git/blobs/")]).toEqual([1, 0]);
    expect(readText(first.workspace, "link.tf")).toBe("\uFEFFé\r\n");
    pull.push({ "main.tf": "second" });
    const second = await read(pull);
    expect(["/tarball/", "/git/blobs/", "/git/trees/"].map(second.count)).toEqual([0, 1, 1]);
  });

  it("takes a second archive for very many files of a kind that it did not expect", async () => {
    const base = { ...many(9, (index) => `${index}.tf`), ...many(1200, (index) => `rules/${index}.rego`) };
    const pull = world.repository(base).openPull({ "main.tf": "" });
    const calls = world.watch(pull.repository);
    const outcome = await world.review(pull, async ({ head }, loadBlobs) => {
      for (const { sha, path } of head) expect((await loadBlobs([sha])).has(sha), path).toBe(true);
      return aReport();
    });
    expect(outcome).toMatchObject({ status: "reviewed" });
    expect(calls().filter(({ call }) => call.includes("/tarball/"))).toHaveLength(2);
    expect(calls().length).toBeLessThan(50);
  });

  it("fetches one by one what the archive drops or rewrites", async () => {
    const attributes = { ".gitattributes": "ignored.tf export-ignore\nstamped.tf export-subst\n" };
    const base = { ...many(9, (index) => `${index}.tf`), ...attributes };
    const change = { "ignored.tf": "ignored", "stamped.tf": "$Format:%H$" };
    const { workspace, count } = await read(world.repository(base).openPull(change));
    expect(Object.keys(change).map((path) => readText(workspace, path))).toEqual(Object.values(change));
    expect(count("/git/blobs/")).toBe(2);
  });

  it("does without the archive if that fails, or is large for the few files needed", async () => {
    const files = many(5, (index) => `${index}.tf`);
    const large = await read(world.repository({ "video.bin": Buffer.alloc(2 ** 24) }).openPull(files));
    world.github.faults.fail(/codeload/, "dropped", 9);
    const broken = await read(world.repository().openPull(files));
    expect([large.count("/tarball/"), large.count("/git/blobs/"), broken.count("/git/blobs/")]).toEqual([0, 5, 5]);
  });

  it("refuses clearly to spend the installation's budget on one review", async () => {
    const base = { ...many(LIMITS.blobRequestsPerReview, (n) => `${n}.tf`), ".gitattributes": "*.tf export-ignore" };
    const pull = world.repository(base).openPull({ "main.tf": "" });
    expect((await read(pull)).count("/git/blobs/")).toBe(0);
    expect(pull.checks).toMatchObject([{ conclusion: "neutral", summary: expect.stringContaining("more than 1000") }]);
  });

  it("walks a truncated tree, and lists only the changed folders again", async () => {
    const repository = world.repository(many(60, (index) => `team-${index % 6}/part-${index % 4}/${index}.tf`));
    repository.treeLimit = 20;
    const pull = repository.openPull({ "team-0/main.tf": "" });
    expect((await read(pull)).job.head).toHaveLength(61);
    pull.push({ "team-0/main.tf": "second" });
    expect((await read(pull)).count("/git/trees/")).toBe(3);
  });

  it("compares with the merge base, and knows renames and hunks", async () => {
    const repository = world.repository({ "old.tf": lines(20), "gone.tf": "gone\n" });
    const pull = repository.openPull({ "old.tf": null, "new.tf": lines(20, { 10: "ten" }), "gone.tf": null });
    repository.commit({ "later.tf": "" });
    const { base } = await read(pull);
    expect(base.workspace.list(".").map(({ name }) => name)).toEqual(["gone.tf", "old.tf"]);
    expect(base.changes).toEqual([
      { path: "new.tf", previousPath: "old.tf", hunks: [{ line: 7, endLine: 13 }] },
      { path: "gone.tf", hunks: [] },
    ]);
  });

  it("sees the changes beyond GitHub's 3,000 files, and says that they take no comment", async () => {
    const pull = world.repository().openPull({ ...many(3100, (index) => `app/${index}.js`), "z/main.tf": "" });
    expect((await read(pull)).base.changes.map(({ path }) => path)).toContain("z/main.tf");
    expect(pull.checks[0].summary).toContain("leaves out 101 changed files");
  });
});
