import { describe, expect, test } from "vitest";
import { checkObject } from "../../src/kubernetes/check-object.ts";
import { Schemas } from "../../src/kubernetes/schemas.ts";
import { formatPath } from "../../src/value/path.ts";
import { markerFor } from "../../src/value/unknown.ts";
import { deployment, objectsIn, readFixture, summarise } from "../support/kubernetes.ts";

const POD = "spec.template.spec";
const CONTAINER = `${POD}.containers[0]`;
const check = (object, sender = "helm3", schemas = Schemas.builtIn()) => checkObject(object, schemas, { sender });

describe("recorded installs", () => {
  const SILENT = {
    "unknown-field": `unknown-field ${POD}.hostNetwrk`,
    "wrong-case-field": `unknown-field ${POD}.hostnetwork`,
    "unknown-in-resources": `unknown-field ${CONTAINER}.resources.limit`,
    "null-annotation": "null-value metadata.annotations.note",
    "null-label": "null-value metadata.labels.k",
    "null-pod-annotation": "null-value spec.template.metadata.annotations.pa",
    "null-in-string-list": `null-value ${CONTAINER}.args[0]`,
    "null-quantity": `null-value ${CONTAINER}.resources.limits.memory`,
    "configmap-null": "null-value data.k",
    "cr-unknown-field": "unknown-field spec.sise",
  };
  const FAILS_ELSEWHERE = { "no-kind": "kind", "secret-stringdata-number": "stringData" };
  const rows = JSON.parse(readFixture("golden/apply-golden.json"));

  test.each(rows.filter(({ name }) => name !== "unknown-kind"))("$name", (row) => {
    const schemas = Schemas.builtIn().withCrds(objectsIn(row.crd ?? ""));
    for (const [provider, sender] of [
      ["v2", "helm2"],
      ["v3", "helm3"],
    ]) {
      const problems = check(objectsIn(row.manifest)[0], sender, schemas);
      if (row[provider].error) {
        expect(problems.map(({ outcome }) => outcome)).toEqual(["fails"]);
        expect(formatPath(problems[0].path)).toContain(FAILS_ELSEWHERE[row.name] ?? row.path);
      } else {
        expect(summarise(problems)).toEqual(SILENT[row.name] ? [`silent ${SILENT[row.name]}`] : []);
      }
    }
  });

  test("unknown-kind: only the cluster knows which kinds it has", () => {
    const [object] = objectsIn(rows.find(({ name }) => name === "unknown-kind").manifest);
    expect(Schemas.builtIn().knows(object.apiVersion, object.kind)).toBe(false);
    expect(check(object)).toEqual([]);
  });
});

test("a problem says what would fit", () => {
  expect(
    check(deployment({ imagePullPolicy: "always", readinesProbe: {}, stdin: "true", args: [null] })),
  ).toMatchObject([
    { code: "unknown-field", allowed: expect.arrayContaining(["readinessProbe"]) },
    { code: "wrong-type", needs: "a boolean", shapes: ["boolean"] },
    { code: "null-value", stored: "" },
    {
      code: "invalid-value",
      needs: "one of Always, IfNotPresent, Never",
      allowed: ["Always", "IfNotPresent", "Never"],
    },
  ]);
});

test("the path of an invalid key ends in the key", () => {
  expect(summarise(check(deployment({}, { nodeSelector: { "a\\.b": "c" } })))).toEqual([
    `fails invalid-key ${POD}.nodeSelector["a\\\\.b"]`,
  ]);
});

test("a value of the wrong type is reported once, and hides nothing else", () => {
  expect(summarise(check(deployment({ name: 5, ports: [{ containerPort: 70000 }] })))).toEqual([
    `fails wrong-type ${CONTAINER}.name`,
    `fails invalid-value ${CONTAINER}.ports[0].containerPort`,
  ]);
});

test("text around an unknown passes every content check, but is still text", () => {
  const marker = markerFor("id");
  const container = { name: `A ${marker}`, ports: [{ containerPort: `${marker}0` }], stdin: `is-${marker}` };
  expect(summarise(check(deployment(container)))).toEqual([`fails wrong-type ${CONTAINER}.stdin`]);
});

test("of an unknown kind, only the metadata is checked", () => {
  const object = { apiVersion: "a.io/v1", kind: "A", metadata: { name: "a", labels: { b: true } }, spec: 1 };
  expect(summarise(check(object, "kubectl"))).toEqual(["fails wrong-type metadata.labels.b"]);
});

test("the items of a List are checked", () => {
  const list = { apiVersion: "v1", kind: "List", items: [deployment(), deployment({ image: 1 })] };
  expect(summarise(check(list))).toEqual([`fails wrong-type items[1].${CONTAINER}.image`]);
  expect(check({ ...list, items: null })).toEqual([]);
});

test("under provider 2, a null label loses the others before the server sees them", () => {
  const object = { apiVersion: "v1", kind: "ConfigMap", metadata: { name: "a", labels: { a: null, b: "c d" } } };
  expect(summarise(check(object, "helm2"))).toEqual(["silent null-value metadata.labels.a"]);
  expect(summarise(check(object, "helm3"))).toContain("fails invalid-value metadata.labels.b");
});

test("a newer Kubernetes may have fields and members that the table lacks", () => {
  const object = deployment(
    { livenessProbe: { quic: {} }, imagePullPolicy: "always" },
    { tolerations: [{ key: "a", operator: "Gt", value: "1" }] },
  );
  expect(summarise(check(object, "helm3", Schemas.builtIn("v1.99.0")))).toEqual([
    `fails invalid-value ${CONTAINER}.imagePullPolicy`,
  ]);
  expect(check(object, "helm3", Schemas.builtIn("1.30"))).toHaveLength(4);
});

test("keys that JavaScript objects inherit are ordinary keys", () => {
  const object = JSON.parse(
    '{"apiVersion":"v1","kind":"ConfigMap","metadata":{"name":"a"},"constructor":1,"data":{"__proto__":1}}',
  );
  expect(summarise(check(object))).toEqual(["silent unknown-field constructor", "fails wrong-type data.__proto__"]);
});
