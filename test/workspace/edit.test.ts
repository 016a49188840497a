import { expect, it } from "vitest";
import { applyEdits, editedFiles, overlay } from "../../src/workspace/edit.ts";
import { memoryWorkspace } from "../../src/workspace/memory.ts";
import { readText } from "../../src/workspace/workspace.ts";

const edit = (start, end, text, file = "a") => ({ span: { file, start, end }, text });

it("applies edits in any order, and keeps the order of insertions at one place", () => {
  expect(applyEdits("0123456", [edit(5, 7, ""), edit(1, 3, "x"), edit(1, 1, "<"), edit(1, 1, ">")])).toBe("0<>x34");
});

it("shows edited text through links, and leaves the original alone", () => {
  const workspace = memoryWorkspace({ a: "one", b: "two", c: "three", link: { link: "a" } });
  const edited = overlay(workspace, editedFiles(workspace, [edit(0, 1, "O"), edit(0, 3, "", "b")]));
  expect(["a", "link", "b", "c"].map((path) => readText(edited, path))).toEqual(["One", "One", "", "three"]);
  expect(readText(workspace, "a")).toBe("one");
});
