import { chmodSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { Renderer } from "../../src/helm/render/renderer.ts";
import { computeValues } from "../../src/helm/values.ts";
import { LIMITS } from "../../src/limits.ts";
import { chartYaml, probe, temporaryFolder, writeChart } from "../support/charts.ts";
import { literal, valuesInput } from "../support/values.ts";

function render(files, request = {}, limits = {}, binary = process.env.HELM_BIN) {
  const defaults = { chart: writeChart(files), name: "release", namespace: "space", values: literal({}) };
  return new Renderer(binary, { ...LIMITS, ...limits }).render({ ...defaults, ...request });
}

async function seen(expression, request = {}, files = {}) {
  const result = await render({ "templates/probe.yaml": probe(expression), ...files }, request);
  return result.ok ? result.objects[0].body.seen : result.failure;
}

const object = (kind, metadata, rest = "") => `apiVersion: v1\nkind: ${kind}\nmetadata: ${metadata}\n${rest}`;

test("gives each object with its template, hooks included and tests not", async () => {
  const { objects } = await render({
    "templates/two.yaml": `# only a comment\n---\n${object("ConfigMap", "{name: a, namespace: other}", "data:\n  k: |\n    x")}`,
    "templates/large.yaml": object("Secret", "\n  name: 'b'", `data:\n  kind: ${"x".repeat(20_000)}`),
    "templates/list.yaml": `apiVersion: v1\nkind: List\nitems: [{apiVersion: v1, kind: Service, metadata: {name: c}}]`,
    "templates/hook.yaml": object("Pod", "{name: d, annotations: {helm.sh/hook: 'pre-install, post-upgrade'}}"),
    "templates/test.yaml": object("Pod", "{name: e, annotations: {helm.sh/hook: test}}"),
    "crds/crd.yaml": object("CustomResourceDefinition", "{name: f}"),
  });
  expect(objects.toSorted((a, b) => a.name.localeCompare(b.name))).toMatchObject([
    {
      template: "app/templates/two.yaml",
      kind: "ConfigMap",
      name: "a",
      namespace: "other",
      body: { data: { k: "x\n" } },
    },
    { apiVersion: "v1", kind: "Secret", name: "b", namespace: undefined, body: { data: { kind: "x".repeat(20_000) } } },
    { template: "app/templates/list.yaml", kind: "Service", name: "c", hooks: [] },
    { name: "d", hooks: ["pre-install", "post-upgrade"] },
  ]);
});

test("passes any text through unchanged", async () => {
  const text = "é😀\u007f\u0085\u2028\ufeff\0/\\\"'\n";
  const encoded = await seen('index .Values "<<" | b64enc', { values: literal({ "<<": text }) });
  expect(Buffer.from(encoded, "base64").toString()).toBe(text);
});

test("keeps an int64 below any key", async () => {
  const { values } = computeValues(valuesInput({ set: [{ name: "-a\\.b\\,c\\=\\[\\\\[1].d", value: "1000000" }] }), 3);
  expect(await seen('(index .Values "-a.b,c=[\\\\" 1).d | kindOf', { values })).toBe("int64");
});

test("shows the APIs of a real server, the caller's, and those of the CRDs that would be installed", async () => {
  const crd = (kind) =>
    `kind: CustomResourceDefinition\nspec:\n  group: example.com\n  names:\n    kind: ${kind}\n  versions:\n` +
    "    - name: v1\n      served: true\n      additionalPrinterColumns:\n        - name: v3\n" +
    "    - name: v2\n      served: false\n";
  const apis = await seen(
    ".Capabilities.APIVersions",
    { apiVersions: ["extra/v1"], values: literal({ sub: { on: false } }) },
    {
      "Chart.yaml": chartYaml("app", "dependencies: [{name: sub, version: 1.0.0, condition: sub.on}]"),
      "crds/own.yaml": crd("Own"),
      "charts/sub/Chart.yaml": chartYaml("sub"),
      "charts/sub/crds/off.yaml": crd("Unused"),
    },
  );
  expect(apis).toEqual(expect.arrayContaining(["apps/v1/Deployment", "extra/v1"]));
  expect(apis.filter((api) => api.startsWith("example.com"))).toEqual(["example.com/v1", "example.com/v1/Own"]);
});

test("renders for the Kubernetes version that is asked for", async () => {
  expect(await seen(".Capabilities.KubeVersion.Minor")).toBe("34");
  expect(await seen(".Capabilities.KubeVersion.Minor", { kubeVersion: "1.29" })).toBe("29");
});

describe("a failure", () => {
  const helper = '{{- define "deep" }}\n{{ .Values.a.b }}{{ end }}';

  test.each([
    ['\n{{ required "a name" .Values.name }}', { kind: "template", template: "app/templates/a.yaml", line: 2 }],
    [
      '{{ include "deep" . }}',
      { kind: "template", template: "app/templates/_h.tpl", line: 2, expression: ".Values.a.b" },
    ],
    ['{{ tpl "{{ .Values.a.b }}" . }}', { kind: "template", template: "app/templates/a.yaml", line: 1 }],
    ["a: b: c", { kind: "yaml", template: "app/templates/a.yaml" }],
    ["{{ if }}", { kind: "chart", template: "app/templates/a.yaml", line: 1 }],
  ])("of %j is sorted and placed", async (template, expected) => {
    const { failure } = await render({ "templates/a.yaml": template, "templates/_h.tpl": helper });
    expect(failure).toMatchObject(expected);
    expect(failure.message).not.toMatch(/^Error|--debug/);
  });

  test("of the chart itself is no exception", async () => {
    expect((await render({ "Chart.yaml": "[" })).failure.kind).toBe("chart");
    expect((await render({ "Chart.yaml": chartYaml("app", "kubeVersion: <1.20.0") })).failure.kind).toBe("chart");
  });
});

describe("confinement", () => {
  test("never reads a name or a namespace as a flag", async () => {
    expect(await seen(".Release.Namespace", { namespace: "--help" })).toBe("--help");
    expect(await seen(".Release.Name", { name: "--help\0" })).toBe("--help\0");
  });

  test("hands on nothing of our environment", async () => {
    vi.stubEnv("PRIVATE_KEY", "hunter2");
    onTestFinished(() => vi.unstubAllEnvs());
    const binary = join(temporaryFolder(), "helm");
    writeFileSync(binary, "#!/bin/sh\nexport -p >&2\nexit 1\n");
    chmodSync(binary, 0o755);
    const { message } = (await render({}, {}, {}, binary)).failure;
    expect(message).toContain("/nonexistent");
    expect(message).not.toContain("hunter2");
  });

  test("does not let helm fetch what a schema names", async () => {
    const server = createServer((_, response) => response.end("{}"));
    const connected = vi.fn();
    await new Promise((resolve) => server.on("connection", connected).listen(0, "127.0.0.1", resolve));
    onTestFinished(() => server.close());
    const schema = JSON.stringify({ $ref: `http://127.0.0.1:${server.address().port}/` });
    expect(await seen("1", {}, { "values.schema.json": schema })).toBe(1);
    expect(connected).not.toHaveBeenCalled();
  });

  test.each([
    ["seconds", "{{ range until 99999 }}{{ range until 99999 }}{{ end }}{{ end }}", { renderSeconds: 0.5 }],
    ["printed", 'a: {{ repeat 2000000 "x" }}', { renderOutputBytes: 2 ** 20 }],
  ])("ends a render past its limit: %s", async (word, template, limits) => {
    const { failure } = await render({ "templates/a.yaml": template }, {}, limits);
    expect(failure).toEqual({ kind: "limit", message: expect.stringContaining(word) });
  });

  test.runIf(process.platform === "linux")("ends a memory bomb", async () => {
    const bomb = '{{ $text := "x" }}{{ range until 31 }}{{ $text = print $text $text }}{{ end }}';
    const { failure } = await render({ "templates/a.yaml": bomb }, {}, { renderMemoryBytes: 256 * 2 ** 20 });
    expect(failure).toEqual({ kind: "limit", message: expect.stringContaining("memory") });
  });

  test("cuts the message of an endless include short", async () => {
    const { failure } = await render({
      "templates/a.yaml": '{{ define "a" }}{{ include "a" . }}{{ end }}{{ include "a" . }}',
    });
    expect(failure.message).toContain("nested reference");
    expect(failure.message.length).toBeLessThan(1100);
  });

  test("refuses more whole numbers than the limit", async () => {
    const { values } = computeValues(valuesInput({ set_list: [{ name: "a", value: Array(20_000).fill(1) }] }), 3);
    expect(await seen("1", { values })).toEqual({ kind: "limit", message: expect.stringContaining("whole numbers") });
  });

  test("refuses more flags than a command line holds", async () => {
    const apiVersions = Array.from({ length: 20_000 }, (_, index) => `example.com/v${index}`);
    expect(await seen("1", { apiVersions })).toEqual({ kind: "limit", message: expect.stringContaining("flags") });
  });
});
