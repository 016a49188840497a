import { describe, expect, test } from "vitest";
import { checker, placesOf } from "../support/analysis.ts";
import {
  filesOf,
  manifestOf,
  pod,
  releaseWith,
  strictRelease,
  testExamples,
  text,
  valuesFile,
  withTemplate,
} from "../support/examples.ts";

testExamples({
  rule: "invalid-value",
  faults: {
    "a namespace that a cluster-scoped kind shares with another": text`
      locals {
        metadata = { name = "app", namespace = "default" } <- error
      }

      resource "kubernetes_manifest" "account" {
        manifest = { apiVersion = "v1", kind = "ServiceAccount", metadata = local.metadata }
      }

      resource "kubernetes_manifest" "space" {
    -   manifest = { apiVersion = "v1", kind = "Namespace", metadata = local.metadata }
    +   manifest = { apiVersion = "v1", kind = "Namespace", metadata = { for key, value in local.metadata : key => value if key != "namespace" } }
      }
    `,
    "an enum in the wrong case": valuesFile`
      image:
    -   pullPolicy: always <- error
    +   pullPolicy: Always
    `,
    "an enum of the chart's schema": strictRelease`
    - set = [{ name = "tier", value = "Paid" }] <- error
    + set = [{ name = "tier", value = "paid" }]
    `,
    "a namespace of a kind with no CRD, as a warning": withTemplate(
      "apiVersion: example.com/v1\nkind: Probe\nmetadata:\n  name: app\n  namespace: {{ .Values.probeNamespace }}\n",
      valuesFile`
        probeNamespace: web} <- warning
      `,
    ),
    "a unit with two meanings, with no fix": valuesFile`
      resources:
        limits:
          memory: 512MB <- error
    `,
    "a label with a space, with no fix": valuesFile`
      podLabels:
        team: core platform <- error
    `,
    "a key with two slashes, with no fix": valuesFile`
      podLabels:
        example.com/a/b: core <- error
    `,
    "an address for a CIDR, with no fix": valuesFile`
      service:
        sourceRanges:
          - 10.0.0.1 <- error
    `,
    "plain text in a Secret's data": manifestOf("v1", "Secret")`
    - data = { user = "shop-admin" } <- error
    + data = { user = base64encode("shop-admin") }
    `,
    "a port name that is too long, with no fix": valuesFile`
      service:
        targetPort: prometheus-metrics <- error
    `,
    "a required field that is missing, with no fix": pod`
      spec = {
        containers = [{ image = "app" }] <- error
      }
    `,
  },
  quiet: {
    "a number as a quantity": releaseWith("values = [yamlencode({ resources = { limits = { cpu = 0.5 } } })]"),
    "a bad value of a feature that is off": releaseWith('set = [{ name = "metrics.port", value = "not a port" }]'),
  },
});

describe("a volume that is missing", () => {
  const check = checker();
  const errorsIn = async (example) => placesOf(await check(filesOf(example)));
  const container = (name, ...volumes) =>
    `{ name = "${name}", image = "a", volumeMounts = [\n${volumes.map((volume, at) => `{ name = "${volume}", mountPath = "/${at}" },\n`).join("")}] }`;
  const spec = (...containers) => `{ containers = [${containers}] }`;
  const asManifest = (hcl) => ({
    "main.tf": `resource "kubernetes_manifest" "a" {\nmanifest = { apiVersion = "v1", kind = "Pod", metadata = { name = "a", namespace = "a" }, spec = ${hcl} }\n}\n`,
  });
  const asRelease = (pods) => ({
    "main.tf": `resource "helm_release" "a" {\nvalues = [yamlencode({ pods = ${pods} })]\nname = "a"\nchart = "./app"\n}\n`,
    "app/templates/extra.yaml":
      "{{ range $name, $spec := .Values.pods }}\n---\n{ apiVersion: v1, kind: Pod, metadata: { name: {{ $name }} }, spec: {{ toJson $spec }} }\n{{ end }}",
  });
  const asOnePod = (hcl) => asRelease(`{ a = ${hcl} }`);

  test.each([
    ["a manifest", asManifest],
    ["a release", asOnePod],
  ])("is one error in %s, at its first mount", async (_, filesWith) => {
    const many = spec(container("a", "data", "data"), container("b", "data", "logs", "logs"));
    expect(await errorsIn(filesWith(many))).toEqual(["main.tf:3 error invalid-value", "main.tf:7 error invalid-value"]);
  });

  test("is an error for each object that lacks it", async () => {
    const own = spec(container("a", "data", "data"));
    expect(await errorsIn(asRelease(`{ a = ${own}, b = ${own} }`))).toEqual([
      "main.tf:3 error invalid-value",
      "main.tf:6 error invalid-value",
    ]);
  });
});
