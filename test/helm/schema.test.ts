import { execFileSync } from "node:child_process";
import { describe, expect, test } from "vitest";
import { loadChart } from "../../src/helm/chart.ts";
import { checkValuesSchema, schemaHint } from "../../src/helm/schema.ts";
import { markerFor } from "../../src/value/unknown.ts";
import { chartYaml, writeChart } from "../support/charts.ts";
import { literal } from "../support/values.ts";

const chartWith = (schema, more = {}) => writeChart({ "values.schema.json": JSON.stringify(schema), ...more });
const check = async (schema, values, major = 3) =>
  checkValuesSchema(await loadChart(chartWith(schema)), literal(values), major === 2 ? "3.15" : "3.18");
const problemsAt = async (schema, a, major = 3) => (await check({ properties: { a: schema } }, { a }, major)).problems;
const draft = (name) => `http://json-schema.org/${name}/schema#`;
const [text, whole] = [{ type: "string" }, { type: "integer" }];

test.each([
  [{ type: ["string", "null"] }, true, [], "type", "a string or null"],
  [{ items: { properties: { "0/b": whole } } }, [{ "0/b": 1.5 }], [0, "0/b"], "type", "a whole number"],
  [{ enum: ["on", "off"] }, "hunter2", [], "enum", '"on" or "off"'],
  [{ required: ["b"] }, {}, ["b"], "required", "a value"],
  [{ additionalProperties: false }, { b: 1 }, ["b"], "additionalProperties", "a key that it allows"],
  [{ propertyNames: { maxLength: 1 } }, { bb: 1 }, ["bb"], "propertyNames", "a key that it allows"],
  [{ pattern: "^\\d+\\z" }, "hunter2", [], "pattern", "a string that matches ^\\d+\\z"],
  [{ minimum: 1 }, 0, [], "minimum", "a number of at least 1"],
  [{ minItems: 1 }, [], [], "minItems", "a list of at least 1 item"],
  [{ anyOf: [text, whole] }, true, [], "type", "a string or a whole number"],
  [{ oneOf: [{ const: 1 }, { const: 2 }, text] }, 3, [], "enum", "1 or 2"],
  [{ anyOf: [text, { type: "array", items: text }] }, [1], [0], "type", "a string"],
  [{ oneOf: [{ required: ["b"] }, { required: ["c"] }] }, {}, [], "oneOf", "one of the forms that it allows"],
  [{ if: { required: ["b"] }, else: { properties: { c: text } } }, { c: 1 }, ["c"], "type", "a string"],
])("%j refuses %j once", async (schema, value, path, keyword, needs) => {
  expect(await problemsAt(schema, value)).toMatchObject([{ path: ["a", ...path], keyword, needs }]);
});

test("lists the types and the keys that would fit, also through references", async () => {
  const properties = { a: { anyOf: [{ $ref: "#/$defs/text" }, whole] } };
  const { problems } = await check({ properties, additionalProperties: false, $defs: { text } }, { a: [], b: 1 });
  expect(problems).toMatchObject([
    { path: ["b"], allowed: ["a"] },
    { path: ["a"], types: ["string", "integer"] },
  ]);
});

test.each([
  [{ properties: { a: { ...text, nullable: true } } }, null],
  [{ properties: { a: { nullable: true, id: "x" } }, $async: true }, 1],
  [{ properties: { a: { format: "ipv4" } } }, "x"],
  [{ properties: { a: { format: "ipv4" } }, $schema: draft("draft-07") }, "x"],
  [{ properties: { a: { format: "uri" } }, $schema: draft("draft-07") }, "http://x/{{ y }}"],
  [{ properties: { a: { $ref: "#/$defs/any", ...text } }, $defs: { any: {} } }, 1],
  [{ properties: { a: { $ref: "#/$defs/any", ...text } }, $defs: { any: {} }, $schema: draft("draft-07") }, 1],
  [{ properties: { a: { minimum: 1, exclusiveMinimum: true } }, $schema: draft("draft-04") }, 1],
  [{ properties: { a: { const: 1 } }, $schema: draft("draft-04") }, 2],
  [{ properties: { a: { items: [text] } }, $schema: draft("draft/2019-09") }, [1]],
  [{ properties: { a: { multipleOf: 0.1 } } }, 0.3],
  [{ properties: { a: { required: ["constructor"] } } }, {}],
  [{ properties: { a: { properties: { description: text, format: text } } } }, { format: 1 }],
])("judges %j on %j as helm does", async (schema, a) => {
  const options = { input: JSON.stringify({ a }), stdio: "pipe" };
  let passes = true;
  try {
    execFileSync(process.env.HELM_BIN, ["template", chartWith(schema).path, "--values=-"], options);
  } catch {
    passes = false;
  }
  const { problems, unusable } = await check(schema, { a });
  expect([problems.length === 0, unusable]).toEqual([passes, undefined]);
});

