import { chmodSync, existsSync, readFileSync, renameSync, rmSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { LIMITS, LimitError } from "../../src/limits.ts";
import { gitWorkspace } from "../../src/workspace/git.ts";
import { changesSince, mergeBase } from "../../src/workspace/git-changes.ts";
import { filesBelow, readText } from "../../src/workspace/workspace.ts";
import { commitAll, runGit, scratchFolder, scratchRepository, writeFiles } from "../support/scratch-folder.ts";

const LONG = Array.from({ length: 20 }, (_, line) => `line ${line}\n`).join("");

function compare(root: string) {
  const commit = mergeBase(root, "HEAD");
  const changes = changesSince(root, commit);
  return { changes, base: gitWorkspace(root, commit, changes) };
}

const textsOf = (workspace) =>
  Object.fromEntries([...filesBelow(workspace, ".")].map((path) => [path, readText(workspace, path)]));

describe("mergeBase", () => {
  it("is where the branch began, not where the other has got to", () => {
    const root = scratchRepository({ a: "1" });
    const start = runGit(root, "rev-parse", "HEAD");
    commitAll(root);
    runGit(root, "checkout", "-b", "topic", start);
    writeFiles(root, { a: "2" });
    commitAll(root);
    expect(mergeBase(root, "main")).toBe(start);
  });

  it.each(["nowhere", "--output=leak", "$(touch leak)", "HEAD:a", "^HEAD", ""])("takes %j as a name only", (name) => {
    const root = scratchRepository({ a: "1" });
    expect(() => mergeBase(root, name)).toThrow(`git has no commit named "${name}"`);
    expect(existsSync(join(root, "leak"))).toBe(false);
  });

  it("says when there is no common history", () => {
    const root = scratchRepository({ a: "1" });
    runGit(root, "checkout", "--orphan", "other");
    writeFiles(root, { a: "2" });
    commitAll(root);
    expect(() => mergeBase(root, "main")).toThrow("git fetch --unshallow");
  });
});

describe("the working tree against a commit", () => {
  it("sees edits, removals, untracked files and renames that git was not told of", async () => {
    const files = { "edited.tf": "old\n", "gone/deep/a.tf": "gone", "moved.tf": LONG, "same.tf": "same" };
    const root = scratchRepository(files);
    rmSync(join(root, "gone"), { recursive: true });
    rmSync(join(root, "moved.tf"));
    writeFiles(root, { "edited.tf": "new\n", "é\t\n.tf": "new", "empty.tf": "", "new place/b.tf": `${LONG}more\n` });
    utimesSync(join(root, "same.tf"), 1, 1);
    const index = readFileSync(join(root, ".git/index"));

    const { changes, base } = compare(root);
    expect(changes).toEqual([
      { path: "edited.tf" },
      { path: "empty.tf" },
      { path: "gone/deep/a.tf" },
      { path: "new place/b.tf", previousPath: "moved.tf" },
      { path: "é\t\n.tf" },
    ]);
    await base.prefetch(["edited.tf", "moved.tf", "same.tf"]);
    expect(textsOf(base)).toEqual(files);
    expect(readFileSync(join(root, ".git/index"))).toEqual(index);
  });

  it("has ignored files and nested repositories on both sides", () => {
    const root = scratchRepository({ ".gitignore": "*.tfvars\n" });
    writeFiles(root, { "local.tfvars": "a = 1" });
    renameSync(scratchRepository({ "main.tf": "nested" }), join(root, "vendor"));
    const { changes, base } = compare(root);
    expect(changes).toEqual([]);
    expect(textsOf(base)).toMatchObject({ "local.tfvars": "a = 1", "vendor/main.tf": "nested" });
  });

  it("restores links, and paths that changed their kind", () => {
    const root = scratchRepository({ link: { link: "one" }, one: "1", two: "2", file: "f", "folder/a": "a" });
    for (const path of ["link", "file", "folder"]) rmSync(join(root, path), { recursive: true });
    writeFiles(root, { link: { link: "two" }, "file/inner": "x", folder: { link: "file" } });
    expect(textsOf(compare(root).base)).toEqual({ link: "1", one: "1", two: "2", file: "f", "folder/a": "a" });
  });

  it("follows an unchanged link to what it led to then", () => {
    const root = scratchRepository({ "shared/a.tf": "old", "env/shared": { link: "../shared" } });
    rmSync(join(root, "shared"), { recursive: true });
    expect(readText(compare(root).base, "env/shared/a.tf")).toBe("old");
  });

  it("takes converted line endings for no change", () => {
    const root = scratchRepository({ ".gitattributes": "* text eol=crlf\n", "main.tf": "a\r\nb\r\n" });
    utimesSync(join(root, "main.tf"), 1, 1);
    const { changes, base } = compare(root);
    expect([changes, readText(base, "main.tf")]).toEqual([[], "a\r\nb\r\n"]);
  });

  it("refuses a file that was over the limit", () => {
    const root = scratchRepository({ large: Buffer.alloc(LIMITS.fileBytes + 1) });
    writeFiles(root, { large: "small now" });
    expect(() => compare(root).base.read("large")).toThrow(LimitError);
  });

  it("works in a linked worktree", () => {
    const linked = join(scratchFolder(), "linked");
    runGit(scratchRepository({ a: "old", b: "same" }), "worktree", "add", linked);
    writeFiles(linked, { a: "new" });
    expect(compare(linked).changes).toEqual([{ path: "a" }]);
  });

  it("starts no program that the repository's configuration names", () => {
    const root = scratchRepository({ ".gitattributes": "*.tf filter=a=b diff=x\n", "main.tf": "old" });
    const [program, witness] = [join(root, ".git/hooks/post-index-change"), join(root, ".git/ran")];
    writeFiles(root, {
      ".git/hooks/post-index-change": `#!/bin/sh\ntouch '${witness}'\n`,
      "main.tf": "new",
      "new.tf": "x",
    });
    chmodSync(program, 0o755);
    for (const key of ["core.fsmonitor", "filter.a=b.clean", "filter.a=b.smudge", "diff.x.textconv", "diff.external"]) {
      runGit(root, "config", key, program);
    }
    runGit(root, "config", "filter.a=b.required", "true");

    expect(readText(compare(root).base, "main.tf")).toBe("old");
    expect(existsSync(witness)).toBe(false);
    runGit(root, "diff");
    expect(existsSync(witness)).toBe(true);
  });
});
