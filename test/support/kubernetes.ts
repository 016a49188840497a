import { readFileSync } from "node:fs";
import { formatPath, isJsonObject } from "../../src/value/path.ts";
import { loadYamlDocuments } from "../../src/yaml/json.ts";

export function readFixture(path) {
  return readFileSync(new URL(`../fixtures/${path}`, import.meta.url), "utf8");
}

export function objectsIn(yaml) {
  return loadYamlDocuments(yaml).filter(isJsonObject);
}

/** Such as `fails wrong-type spec.replicas`. */
export function summarise(problems) {
  return problems.map(({ outcome, code, path }) => `${outcome} ${code} ${formatPath(path)}`);
}

export function deployment(container = {}, pod = {}) {
  const spec = { containers: [{ name: "app", image: "app:1", ...container }], ...pod };
  return {
    apiVersion: "apps/v1",
    kind: "Deployment",
    metadata: { name: "app", namespace: "default" },
    spec: { selector: { matchLabels: { app: "a" } }, template: { metadata: { labels: { app: "a" } }, spec } },
  };
}

export function widgetCrd(spec) {
  const schema = { openAPIV3Schema: { type: "object", properties: { spec } } };
  return {
    apiVersion: "apiextensions.k8s.io/v1",
    kind: "CustomResourceDefinition",
    metadata: { name: "widgets.example.com" },
    spec: {
      group: "example.com",
      scope: "Namespaced",
      names: { kind: "Widget", plural: "widgets" },
      versions: [{ name: "v1", served: true, storage: true, schema }],
    },
  };
}

export function widget(spec) {
  return { apiVersion: "example.com/v1", kind: "Widget", metadata: { name: "a", namespace: "default" }, spec };
}
