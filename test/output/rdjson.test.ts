import { expect, it } from "vitest";
import { formatRdjson } from "../../src/output/rdjson.ts";
import { EDIT, finding, report, view } from "./samples.ts";

const diagnosticsOf = (findings, source?: string) =>
  JSON.parse(formatRdjson(report({ findings }), view(source))).diagnostics;

it("puts a suggestion on whole lines, which are also the comment's", () => {
  const range = { start: { line: 3 }, end: { line: 3 } };
  expect(diagnosticsOf([finding()])).toEqual([
    {
      severity: "ERROR",
      code: { value: "set-type-coercion" },
      message: expect.stringContaining("Helm receives: `true` (boolean)"),
      location: { path: "main.tf", range },
      suggestions: [{ range, text: '  value = "true"\n  type  = "string"' }],
    },
  ]);
});

it("gives each part of a fix its own comment, and keeps one at the fault", () => {
  const edits = [1, 7].map((line) => ({ ...EDIT, file: "module/main.tf", line, endLine: line }));
  const diagnostics = diagnosticsOf([finding({ fix: { id: "a", edits } })]);
  expect(
    diagnostics.map(({ location, suggestions }) => [location.path, location.range.start.line, suggestions?.length]),
  ).toEqual([
    ["main.tf", 3, undefined],
    ["../module/main.tf", 1, 1],
    ["../module/main.tf", 7, 1],
  ]);
  expect(diagnostics[2].message).toContain("part 2 of 2: commit them together");
});

it("suggests a shared fix once", () => {
  expect(diagnosticsOf([finding(), finding()]).map(({ suggestions }) => suggestions?.length)).toEqual([1, undefined]);
});

it("counts columns in UTF-8 bytes", () => {
  const [diagnostic] = diagnosticsOf([finding({ line: 1, endLine: 1, column: 4, endColumn: 6, fix: null })], "é: no\n");
  expect(diagnostic.location.range).toEqual({ start: { line: 1, column: 5 }, end: { line: 1, column: 7 } });
});
