import fc from "fast-check";
import { expect, it } from "vitest";
import { string, withSensitivity, written } from "../../src/value/build.ts";
import { formatPath, jsonAt, samePath, startsWith } from "../../src/value/path.ts";
import { fromJson, holdsSensitive, mapLeaves, toJson, valueAt, walk, withValueAt } from "../../src/value/tree.ts";

const origin = written({ file: "a", start: 0, end: 0 });
const value = (json) => fromJson(json, origin);

it("finds in a value what its JSON has, at every path", () => {
  fc.assert(
    fc.property(fc.json(), (text) => {
      const json = JSON.parse(text);
      const root = value(json);
      for (const { path } of walk(root)) expect(toJson(valueAt(root, path))).toEqual(jsonAt(json, path));
    }),
    { seed: 1 },
  );
});

it("treats __proto__ as any other key", () => {
  const json = toJson(withValueAt(value({}), ["__proto__", "a"], value(1)));
  expect(JSON.stringify(json)).toBe('{"__proto__":{"a":1}}');
  expect([jsonAt({}, ["__proto__"]), jsonAt({}, ["constructor"])]).toEqual([undefined, undefined]);
});

it.each([
  ["replaces a leaf", { a: 1, b: 2 }, ["a"], 9, { a: 9, b: 2 }],
  ["makes parents", {}, ["a", 1, "b"], 9, { a: [null, { b: 9 }] }],
  ["replaces a parent of another shape", { a: "text" }, ["a", "b"], 9, { a: { b: 9 } }],
  ["takes a key away", { a: { b: 1 } }, ["a", "b"], undefined, { a: {} }],
  ["takes an item away", [1, 2, 3], [1], undefined, [1, 3]],
  ["leaves alone what is not there", { a: 1 }, ["a", "b"], undefined, { a: 1 }],
])("withValueAt %s", (_name, before, path, put, after) => {
  const root = value(before);
  expect(toJson(withValueAt(root, path, put === undefined ? undefined : value(put)))).toEqual(after);
  expect(toJson(root)).toEqual(before);
});

it("maps leaves with their paths", () => {
  const mapped = mapLeaves(value({ a: [1, { "b.c": null }], d: {} }), (_, path) => string(formatPath(path), origin));
  expect(toJson(mapped)).toEqual({ a: ["a[0]", { "b.c": 'a[1]["b.c"]' }], d: {} });
});

it("sets, finds and clears sensitivity at depth", () => {
  const plain = value({ a: [{ b: "text" }] });
  const marked = withSensitivity(plain, true);
  expect(valueAt(marked, ["a", 0, "b"])).toMatchObject({ sensitive: true, pieces: [{ sensitive: true }] });
  const partly = withValueAt(plain, ["a", 0, "b"], valueAt(marked, ["a", 0, "b"]));
  expect([plain, partly, withSensitivity(partly, false)].map(holdsSensitive)).toEqual([false, true, false]);
});

it("tells an index from a key that reads the same", () => {
  expect([samePath(["a", 0], ["a", 0]), samePath(["a", 0], ["a", "0"]), samePath(["a", 0], ["a"])]).toEqual([
    true,
    false,
    false,
  ]);
  expect([startsWith(["a", 0], ["a"]), startsWith(["a"], ["a", 0])]).toEqual([true, false]);
});
