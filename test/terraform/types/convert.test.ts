import { describe, expect, test } from "vitest";
import { parseExpression } from "../../../src/hcl/parse.ts";
import { evaluateStandalone } from "../../../src/terraform/standalone.ts";
import { applyConstraint, readConstraint } from "../../../src/terraform/types/constraint.ts";
import { equals } from "../../../src/terraform/types/equals.ts";
import { toJson, valueAt } from "../../../src/value/tree.ts";

const span = { file: "variables.tf", start: 1, end: 2 };
const UNTYPED = "provider::a::b()";

function applied(value, type) {
  const evaluate = ({ span }) => evaluateStandalone(type.slice(span.start, span.end));
  return applyConstraint(value, readConstraint(parseExpression("type.tf", type).node, evaluate), span);
}

const typed = (source, type) => applied(evaluateStandalone(source), type);

describe("origins", () => {
  const given = evaluateStandalone('{ a = [{ on = true, name = "x" }] }');
  const result = applied(given, "object({ a = list(map(any)) })");

  test.each([[["a"]], [["a", 0]], [["a", 0, "on"]]])("%j changes its kind, and remembers what it was", (path) => {
    const was = valueAt(given, path);
    const { origin } = valueAt(result, path);
    expect(origin).toMatchObject({ step: "converted", by: "variable", span });
    expect(origin.was).toEqual(was);
    expect(origin.from).toBe(was.origin);
  });

  test.each([[[]], [["a", 0, "name"]]])("%j keeps its kind and its origin", (path) => {
    expect(valueAt(result, path).origin).toBe(valueAt(given, path).origin);
  });
});

test("a sensitive value stays sensitive, and so do its pieces and its defaults", () => {
  const { entries } = typed("sensitive({ a = 1 })", "object({ a = string, b = optional(bool, true) })");
  expect(entries.get("a").value).toMatchObject({ sensitive: true, pieces: [{ sensitive: true }] });
  expect(entries.get("b").value.sensitive).toBe(true);
});

describe("unknowns", () => {
  test.each(["number", "bool"])("a string with an unknown part becomes an unknown %s", (kind) => {
    expect(typed('"1${uuid()}"', kind)).toMatchObject({ kind: "unknown", type: { kind } });
  });

  test("an unknown takes the declared type, and keeps its marker", () => {
    const given = evaluateStandalone(UNTYPED);
    expect(applied(given, "list(number)")).toEqual({ ...given, type: { kind: "list", element: { kind: "number" } } });
  });

  test("an unknown string makes its neighbours strings", () => {
    expect(toJson(typed("{ a = uuid(), b = true }", "map(any)")).b).toBe("true");
  });

  test.each([`[${UNTYPED}, true]`, `[${UNTYPED}, true, 1]`])("%s may hold strings or not", (source) => {
    for (const item of typed(source, "list(any)").items) expect(item).toMatchObject({ type: { kind: "any" } });
  });

  test("doubt reaches the same attribute of a sibling, and no other", () => {
    const list = typed(`[{ value = ${UNTYPED}, port = 1 }, { value = true, port = 2 }]`, "list(any)");
    expect([valueAt(list, [1, "value"]).kind, valueAt(list, [1, "port"]).kind]).toEqual(["unknown", "number"]);
  });

  test("an unknown key may be the required attribute", () => {
    expect(valueAt(typed('{ "k${uuid()}" = 1 }', "object({ key = number })"), ["key"]).kind).toBe("unknown");
  });

  test.each([
    ["uuid()", '"a"', undefined],
    ['"a-${uuid()}"', '"a-b"', undefined],
    ['"a-${uuid()}"', '""', false],
    ['"a-${uuid()}"', "null", false],
    ["[uuid(), 1]", '["a", 1]', undefined],
    ["[uuid(), 1]", '["a", 2]', false],
    ["{ a = uuid() }", "{}", false],
    ["{ a = uuid() }", '{ b = "x" }', false],
  ])("%s == %s is %s", (a, b, expected) => {
    expect(equals(evaluateStandalone(a), evaluateStandalone(b))).toBe(expected);
  });
});

describe("constraints", () => {
  test.each([
    ["[{}, { a = 2 }]", "list(object({ a = optional(number, 1) }))", [{ a: 1 }, { a: 2 }]],
    ["{ k = {} }", "map(object({ a = optional(list(string), [1]) }))", { k: { a: ["1"] } }],
    ['tomap({ a = "1" })', "object({ a = number, b = optional(bool, true) })", { a: 1, b: true }],
    ['[1, "true"]', "tuple([string, bool])", ["1", true]],
    ['[1, "a"]', "list", ["1", "a"]],
    ["null", "object({ a = optional(number, 1) })", null],
    ["[{ a = 1 }, {}]", "list(object({ a = optional(any) }))", [{ a: 1 }, { a: null }]],
  ])("%s as %s", (source, type, expected) => {
    expect(toJson(typed(source, type))).toEqual(expected);
  });

  test.each([
    ["[1]", "tuple([])", "A tuple of length 0 is required."],
    ["{}", "list(string)", "Terraform cannot convert this object to a list."],
    ["1", "integer", "This is not a valid type constraint."],
    ["1", "optional(string)", "This is not a valid type constraint."],
  ])("%s as %s is refused", (source, type, message) => {
    expect(() => typed(source, type)).toThrow(message);
  });
});
