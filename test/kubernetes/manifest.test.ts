import fc from "fast-check";
import { expect, test } from "vitest";
import { validObjects, withJsonAt } from "../../scripts/kubernetes-table/mutations.ts";
import { checkObject } from "../../src/kubernetes/check-object.ts";
import { checkManifest } from "../../src/kubernetes/manifest/check.ts";
import { Schemas } from "../../src/kubernetes/schemas.ts";
import { evaluateStandalone } from "../../src/terraform/standalone.ts";
import { string, withSensitivity, written } from "../../src/value/build.ts";
import { fromJson, valueAt, walk, withValueAt } from "../../src/value/tree.ts";
import { markerFor, unknown } from "../../src/value/unknown.ts";
import { deployment, summarise } from "../support/kubernetes.ts";

const origin = written({ file: "main.tf", start: 0, end: 0 });
const schemas = Schemas.builtIn();
const check = (json, options) => checkManifest(fromJson(json, origin), schemas, options);
const configMap = (data) => ({ apiVersion: "v1", kind: "ConfigMap", metadata: { name: "a", namespace: "a" }, data });
const CONTAINER = "spec.template.spec.containers[0]";

test.each([
  ["0.5", "500m"],
  ["1000m", "1"],
  ["1000", "1k"],
  ["1024Mi", "1Gi"],
  ["0.5Gi", "512Mi"],
  ["1.5Ki", "1536"],
  ["1000M", "1G"],
  ["1e+10", "10e9"],
  ["100u", "1m"],
  [10737418240, "10737418240"],
])("the quantity %s is stored as %s", (cpu, stored) => {
  expect(check(deployment({ resources: { limits: { cpu } } }))).toMatchObject([{ code: "rewritten", stored }]);
  expect(check(deployment({ resources: { limits: { cpu: stored } } }))).toEqual([]);
});

test.each([
  [123456789012, "1.23456789e+11"],
  [10000000000, "1e+10"],
  [0.00001, "1e-05"],
  [1.23456789012, "1.23456789"],
])("the number %s becomes the text %s", (a, stored) => {
  expect(check(configMap({ a }))).toMatchObject([{ code: "number-text", outcome: "silent", stored }]);
});

test("what is stored of a sensitive value is not told", () => {
  const manifest = withSensitivity(fromJson(configMap({ a: 123456789012 }), origin), true);
  const problems = checkManifest(manifest, schemas);
  expect(summarise(problems)).toEqual(["silent number-text data.a"]);
  expect(JSON.stringify(problems)).not.toContain("2345");
});

test("faults of plan, server and reply are all reported, at the manifest's own indexes", () => {
  const container = { stdin: "yes", tty: false, args: [null, "a"], livenessProbe: null, ports: [{ containerPort: 0 }] };
  expect(summarise(check(deployment(container)))).toEqual([
    `fails wrong-type ${CONTAINER}.stdin`,
    `fails zero-dropped ${CONTAINER}.tty`,
    `fails null-vanishes ${CONTAINER}.args[0]`,
    `fails missing-field ${CONTAINER}.ports[0].containerPort`,
    `fails null-becomes-object ${CONTAINER}.livenessProbe`,
  ]);
});

test("an unknown in place of any value adds no problem", () => {
  const base = deployment(
    { env: [{ name: "A", value: "a" }], ports: [{ containerPort: 80 }] },
    { volumes: [{ name: "a" }] },
  );
  const manifest = fromJson(base, origin);
  for (const { path } of walk(manifest)) {
    for (const value of [unknown("a", origin), string(markerFor("a"), origin)]) {
      expect(checkManifest(withValueAt(manifest, path, value), schemas), path.join(".")).toEqual([]);
    }
  }
});

test("without a schema, the metadata is still checked", () => {
  const manifest = {
    apiVersion: "a.io/v1",
    kind: "A",
    metadata: { name: "a", labels: { a: "b c" } },
    spec: { a: null },
  };
  const problems = check(manifest);
  expect(summarise(problems)).toEqual(["fails invalid-value metadata.labels.a"]);
});

test("an unknown manifest or kind has no problem", () => {
  expect(checkManifest(unknown("a", origin), schemas)).toEqual([]);
  expect(check({ ...configMap({}), kind: markerFor("a") })).toEqual([]);
});

test("YAML text that was never decoded is no manifest", () => {
  expect(checkManifest(evaluateStandalone('"kind: A"'), schemas)).toMatchObject([{ path: [], shapes: ["map"] }]);
});

test("a newer Kubernetes may have the field", () => {
  const manifest = fromJson(deployment({}, { workloadRef: { name: "a" } }), origin);
  expect(summarise(checkManifest(manifest, schemas))).toEqual(["fails unknown-field spec.template.spec.workloadRef"]);
  expect(checkManifest(manifest, Schemas.builtIn("1.99"))).toEqual([]);
});

test("any JSON in any field gives problems at real paths, never an exception", () => {
  const places = validObjects().flatMap((object) =>
    [...walk(fromJson(object, origin))].slice(1).map(({ path }) => ({ object, path })),
  );
  const property = fc.property(fc.constantFrom(...places), fc.jsonValue({ maxDepth: 2 }), ({ object, path }, json) => {
    const changed = withJsonAt(object, path, json);
    const manifest = fromJson(changed, origin);
    const problems = [...checkManifest(manifest, schemas), ...checkObject(changed, schemas, { sender: "helm2" })];
    const pointed = problems.filter(({ code }) => code !== "missing-field" && code !== "invalid-value");
    expect(pointed.filter((problem) => !valueAt(manifest, problem.path))).toEqual([]);
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});
