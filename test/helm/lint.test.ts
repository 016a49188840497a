import { existsSync, readdirSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { dirname, join } from "node:path";
import { create } from "tar";
import { expect, onTestFinished, test, vi } from "vitest";
import { Renderer } from "../../src/helm/render/renderer.ts";
import { LIMITS } from "../../src/limits.ts";
import { chartYaml, temporaryFolder, writeChart } from "../support/charts.ts";
import { literal } from "../support/values.ts";

function lint(chart, values = literal({}), limits = {}) {
  const request = { chart, name: "release", namespace: "space", kubeVersion: "1.34.3", values };
  return new Renderer(process.env.HELM_BIN, { ...LIMITS, ...limits }).lint(request);
}

const configMap = (text, name = "a") =>
  `apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: ${name}\ndata:\n  a: ${text}\n`;
const failsIf = (condition) => configMap(`"{{ if ${condition} }}{{ .Values.absent.key }}{{ end }}"`);

function pack(chart, options = {}) {
  const file = join(temporaryFolder(), "archive");
  create({ file, cwd: dirname(chart.path), gzip: true, sync: true, ...options }, ["app"]);
  return { ...chart, path: file };
}

function useTemporaryFolder(folder) {
  vi.stubEnv("TMPDIR", folder);
  onTestFinished(() => vi.unstubAllEnvs());
}

test.each([
  ["a plain chart", { "templates/a.yaml": configMap("b") }],
  ["a warning", { "templates/a.yaml": configMap("b", "Bad_Name") }],
  ["`fail` and `required`", { "templates/a.yaml": configMap('"{{ fail "no" }}{{ required "no" .Values.x }}"') }],
  ["a `kubeVersion` above the linter's", { "Chart.yaml": chartYaml("app", "kubeVersion: '>=1.30.0'") }],
  [
    "a fault in a subchart's Chart.yaml",
    {
      "Chart.yaml": chartYaml("app", "dependencies: [{name: db, version: 1.0.0}]"),
      "charts/db/Chart.yaml": chartYaml("db", "appVersion: 1.2"),
    },
  ],
  ["a file that only newer Helm finds too large", { "large.txt": "x".repeat(6 * 1024 * 1024) }],
])("lets %s pass", async (_, files) => {
  expect(await lint(writeChart(files))).toEqual([]);
});

test("gives every error, and no warning", async () => {
  const chart = writeChart({
    "Chart.yaml": chartYaml("app", "appVersion: 1.2"),
    "charts/db/Chart.yaml": chartYaml("db"),
    "templates/a.json": "",
    "templates/b.yaml": configMap("b", "Bad_Name"),
    "templates/c.yaml": configMap("b: c"),
  });
  expect(await lint(chart)).toEqual([
    { kind: "chart", message: "Chart.yaml: appVersion should be of type string but it's of type float64" },
    { kind: "chart", message: expect.stringContaining("file extension '.json'"), template: "app/templates/a.json" },
    { kind: "yaml", message: expect.stringContaining("unable to parse YAML"), template: "app/templates/c.yaml" },
    { kind: "chart", message: "app: chart metadata is missing these dependencies: db" },
  ]);
});

test.each([
  ["a folder", (chart) => chart],
  ["an archive of any name", pack],
])("lints %s with the values, and names the expression that fails", async (_, form) => {
  const chart = form(writeChart({ "templates/a.yaml": configMap("{{ .Values.need.it }}") }));
  expect(await lint(chart)).toMatchObject([
    { kind: "template", template: "app/templates/a.yaml", line: 6, expression: ".Values.need.it" },
  ]);
  expect(await lint(chart, literal({ need: { it: "x" } }))).toEqual([]);
});

test("keeps an int64 apart from a float64", async () => {
  const chart = writeChart({ "templates/a.yaml": configMap('"{{ gt .Values.n 1 }}"') });
  const values = literal({ n: 2 });
  expect(await lint(chart, values)).toHaveLength(1);
  const { key, value } = values.entries.get("n");
  const entries = new Map([["n", { key, value: { ...value, int64: true } }]]);
  expect(await lint(chart, { ...values, entries })).toEqual([]);
});

// Both providers fail a plan on this condition.
const AS_PROVIDERS = `and (eq .Release.Name "test-release") (eq .Release.Namespace "") (not .Release.IsInstall)
  (eq .Capabilities.KubeVersion.Version "v1.20.0") (not (.Capabilities.APIVersions.Has "apps/v1/Deployment"))`;

test.each(["templates/z.yaml", "charts/db/templates/z/z/z.yaml"])("%s sees the providers' release", async (path) => {
  const chart = writeChart({
    "Chart.yaml": chartYaml("app", "dependencies: [{name: db, version: 1.0.0}]"),
    "charts/db/Chart.yaml": chartYaml("db"),
    [path]: failsIf(AS_PROVIDERS),
  });
  expect(await lint(chart)).toMatchObject([{ template: `app/${path}`, expression: ".Values.absent.key" }]);
});

test("fetches nothing that a schema names", async () => {
  const requests = [];
  const server = createServer((request, response) => {
    requests.push(request.url);
    response.end("false");
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  onTestFinished(() => server.close());
  const schema = JSON.stringify({ $ref: `http://127.0.0.1:${server.address().port}/schema.json` });
  const chart = writeChart({
    "Chart.yaml": chartYaml("app", "dependencies: [{name: db, version: 1.0.0}]"),
    "values.yaml": "a: b",
    "values.schema.json": schema,
    "charts/db/Chart.yaml": chartYaml("db"),
    "charts/db/values.yaml": "a: b",
    "charts/db/values.schema.json": schema,
  });
  expect([await lint(chart), await lint(pack(chart)), requests]).toEqual([[], [], []]);
});

test("writes nothing outside its copy, and leaves none behind", async () => {
  const chart = writeChart({ "outside.txt": "x" });
  const onWriteEntry = (entry) => {
    entry.path = entry.path.replace("outside", "../outside");
  };
  const archive = pack(chart, { preservePaths: true, onWriteEntry });
  const folder = temporaryFolder();
  useTemporaryFolder(folder);
  await lint(archive);
  expect(readdirSync(folder)).toEqual([]);
  expect(existsSync(join(chart.path, "templates"))).toBe(false);
});

test("does not blame the chart for a copy that cannot be written", async () => {
  const chart = writeChart({});
  const file = join(temporaryFolder(), "file");
  writeFileSync(file, "");
  useTemporaryFolder(file);
  await expect(lint(chart)).rejects.toThrow("ENOTDIR");
});

test("ends a chart that runs too long", async () => {
  const loop = "{{ range until 100000 }}{{ range until 100000 }}{{ end }}{{ end }}";
  const failures = await lint(writeChart({ "templates/a.yaml": loop }), literal({}), { renderSeconds: 0.5 });
  expect(failures).toEqual([{ kind: "limit", message: "helm ran for more than 0.5 seconds" }]);
});
