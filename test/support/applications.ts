import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { afterAll } from "vitest";
import { CHARTS } from "./analysis.ts";
import { text } from "./examples.ts";

const copyOf = (chart, name, more = {}) =>
  Object.entries({ ...CHARTS, ...more }).flatMap(([path, content]) =>
    path.startsWith(`${chart}/`) ? [[name + path.slice(chart.length), content]] : [],
  );

const probe = (template) => ({ "app/templates/probe.yaml": template });

/** A folder of charts, which stands for every chart repository. It goes with the test file. */
export function publishedCharts() {
  const folder = mkdtempSync(join(tmpdir(), "helmproof-charts-"));
  afterAll(() => rmSync(folder, { recursive: true, force: true }));
  const files = [
    ...copyOf("strict", "strict-1.0.0"),
    ...copyOf("app", "app-1.0.0", { "app/values-ha.yaml": "replicaCount: 3\npodLabels: none\n" }),
    ...copyOf("app", "app-2.0.0", probe('{{ fail "read the upgrade notes" }}')),
    ...copyOf("app", "probe-1.0.0", probe("{{ tpl .Values.code . }}")),
  ];
  for (const [path, content] of files) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content);
  }
  return folder;
}

/** It takes any spec, so that an Application can be checked in full. */
const APPLICATION_CRD = JSON.stringify({
  apiVersion: "apiextensions.k8s.io/v1",
  kind: "CustomResourceDefinition",
  metadata: { name: "applications.argoproj.io" },
  spec: {
    group: "argoproj.io",
    names: { kind: "Application", plural: "applications" },
    scope: "Namespaced",
    versions: [
      {
        name: "v1alpha1",
        served: true,
        storage: true,
        schema: {
          openAPIV3Schema: {
            type: "object",
            properties: { spec: { type: "object", "x-kubernetes-preserve-unknown-fields": true } },
          },
        },
      },
    ],
  },
});

const kept = (...lines) => lines.map((line) => `  ${line}`);
const deeper = (lines, by) => lines.map((line) => line && `${line.slice(0, 2)}${" ".repeat(by)}${line.slice(2)}`);

const DESTINATION = "destination: { server: https://kubernetes.default.svc, namespace: web }";

const specOf = (lines) => [
  ...kept("apiVersion: argoproj.io/v1alpha1", "kind: Application", "metadata: { name: web, namespace: argocd }"),
  ...kept("spec:", `  ${DESTINATION}`),
  ...deeper(lines, 2),
];

const sourceOf = (chart, version, lines) => [
  ...kept("source:", "  repoURL: https://charts.example.com", `  chart: ${chart}`, `  targetRevision: ${version}`),
  ...kept("  helm:"),
  ...deeper(lines, 4),
];

const inHeredoc = (lines) => ({
  "crd.yaml": APPLICATION_CRD,
  "main.tf": [
    ...kept('resource "kubectl_manifest" "web" {', "  yaml_body = <<-YAML"),
    ...deeper(lines, 4),
    ...kept("  YAML", "}"),
  ],
});

/** A template tag for the rest of an Application's `spec`, in a heredoc. */
export const application = (...source) => inHeredoc(specOf(text(...source)));

/** A template tag for the `helm` of an Application in a heredoc. */
export function helmOf(chart, version = "1.0.0") {
  return (...source) => inHeredoc(specOf(sourceOf(chart, version, text(...source))));
}

export const helm = helmOf("app");

/** The same in a file, which `body` reads. */
export function helmInFile(body = 'file("app.yaml")') {
  return (...source) => ({
    "crd.yaml": APPLICATION_CRD,
    "main.tf": `resource "kubectl_manifest" "web" {\n  yaml_body = ${body}\n}\n`,
    "app.yaml": specOf(sourceOf("app", "1.0.0", text(...source))),
  });
}

function helmAsObject(opening, closing) {
  return (...source) => ({
    "crd.yaml": APPLICATION_CRD,
    "main.tf": [
      ...kept(...opening, '    apiVersion = "argoproj.io/v1alpha1"', '    kind = "Application"'),
      ...kept('    metadata = { name = "web", namespace = "argocd" }', "    spec = { source = {"),
      ...kept('      repoURL = "registry.example.com/charts", chart = "app", targetRevision = "1.*"', "      helm = {"),
      ...deeper(text(...source), 8),
      ...kept("      }", "    } }", closing, "}"),
    ],
  });
}

export const helmObject = helmAsObject(['resource "kubernetes_manifest" "web" {', "  manifest = {"], "  }");
export const helmEncoded = helmAsObject(['resource "kubectl_manifest" "web" {', "  yaml_body = yamlencode({"], "  })");
