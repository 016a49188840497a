import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { fixAll } from "../../src/cli/fix.ts";
import { writeFixes } from "../../src/cli/write-fix.ts";
import { finding, report } from "../output/samples.ts";
import { scratchFolder } from "../support/scratch-folder.ts";

const edit = (line, before, after, file = "a") => ({ file, line, endLine: line + before.length - 1, before, after });

describe("writeFixes", () => {
  it.each([
    ["LF", "a\nb\nc\n", [edit(2, ["b"], ["x", "y"])], "a\nx\ny\nc\n"],
    ["CRLF", "a\r\nb\r\nc\r\n", [edit(1, ["a", "b"], ["x", "y", "z"])], "x\r\ny\r\nz\r\nc\r\n"],
    ["mixed endings", "a\nb\r\nc\n", [edit(2, ["b"], ["x", "y"])], "a\nx\r\ny\r\nc\n"],
    ["a BOM", "\uFEFFé\n", [edit(1, ["é"], ["x", "é"])], "\uFEFFx\né\n"],
    ["no final newline", "a\r\nb", [edit(2, ["b"], ["b", "c"])], "a\r\nb\r\nc"],
    ["no final newline after a deletion", "a\nb", [edit(2, ["b"], [])], "a"],
    ["the lines between two fixes", "a\nb\nc\n", [edit(1, ["a"], ["a", "a"]), edit(3, ["c"], ["x"])], "a\na\nb\nx\n"],
  ])("keeps %s", (_name, before, edits, after) => {
    const root = scratchFolder({ a: before });
    writeFixes(
      root,
      edits.map((one, id) => ({ id: String(id), edits: [one] })),
    );
    expect(readFileSync(join(root, "a"), "utf8")).toBe(after);
  });

  it("keeps bytes that are not UTF-8 on other lines", () => {
    const root = scratchFolder({ a: Buffer.from("# caf\xe9\nb\n", "latin1") });
    writeFixes(root, [{ id: "1", edits: [edit(2, ["b"], ["x"])] }]);
    expect(readFileSync(join(root, "a"), "latin1")).toBe("# caf\xe9\nx\n");
  });

  it("writes no part of a fix whose lines have changed since", () => {
    const root = scratchFolder({ a: "a\n", b: "saved meanwhile\n" });
    expect(writeFixes(root, [{ id: "1", edits: [edit(1, ["a"], ["x"]), edit(1, ["b"], ["y"], "b")] }])).toEqual([]);
    expect(readFileSync(join(root, "a"), "utf8")).toBe("a\n");
  });
});

describe("fixAll", () => {
  /** Finds, twice over, that the file's number is below the goal, and offers to add one. */
  async function countUpTo(goal: number) {
    const root = scratchFolder({ a: "0\n" });
    const read = () => Number(readFileSync(join(root, "a"), "utf8"));
    const result = await fixAll(root, async () => {
      const fix = { id: "add", edits: [edit(1, [String(read())], [String(read() + 1)])] };
      return report({ findings: read() < goal ? [finding({ fix }), finding({ fix })] : [] });
    });
    return { number: read(), fixed: result.fixed?.length, left: result.findings.length };
  }

  it("writes a shared fix once, and goes on until none is left", async () => {
    expect(await countUpTo(3)).toEqual({ number: 3, fixed: 6, left: 0 });
  });

  it("stops after ten rounds, and reports what is left", async () => {
    expect(await countUpTo(99)).toEqual({ number: 10, fixed: 20, left: 2 });
  });
});
