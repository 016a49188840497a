import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { escapeSetName, escapeSetValue } from "../../src/helm/set/escape.ts";
import { parseSetName } from "../../src/helm/set/parser.ts";
import { computeValues } from "../../src/helm/values.ts";
import { LimitError } from "../../src/limits.ts";
import { withSensitivity } from "../../src/value/build.ts";
import { nodeAt, toJson, valueAt, walk } from "../../src/value/tree.ts";
import { unknown } from "../../src/value/unknown.ts";
import { fileText, literal, somewhere, valuesInput } from "../support/values.ts";

const compute = (input, major = 3) => computeValues(valuesInput(input), major);
const later = unknown("later", somewhere);

test("what an entry makes leads to the entry, and a parent that was there keeps its origin", () => {
  const input = valuesInput({ values: [fileText("a: {z: 1}")], set: [{ name: "a.b[0]", value: "5" }] });
  const { values } = computeValues(input, 3);
  const [entry] = input.entries;
  const { key, value } = nodeAt(values, ["a", "b"]);
  for (const made of [key, value, value.items[0]]) {
    expect(made.origin).toEqual({ step: "set", entry, span: entry.span, from: entry.value.origin });
  }
  const parent = nodeAt(values, ["a"]);
  expect([parent.key.origin.step, parent.value.origin.step]).toEqual(["yaml", "yaml"]);
});

test("an int64 keeps every digit", () => {
  const { values } = compute({ set: [{ name: "a", value: "9223372036854775807" }] });
  expect(valueAt(values, ["a"]).value.toString()).toBe("9223372036854775807");
});

test.each([
  ["set_sensitive", "1,rest.of=it"],
  ["set_wo", "1,rest.of=it"],
  ["set", withSensitivity(literal("1,rest.of=it"), true)],
])("a secret in %s marks its values, and the keys that are cut from it", (argument, value) => {
  const nodes = [...walk(compute({ [argument]: [{ name: "a", value }] }).values)];
  expect(nodes.filter(({ key }) => key?.sensitive).map(({ key }) => key.value)).toEqual(["rest", "of"]);
  expect(nodes.filter(({ value }) => value.sensitive).map(({ path }) => path)).toEqual([["a"], ["rest", "of"]]);
});

test("set_wo is merged over the rest, so an index replaces the whole list", () => {
  const set_wo = [
    { name: "list[1]", value: "x" },
    { name: "map.b", value: "2" },
  ];
  const { values } = compute({ values: ["{list: [p, q, r], map: {a: 1}}"], set_wo });
  expect(toJson(values)).toEqual({ list: [null, "x"], map: { a: 1, b: 2 } });
});

describe("unknowns", () => {
  test("keep the type that the entry gives them", () => {
    const { values } = compute({
      set: [
        { name: "a", value: later },
        { name: "b", value: later, type: "string" },
        { name: "c", value: later, type: "literal" },
        { name: "d", value: "true", type: later.marker },
      ],
      set_list: [{ name: "e", value: later }],
    });
    const types = [...values.entries.values()].map(({ value }) => value.kind === "unknown" && value.type.kind);
    expect(types).toEqual(["any", "string", "any", "any", "list"]);
  });

  test.each([later.marker, `a[${later.marker}].b`])("skip an entry named %s", (name) => {
    expect(toJson(compute({ set: [{ name, value: "x" }] }).values)).toEqual({});
  });

  test("may be the map that a name needs", () => {
    const { values } = compute({ values: [`a: ${later.marker}`], set: [{ name: "a.b", value: "x" }] });
    expect(toJson(values)).toEqual({ a: { b: "x" } });
  });

  test("are listed by document, as is dropped text", () => {
    expect(
      compute({ values: ["a: 1\n---\nb: 2", later, `a: 2\n${later.marker}\n`, `${later.marker}\n`] }),
    ).toMatchObject({
      unknownDocuments: [1, 2, 3],
      dropped: [{ document: 0, offset: 9 }],
    });
  });
});

test.each([
  [{ values: ["a: 1", "a: hunter2: x"] }, { kind: "yaml-syntax", document: 1, offset: 3 }],
  [{ values: ["hunter2.yaml"] }, { kind: "not-a-map", document: 0 }],
  [{ values: [{ a: "hunter2" }] }, { kind: "not-a-map", document: 0 }],
  [{ values: [null] }, { kind: "null-document", document: 0 }],
  [{ set: [{ name: "a", value: "x,hunter2" }] }, { kind: "set-syntax" }],
  [{ set: [{ name: "a", value: null }] }, { kind: "set-null" }],
  [{ set: [{ name: "a", value: "x", type: "hunter2" }] }, { kind: "set-type" }],
  [{ set: [{ name: "a", value: ["hunter2"] }] }, { kind: "set-shape" }],
  [{ set_list: [{ name: "a", value: "hunter2" }] }, { kind: "set-shape" }],
  [
    { values: ["a: [{b: hunter2}]"], set: [{ name: "a[0].b.c", value: "x" }] },
    { kind: "set-parent", path: ["a", 0, "b"], parent: { kind: "string" } },
  ],
])("refuses %j without quoting it", (input, expected) => {
  const { failure } = compute(input, 2);
  expect(failure).toMatchObject(expected);
  expect(failure.message).not.toContain("hunter2");
});

test.each(["a[99999999999]", "a[60000][60000]", "a.".repeat(5000)])("limits what provider 3 does not: %#", (name) => {
  expect(() => compute({ set: [{ name, value: "x" }] })).toThrow(LimitError);
});

test.each(["", "a.", "a..b", "a=b", "a,b", "a[x]", "a\\", "[0]"])("%j is not one name", (name) => {
  expect(parseSetName(name)).toBeUndefined();
});

describe.each([2, 3])("under provider %i", (major) => {
  const text = (minLength) => fc.string({ unit: fc.constantFrom(..."ab1\\.,=[]{} \né😀"), minLength });
  const path = fc.tuple(text(1), fc.array(fc.oneof(text(1), fc.nat(3)))).map(([first, rest]) => [first, ...rest]);
  const check = (property) => fc.assert(property, { seed: major, numRuns: 500 });

  test("an escaped name and value parse back to themselves", () => {
    check(
      fc.property(path, text(1), (steps, value) => {
        const name = escapeSetName(steps);
        const { values } = compute({ set: [{ name, value: escapeSetValue(value), type: "string" }] }, major);
        expect([parseSetName(name), valueAt(values, steps).value]).toEqual([steps, value]);
      }),
    );
  });

  test("escaped items stay one item each", () => {
    check(
      fc.property(
        fc.array(
          text(0).map((item) => `${item}x`),
          { minLength: 1 },
        ),
        (items) => {
          const { values } = compute(
            { set_list: [{ name: "a", value: items.map((item) => item.replace(/[\\,}]/g, "\\$&")) }] },
            major,
          );
          expect(toJson(values)).toEqual({ a: items });
        },
      ),
    );
  });

  test("any entries end in values or a failure", () => {
    check(
      fc.property(fc.array(fc.record({ name: text(0), value: text(0) }), { maxLength: 3 }), (set) => {
        const computed = compute({ values: ["{a: [1, {b: ~}], b: {}}"], set }, major);
        expect(computed.ok ? computed.values.kind : computed.failure.kind).toMatch(/^(object|set-syntax|set-parent)$/);
      }),
    );
  });
});