test("provider 2 enforces formats where no draft is named, and ignores a draft that it does not know", async () => {
  expect(await problemsAt({ format: "ipv4" }, "x", 2)).toHaveLength(1);
  expect(await check({ $schema: "urn:other" }, {}, 2)).toEqual({ problems: [] });
  expect((await check({ $schema: "urn:other" }, {}, 3)).unusable).toContain("$schema");
});

test("keeps a problem that only stands beside a failing choice", async () => {
  const $defs = { long: { minItems: 2 }, list: { type: "array", items: text } };
  const a = { allOf: [{ $ref: "#/$defs/long" }, { anyOf: [text, { $ref: "#/$defs/list" }] }] };
  expect((await check({ properties: { a }, $defs }, { a: [1] })).problems).toMatchObject([
    { path: ["a"], keyword: "minItems" },
    { path: ["a", 0], keyword: "type" },
  ]);
});

describe("an unknown", () => {
  const later = markerFor("later");

  test.each([
    [whole, later],
    [{ pattern: "^arn:" }, `x-${later}`],
    [{ additionalProperties: false, required: ["b"] }, { [later]: 1 }],
    [{ oneOf: [{ properties: { b: whole } }, { required: ["c"] }] }, { b: later }],
    [{ if: { properties: { b: { const: "x" } } }, else: { required: ["c"] } }, { b: later }],
  ])("is not blamed by %j", async (schema, value) => expect(await problemsAt(schema, value)).toEqual([]));

  test("does not excuse a list where a map is needed", async () => {
    expect(await problemsAt({ type: "object" }, [later])).toHaveLength(1);
  });
});

describe("a hostile schema", () => {
  test.each(["http://127.0.0.1:1/schema.json", "file:///schema.json", "defs.json"])("cannot reach %s", async ($ref) => {
    expect((await check({ properties: { a: { $ref } } }, {})).unusable).toContain("outside itself");
  });

  test("cannot hang on a pattern", async () => {
    expect(await problemsAt({ pattern: "^(a+)+$" }, `${"a".repeat(100)}!`)).toHaveLength(1);
  });

  test("cannot hang on references that fan out", async () => {
    const level = (_, n) => [n, n ? { allOf: Array(2).fill({ $ref: `#/$defs/${n - 1}` }) } : { type: "object" }];
    const $defs = Object.fromEntries(Array.from({ length: 60 }, level));
    expect((await check({ $ref: "#/$defs/59", $defs }, {})).unusable).toContain("seconds");
  });

  test.each([{ $ref: "#" }, { type: "text" }, { pattern: "(?=x)" }])("is unusable as %j", async (schema) => {
    expect((await check(schema, {})).unusable).toContain("not a valid JSON Schema");
  });
});

describe("with a subchart", () => {
  const load = () =>
    loadChart(
      writeChart({
        "Chart.yaml": chartYaml("app", "dependencies: [{ name: db, alias: store, condition: store.enabled }]"),
        "values.schema.json": "{",
        "charts/db/Chart.yaml": chartYaml("db"),
        "charts/db/values.yaml": "size: 1",
        "charts/db/values.schema.json": JSON.stringify({
          required: ["size"],
          properties: { ports: { items: { $ref: "#/$defs/port" } }, labels: { additionalProperties: text } },
          $defs: { port: { anyOf: [whole, { enum: ["http"] }, { $ref: "#/$defs/port" }] } },
        }),
      }),
    );

  test("checks its part, with its defaults, while it is on", async () => {
    const chart = await load();
    const verdict = (enabled) => checkValuesSchema(chart, literal({ store: { enabled, labels: { a: 1 } } }), "3.18");
    expect(await verdict(true)).toMatchObject({
      problems: [{ path: ["store", "labels", "a"] }],
      unusable: "the values.schema.json of app is not JSON",
    });
    expect((await verdict(false)).problems).toEqual([]);
  });

  test("hints at what fits a path", async () => {
    const chart = await load();
    expect(schemaHint(chart, ["store", "ports", 0])).toEqual({ types: ["integer"], allowed: ["http"] });
    expect(schemaHint(chart, ["store", "labels", "any"])).toEqual({ types: ["string"], allowed: [] });
    expect(schemaHint(chart, ["store", "other"])).toBeUndefined();
  });
});
