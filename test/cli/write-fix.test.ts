import { chmodSync, chownSync, linkSync, readdirSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { Checkout } from "../../src/cli/checkout.ts";
import { fixAll } from "../../src/cli/fix.ts";
import { writeFixes } from "../../src/cli/write-fix.ts";
import { lineEdits } from "../../src/edits/line-edits.ts";
import { SourceFiles } from "../../src/edits/source-files.ts";
import { memoryWorkspace } from "../../src/workspace/memory.ts";
import { readText } from "../../src/workspace/workspace.ts";
import { finding, report } from "../output/samples.ts";
import { readFolder } from "../support/analysis.ts";
import { scratchFolder } from "../support/scratch-folder.ts";

const edit = (line, before, after, file = "a") => ({ file, line, endLine: line + before.length - 1, before, after });

const NOBODY = 65534;
const IS_ROOT = process.getuid() === 0;

/** Root may write any file, so it gives that up for the while. */
function unprivileged(work) {
  if (!IS_ROOT) return work();
  process.seteuid(NOBODY);
  try {
    return work();
  } finally {
    process.seteuid(0);
  }
}

describe("writeFixes", () => {
  it.each([
    ["LF", "a\nb\nc\n", [edit(2, ["b"], ["x", "y"])], "a\nx\ny\nc\n"],
    ["CRLF", "a\r\nb\r\nc\r\n", [edit(1, ["a", "b"], ["x", "y", "z"])], "x\r\ny\r\nz\r\nc\r\n"],
    ["mixed endings", "a\nb\r\nc\n", [edit(2, ["b"], ["x", "y"])], "a\nx\r\ny\r\nc\n"],
    ["a BOM", "\uFEFFé\n", [edit(1, ["é"], ["x", "é"])], "\uFEFFx\né\n"],
    ["no final newline", "a\r\nb", [edit(2, ["b"], ["b", "c"])], "a\r\nb\r\nc"],
    ["no final newline after a deletion", "a\nb", [edit(2, ["b"], [])], "a"],
    ["the lines between two fixes", "a\nb\nc\n", [edit(1, ["a"], ["a", "a"]), edit(3, ["c"], ["x"])], "a\na\nb\nx\n"],
    ["the ending of each replaced line", "a\nb\r\nc\n", [edit(1, ["a", "b"], ["x", "y"])], "x\ny\r\nc\n"],
  ])("keeps %s", (_name, before, edits, after) => {
    const root = scratchFolder({ a: before });
    const fixes = edits.map((one, id) => ({ id: String(id), edits: [one] }));
    writeFixes(root, memoryWorkspace({ a: before }), fixes);
    expect(readFolder(root)).toEqual({ a: after });
  });

  it("writes lines that go above and below the first", () => {
    const [files, a] = [{ a: "a\nb\n" }, "above\na\nbelow\nb\n"];
    const root = scratchFolder(files);
    const edits = lineEdits(new SourceFiles(memoryWorkspace(files)), new Map([["a", a]]));
    writeFixes(root, memoryWorkspace(files), [{ id: "1", edits }]);
    expect(readFolder(root)).toEqual({ a });
  });

  const FILES = { a: "a\n", "sub/b": "b\nrest\n" };
  const BOTH = { id: "1", edits: [edit(1, ["a"], ["x"]), edit(1, ["b"], ["y"], "sub/b")] };
  const write = (root, fixes = [BOTH]) => writeFixes(root, memoryWorkspace(FILES), fixes);

  function openFolder() {
    const root = scratchFolder(FILES);
    for (const path of [".", "sub", "a", "sub/b"]) chmodSync(join(root, path), 0o777);
    return root;
  }

  it.each([0o600, 0o664, 0o755])("keeps the mode %i, and the owner", (mode) => {
    const root = scratchFolder(FILES);
    chmodSync(join(root, "a"), mode);
    if (IS_ROOT) chownSync(join(root, "a"), NOBODY, NOBODY);
    const before = statSync(join(root, "a"));
    expect(write(root)).toEqual({ written: [BOTH], refusals: [] });
    expect(statSync(join(root, "a"))).toMatchObject({ mode: before.mode, uid: before.uid, gid: before.gid });
    expect(readFolder(root)).toEqual({ a: "x\n", "sub/b": "y\nrest\n" });
  });

  it.each([
    ["has changed, on another line", (path) => writeFileSync(path, "b\nsaved meanwhile\n"), "it changed while"],
    ["has a hard link", (path) => linkSync(path, `${path}-too`), "it has hard links"],
    ["is read-only", (path) => chmodSync(path, 0o444), "permission denied"],
  ])("writes no part of a fix if one of its files %s", (_name, prepare, words) => {
    const root = openFolder();
    prepare(join(root, "sub/b"));
    const before = readFolder(root);
    expect(unprivileged(() => write(root))).toEqual({
      written: [],
      refusals: [{ file: "sub/b", reason: expect.stringContaining(words), torn: [] }],
    });
    expect(readFolder(root)).toEqual(before);
  });

  it("writes the other fixes after one that it cannot", () => {
    const root = scratchFolder(FILES);
    linkSync(join(root, "a"), join(root, "twin"));
    const fixes = BOTH.edits.map((one) => ({ id: one.file, edits: [one] }));
    expect(write(root, fixes).written).toEqual([fixes[1]]);
    expect(readFolder(root)).toEqual({ a: "a\n", twin: "a\n", "sub/b": "y\nrest\n" });
  });

  // In a sticky folder, another user's file can be written, but not replaced.
  it.runIf(IS_ROOT)("puts a file back if the next cannot be replaced", () => {
    const root = openFolder();
    chmodSync(root, 0o1777);
    chownSync(join(root, "sub/b"), NOBODY, 0);
    utimesSync(join(root, "sub/b"), 0, 0);
    expect(unprivileged(() => write(root)).refusals).toMatchObject([{ file: "a", torn: [] }]);
    expect(readFolder(root)).toEqual(FILES);
    expect(statSync(join(root, "sub/b")).mtimeMs).toBeGreaterThan(0);
  });
});

describe("fixAll", () => {
  /** Finds, twice over, that the number in `a` is below the one in `goal`, and offers to add one. */
  async function countUpTo(goal: number, meanwhile = (_root: string, _round: number) => {}) {
    const root = scratchFolder({ a: "0\n", goal: String(goal) });
    const stderr = vi.spyOn(process.stderr, "write").mockReturnValue(true);
    onTestFinished(() => stderr.mockRestore());
    let round = 0;
    const { result, failure } = await fixAll(new Checkout(root, []), async (files) => {
      const [number, wanted] = ["a", "goal"].map((file) => Number.parseInt(readText(files, file), 10));
      meanwhile(root, round++);
      const fix = { id: "add", edits: [edit(1, [String(number)], [String(number + 1)])] };
      return report({ findings: number < wanted ? [finding({ fix }), finding({ fix })] : [] });
    });
    expect(readdirSync(root).sort()).toEqual(["a", "goal"]);
    const { fixed, findings, notices } = result;
    const said = stderr.mock.calls.join("");
    return { a: readFolder(root).a, fixed: fixed?.length, left: findings.length, notices, failure, said };
  }

  it("writes a shared fix once, and goes on until none is left", async () => {
    expect(await countUpTo(3)).toMatchObject({ a: "3\n", fixed: 6, left: 0, failure: undefined });
  });

  it("stops after ten rounds, and reports what is left", async () => {
    expect(await countUpTo(99)).toMatchObject({ a: "10\n", fixed: 20, left: 2 });
  });

  it.each([
    ["the edited file", "a", "0\nsaved\n", { a: "1\nsaved\n", fixed: 2 }],
    ["another file that it read", "goal", "0", { a: "0\n", fixed: 0 }],
  ])("checks again if %s is saved meanwhile", async (_name, file, text, outcome) => {
    const counted = await countUpTo(1, (root, round) => round === 0 && writeFileSync(join(root, file), text));
    expect(counted).toMatchObject({ ...outcome, left: 0 });
    expect(counted.said).toContain(`${file} changed during the check`);
  });

  it("still has what it changed if a later round fails", async () => {
    const failure = new Error("helm is gone");
    const counted = await countUpTo(3, (_root, round) => {
      if (round === 2) throw failure;
    });
    expect(counted).toMatchObject({ a: "2\n", fixed: 4, left: 0, failure });
    expect(counted.notices).toMatchObject([{ file: "a", message: expect.stringContaining("not be checked again") }]);
  });
});
