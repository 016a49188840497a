import { describe, expect, it } from "vitest";
import { LIMITS, LimitError } from "../../src/limits.ts";
import { folderWorkspace } from "../../src/workspace/folder.ts";
import { memoryWorkspace } from "../../src/workspace/memory.ts";
import { indexFolders, TreeWorkspace } from "../../src/workspace/tree.ts";
import { filesBelow, isWithin, readText } from "../../src/workspace/workspace.ts";
import { scratchFolder } from "../support/scratch-folder.ts";

const FILES = {
  "main.tf": "\uFEFFroot",
  "shared/deep/values.yaml": "deep",
  "envs/prod/linked.tf": { link: "../../main.tf" },
  "envs/prod/shared": { link: "../../shared/deep" },
  "envs/up": { link: "prod/shared/../deep/values.yaml" },
  "bad/out": { link: "../../outside.txt" },
  "bad/absolute": { link: "/main.tf" },
  "bad/loop": { link: "loop" },
  "bad/dangling": { link: "nothing" },
};

describe.each([
  ["in memory", memoryWorkspace],
  [
    "on disk",
    (files) => {
      const inside = Object.entries(files).map(([path, file]) => [`root/${path}`, file]);
      return folderWorkspace(`${scratchFolder({ "outside.txt": "secret", ...Object.fromEntries(inside) })}/root`);
    },
  ],
])("a workspace %s", (_name, open) => {
  it.each([
    [".", "."],
    ["./shared//deep/", "shared/deep"],
    ["envs/prod/linked.tf", "main.tf"],
    ["envs/prod/shared/values.yaml", "shared/deep/values.yaml"],
    ["envs/up", "shared/deep/values.yaml"],
  ])("resolves %s to %s", (path, real) => {
    expect(open(FILES).realPath(path)).toBe(real);
  });

  it.each([
    "../outside.txt",
    "/main.tf",
    "bad/out",
    "bad/absolute",
    "bad/loop",
    "bad/dangling",
    "main.tf/x",
    "__proto__",
  ])("has no %s", (path) => {
    const workspace = open(FILES);
    expect([workspace.kind(path), workspace.read(path), workspace.list(path)]).toEqual([undefined, undefined, []]);
  });

  it("lists links by what they lead to, and leaves out those that lead nowhere", () => {
    const workspace = open(FILES);
    expect(workspace.list("envs/prod")).toEqual([
      { name: "linked.tf", kind: "file", isLink: true },
      { name: "shared", kind: "folder", isLink: true },
    ]);
    expect(workspace.list("bad")).toEqual([]);
  });

  it("walks files without entering linked or refused folders", () => {
    const files = [...filesBelow(open(FILES), ".", (name) => name !== "deep")];
    expect(files).toEqual(["envs/prod/linked.tf", "envs/up", "main.tf"]);
  });

  it("keeps a BOM in the text", () => {
    expect(readText(open(FILES), "main.tf")).toBe("\uFEFFroot");
  });

  it("reads a file at the size limit, and refuses one over it", () => {
    const workspace = open({ at: Buffer.alloc(LIMITS.fileBytes), over: Buffer.alloc(LIMITS.fileBytes + 1) });
    expect(workspace.read("at")?.length).toBe(LIMITS.fileBytes);
    expect(() => workspace.read("over")).toThrow(LimitError);
  });
});

it("hides .git on disk, also behind a link", () => {
  const workspace = folderWorkspace(scratchFolder({ ".git/config": "token", link: { link: ".git/config" } }));
  expect([workspace.read(".git/config"), workspace.read("link")]).toEqual([undefined, undefined]);
});

it("prefetches only real files within the limit", async () => {
  const asked = [];
  const workspace = new TreeWorkspace({
    children: indexFolders([
      ["a/small", "file"],
      ["a/large", "file"],
      ["link", "link"],
    ]),
    size: (path) => (path === "a/large" ? LIMITS.fileBytes + 1 : 1),
    content: () => Buffer.from("a/small"),
    prefetch: async (paths) => void asked.push(...paths),
  });
  await workspace.prefetch(["link", "a", "a/large", "missing"]);
  expect(asked).toEqual(["a/small"]);
});

it("tells a folder's content from a name that starts alike", () => {
  expect(["env", "env/a", "envs/a"].map((path) => isWithin("env", path))).toEqual([true, true, false]);
  expect(isWithin(".", "a")).toBe(true);
});
