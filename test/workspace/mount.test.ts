import { expect, it } from "vitest";
import { memoryWorkspace } from "../../src/workspace/memory.ts";
import { isRemote, MountedWorkspace } from "../../src/workspace/mount.ts";
import { readText } from "../../src/workspace/workspace.ts";

const repository = () => new MountedWorkspace(memoryWorkspace({ "main.tf": "ours" }));

it("names a module's files beside the repository's", () => {
  const workspace = repository();
  const folder = workspace.mount(
    "git::https://example.com/a?ref=v1",
    memoryWorkspace({ "main.tf": "theirs", l: { link: "main.tf" } }),
  );
  expect([readText(workspace, "main.tf"), readText(workspace, `${folder}/main.tf`)]).toEqual(["ours", "theirs"]);
  expect([workspace.realPath(folder), workspace.realPath(`${folder}/l`)]).toEqual([folder, `${folder}/main.tf`]);
  expect([isRemote(`${folder}/main.tf`), isRemote("main.tf")]).toEqual([true, false]);
  expect(workspace.list(folder).map(({ name }) => name)).toEqual(["l", "main.tf"]);
});

it("keeps a module's links out of the repository", () => {
  const workspace = repository();
  const folder = workspace.mount("a", memoryWorkspace({ out: { link: "../../main.tf" } }));
  expect(workspace.read(`${folder}/out`)).toBeUndefined();
});
