import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { withJsonAt } from "../../scripts/kubernetes-table/mutations.ts";
import { TWIN_VERDICTS_FILE, TWINS } from "../../scripts/kubernetes-table/twins.ts";
import { checkObject } from "../../src/kubernetes/check-object.ts";
import { Schemas } from "../../src/kubernetes/schemas.ts";
import { formatPath } from "../../src/value/path.ts";
import { markerFor } from "../../src/value/unknown.ts";
import type { JsonObject } from "../../src/value/value.ts";
import { deployment } from "../support/kubernetes.ts";

const verdicts = JSON.parse(readFileSync(TWIN_VERDICTS_FILE, "utf8"));
const marker = markerFor("anything");
const check = (object: JsonObject) => checkObject(object, Schemas.builtIn(), { sender: "helm3" });
const base64 = (text: string) => Buffer.from(text).toString("base64");
const v1 = (kind: string, fields: JsonObject) => ({ apiVersion: "v1", kind, metadata: { name: "a" }, ...fields });
const login = (data: string) =>
  v1("Secret", { type: "kubernetes.io/dockerconfigjson", data: { ".dockerconfigjson": data } });
const priority = (name: string) =>
  v1("PriorityClass", { apiVersion: "scheduling.k8s.io/v1", metadata: { name }, value: 2_000_000_000 });

describe.each(TWINS)("$name", ({ name, path, refused, accepted }) => {
  test("is what a real server says", () => {
    const marks = "x".repeat(refused.length) + ".".repeat(accepted.length);
    expect(verdicts[name], "run npm run generate:kubernetes").toBe(marks);
  });

  test("fails at its field, and its twins pass", () => {
    for (const object of refused) {
      expect(check(object).map((problem) => [problem.outcome, formatPath(problem.path)])).toEqual([["fails", path]]);
    }
    expect(accepted.flatMap(check)).toEqual([]);
  });

  test("passes with an unknown in that field", () => {
    for (const object of refused) {
      for (const problem of check(object)) expect(check(withJsonAt(object, problem.path, marker))).toEqual([]);
    }
  });
});

test.each<[string, JsonObject]>([
  ["a login that a chart encoded", login(base64(marker))],
  ["a part of a login", login(base64(`{"auths":${marker}}`))],
  ["a login that a chart encoded twice", login(base64(base64(marker)))],
  ["a login that a chart decoded", login(base64(Buffer.from(marker, "base64").toString()))],
  ["stringData, which may replace a login", { ...login(base64("text")), stringData: marker }],
  ["a part of a large value", v1("ConfigMap", { data: { a: marker + "x".repeat(2 ** 20) } })],
  ["the name of a high priority", priority(marker)],
  ["hostNetwork", deployment({ ports: [{ containerPort: 80, hostPort: 81 }] }, { hostNetwork: marker })],
  ["containerPort", deployment({ ports: [{ containerPort: marker, hostPort: 81 }] }, { hostNetwork: true })],
  ["all limits", deployment({ resources: { requests: { "nvidia.com/gpu": 1 }, limits: marker } })],
  ["a request without a limit", deployment({ resources: { requests: { "nvidia.com/gpu": marker } } })],
  ["a protocol", v1("Service", { spec: { ports: ["a", "b"].map((name) => ({ name, port: 53, protocol: marker })) } })],
])("nothing fails on an unknown for %s", (_, object) => {
  expect(check(object)).toEqual([]);
});

test("the system's own priority classes pass", () => {
  expect(check(priority("system-cluster-critical"))).toEqual([]);
});

test("a problem holds nothing of a Secret's content", () => {
  expect(check(login(base64("user:hunter2")))).toEqual([
    {
      code: "invalid-value",
      outcome: "fails",
      path: ["data", ".dockerconfigjson"],
      needs: "a JSON object, encoded once as base64",
      shapes: ["string"],
    },
  ]);
});
