import { describe, expect, test } from "vitest";
import { checkObject } from "../../src/kubernetes/check-object.ts";
import { Schemas } from "../../src/kubernetes/schemas.ts";
import { markerFor } from "../../src/value/unknown.ts";
import { objectsIn, summarise, widget, widgetCrd } from "../support/kubernetes.ts";

const check = (object, ...crds) =>
  summarise(checkObject(object, Schemas.builtIn().withCrds(crds), { sender: "kubectl" }));
const STRING = { type: "string" };
const PAIR = { type: "object", properties: { a: STRING, b: STRING } };
const EITHER = { ...PAIR, oneOf: [{ required: ["a"] }, { required: ["b"] }] };
const MAP_LIST = { type: "array", items: PAIR, "x-kubernetes-list-type": "map", "x-kubernetes-list-map-keys": ["a"] };

test.each([
  ["a pattern", { ...STRING, pattern: "^\\pL+$" }, "été", "a1", "invalid-value spec"],
  ["a length in characters", { ...STRING, maxLength: 1 }, "😀", "ab", "invalid-value spec"],
  ["an enum", { ...STRING, enum: ["Off"] }, "Off", "false", "invalid-value spec"],
  ["an exclusive bound", { type: "number", minimum: 0, exclusiveMinimum: true }, 0.5, 0, "invalid-value spec"],
  ["a multiple", { type: "integer", multipleOf: 5 }, 0, 7, "invalid-value spec"],
  ["an int-or-string", { "x-kubernetes-int-or-string": true }, "5%", 0.5, "wrong-type spec"],
  ["a null item", { type: "array", items: STRING }, ["a"], [null], "wrong-type spec[0]"],
  ["a required field", { ...PAIR, required: ["a"] }, { a: "", b: null }, { a: null }, "missing-field spec.a"],
  ["too few alternatives", EITHER, { a: "" }, {}, "invalid-value spec"],
  ["too many alternatives", EITHER, { b: "" }, { a: "", b: "" }, "invalid-value spec"],
  ["a repeated key", MAP_LIST, [{ a: "1" }, { a: "2" }], [{ a: "1" }, { a: "1" }], "invalid-value spec[1].a"],
])("%s", (_, schema, good, bad, problem) => {
  expect(check(widget(good), widgetCrd(schema))).toEqual([]);
  expect(check(widget(markerFor("a")), widgetCrd(schema))).toEqual([]);
  expect(check(widget(bad), widgetCrd(schema))).toEqual([`fails ${problem}`]);
});

test("a default fills a required field", () => {
  const schema = { type: "object", required: ["a"], properties: { a: { ...STRING, default: "x" } } };
  expect(check(widget({ a: null }), widgetCrd(schema))).toEqual([]);
});

test("alternatives that differ only in a format are not taken to overlap", () => {
  const schema = { ...STRING, oneOf: [{ format: "ipv4" }, { format: "ipv6" }] };
  expect(check(widget("10.0.0.1"), widgetCrd(schema))).toEqual([]);
});

test("a pattern that would backtrack for ever gets an answer, and a broken one is passed over", () => {
  expect(check(widget(`${"a".repeat(200)}!`), widgetCrd({ ...STRING, pattern: "^(a+)+$" }))).toHaveLength(1);
  expect(check(widget("a"), widgetCrd({ ...STRING, pattern: "(" }))).toEqual([]);
});

test("unknown fields are dropped unless they are preserved", () => {
  expect(check(widget({ c: 1 }), widgetCrd(PAIR))).toEqual(["silent unknown-field spec.c"]);
  expect(check(widget({ c: 1 }), widgetCrd({ ...PAIR, "x-kubernetes-preserve-unknown-fields": true }))).toEqual([]);
});

test("the last definition wins, and the earlier set is left as it was", () => {
  const first = Schemas.builtIn().withCrds([widgetCrd(STRING)]);
  const second = first.withCrds([widgetCrd({ type: "integer" })]);
  expect([first, second].map((schemas) => checkObject(widget(1), schemas, { sender: "helm3" }).length)).toEqual([1, 0]);
});

test("a malformed CRD checks what it can", () => {
  const crds = [{ kind: "CustomResourceDefinition", spec: 1 }, widgetCrd({ type: 1, properties: [], required: "a" })];
  expect(check(widget({}), ...crds)).toEqual([]);
});

test("a v1beta1 CRD validates, and keeps unknown fields", () => {
  const [crd] = objectsIn(`
    apiVersion: apiextensions.k8s.io/v1beta1
    kind: CustomResourceDefinition
    spec:
      group: example.com
      version: v1
      names: {kind: Widget}
      validation: {openAPIV3Schema: {properties: {spec: {properties: {a: {type: string}}}}}}`);
  expect(check(widget({ a: 1, b: 1 }), crd)).toEqual(["fails wrong-type spec.a"]);
});

describe("a Gatekeeper constraint", () => {
  const template = (version) => ({
    apiVersion: `templates.gatekeeper.sh/${version}`,
    kind: "ConstraintTemplate",
    spec: { crd: { spec: { names: { kind: "Labels" }, validation: { openAPIV3Schema: PAIR } } } },
  });
  const constraint = {
    apiVersion: "constraints.gatekeeper.sh/v1beta1",
    kind: "Labels",
    metadata: { name: "a" },
    spec: { match: { namespaces: "a" }, parameters: { a: "", c: 1 } },
  };

  test("is checked against its template", () => {
    expect(check(constraint, template("v1"))).toEqual([
      "silent unknown-field spec.parameters.c",
      "fails wrong-type spec.match.namespaces",
    ]);
  });

  test("keeps unknown parameters under a legacy schema", () => {
    expect(check(constraint, template("v1beta1"))).toEqual(["fails wrong-type spec.match.namespaces"]);
  });
});
