import { expect, it } from "vitest";
import { contains, positionAt, sameSpan, spanKey } from "../../src/workspace/span.ts";

it.each([
  [0, 1, 1],
  [2, 1, 3],
  [4, 2, 1],
  [5, 3, 1],
  [6, 3, 2],
])("finds offset %i at line %i, column %i", (offset, line, column) => {
  expect(positionAt("ab\r\n\nc", offset)).toEqual({ line, column });
});

it("compares spans by file and both ends", () => {
  const span = { file: "a", start: 2, end: 5 };
  const others = [span, { ...span, start: 5 }, { ...span, end: 6 }, { ...span, file: "b" }];
  expect(others.map((other) => contains(span, other))).toEqual([true, true, false, false]);
  expect(others.map((other) => sameSpan(span, other))).toEqual([true, false, false, false]);
  expect(new Set(others.map(spanKey)).size).toBe(4);
});
