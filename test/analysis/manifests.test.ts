import { describe, expect, test } from "vitest";
import { checker, gapsOf, placesOf } from "../support/analysis.ts";
import { filesOf, prove, releaseWith, testExamples, text } from "../support/examples.ts";
import { WIDGET_CRD, WIDGET_DEFINITION, widget } from "../support/widgets.ts";

const check = checker();

describe("a custom resource", () => {
  const misspelt = widget`
  - spec = { Size = 3 } <- error unknown-field
  + spec = { size = 3 }
  `;
  const installer = filesOf(releaseWith("wait = true"))["main.tf"];
  const asManifest = `resource "kubernetes_manifest" "crd" {\n  manifest = ${JSON.stringify(WIDGET_DEFINITION)}\n}\n`;

  test.each([
    ["a file among other documents", { "cluster/all.yml": `kind: Namespace\n---\n${WIDGET_CRD}` }],
    ["a manifest of another folder", { "cluster/main.tf": asManifest }],
    ["a chart's crds/", { "chart.tf": installer, "app/crds/widget.yaml": WIDGET_CRD }],
    [
      "a chart's templates",
      { "chart.tf": installer, "app/templates/crd.yaml": `{{ if true }}\n${WIDGET_CRD}{{ end }}` },
    ],
  ])("is checked against the CRD in %s", async (_, files) => {
    expect(gapsOf(await prove(check, { ...files, "main.tf": misspelt }))).toEqual([]);
  });

  test("is checked against a file that only the settings name", async () => {
    const files = filesOf({ "main.tf": misspelt, "schemas/widget.json": JSON.stringify(WIDGET_DEFINITION) });
    expect((await check(files, { config: { crds: ["schemas/*.json"] } })).findings).toHaveLength(1);
  });

  test("is checked against the nearest of two CRDs", async () => {
    const files = filesOf({
      "dev/crd.yaml": WIDGET_CRD.replace("size", "Size"),
      "dev/main.tf": misspelt,
      "prod/crd.yaml": WIDGET_CRD,
      "prod/main.tf": misspelt,
    });
    expect(placesOf(await check(files))).toEqual(["prod/main.tf:7 error unknown-field"]);
  });

  test("is partly checked when there is no CRD, and says so", async () => {
    expect(await check(filesOf(misspelt))).toMatchObject({
      findings: [],
      resources: [{ checked: "partial", reasonCode: "schema-unknown", reason: expect.stringContaining("Widget") }],
    });
  });

  test("that a chart renders is checked against a CRD file", () =>
    prove(check, {
      "crd.yaml": WIDGET_CRD,
      "app/templates/widget.yaml":
        "apiVersion: example.com/v1\nkind: Widget\nmetadata: { name: app }\nspec: {{ toJson .Values.config }}\n",
      "main.tf": releaseWith('values = [file("values.yaml")]'),
      "values.yaml": text`
        config:
      -   size: "3" <- error yaml-scalar-type
      +   size: 3
      `,
    }));

  test("is checked against a Gatekeeper ConstraintTemplate", () =>
    prove(check, {
      "policies/template.yaml": text`
        apiVersion: templates.gatekeeper.sh/v1
        kind: ConstraintTemplate
        metadata: { name: requiredlabels }
        spec:
          crd:
            spec:
              names: { kind: RequiredLabels }
              validation:
                openAPIV3Schema:
                  type: object
                  properties:
                    labels: { type: array, items: { type: string } }
      `,
      "main.tf": text`
        resource "kubernetes_manifest" "owner" {
          manifest = {
            apiVersion = "constraints.gatekeeper.sh/v1beta1"
            kind       = "RequiredLabels"
            metadata   = { name = "owner" }
      -     spec       = { parameters = { labels = "owner" } } <- error wrong-shape
      +     spec       = { parameters = { labels = ["owner"] } }
          }
        }
      `,
    }));
});

describe("kubectl_manifest", () => {
  const configMap = (...source) => ({
    "main.tf": text`
      resource "kubectl_manifest" "app" {
        yaml_body = templatefile("app.tftpl", { host = "*.example.com", motd = "Hello\nthere" })
      }
    `,
    "app.tftpl": [
      ...text`
        apiVersion: v1
        kind: ConfigMap
        metadata: { name: app }
      `,
      ...text(...source),
    ],
  });
  const faults = {
    "a number, which this provider does not convert": configMap`
      data:
    -   port: 8080 <- error yaml-scalar-type
    +   port: "8080"
    `,
    "an interpolation that breaks the syntax": configMap`
      data:
    -   host: \${host} <- error yaml-syntax
    +   host: "\${host}"
    `,
    "text without indent": configMap`
      data:
        motd: |
    -     \${motd} <- error yaml-indentation
    +     \${indent(4, motd)}
    `,
  };
  const quiet = {
    "an empty map and no namespace, which only kubernetes_manifest refuses": configMap`
      data: {}
    `,
  };
  testExamples({ faults, quiet }, check);
});
