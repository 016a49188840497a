import { describe, expect, test } from "vitest";
import { checker, gapsOf } from "../support/analysis.ts";
import { chartYaml } from "../support/charts.ts";

const check = checker();

const requires = (version) =>
  `terraform {\n  required_providers {\n    helm = { source = "hashicorp/helm", version = "${version}" }\n  }\n}\n`;

function files(version, template, values, more = "") {
  return {
    "versions.tf": requires(version),
    "main.tf": `resource "helm_release" "own" {\n  name = "own"\n  chart = "./own"\n  values = ["${values}"]\n${more}\n}\n`,
    "own/Chart.yaml": chartYaml("own", "dependencies: [{ name: db, version: 1.0.0 }]"),
    "own/values.yaml": "tls: { mode: null }",
    "own/templates/a.yaml": template,
    "own/charts/db/Chart.yaml": chartYaml("db"),
    "own/charts/db/values.yaml": "port: 1",
  };
}

async function verdict(given) {
  const report = await check(given);
  if (report.findings.some(({ severity }) => severity === "error")) return "fails";
  return report.findings.length + gapsOf(report).length > 0 ? "unproven" : "passes";
}

const stopsIf = (condition) => `{{ if ${condition} }}{{ .Values.absent.key }}{{ end }}`;
const NULL_OVER_NULL = "tls: { mode: null }";
const [IF_KEPT, IF_DELETED] = ['hasKey .Values.tls "mode"', 'not (hasKey .Values.tls "mode")'].map(stopsIf);

describe("where the provider's releases merge a null differently", () => {
  test.each([IF_KEPT, IF_DELETED])("%s neither passes nor fails", async (template) => {
    const report = await check(files("~> 3.1", template, NULL_OVER_NULL));
    expect(report.findings.filter(({ severity }) => severity === "error")).toEqual([]);
    expect(JSON.stringify([report.findings, report.resources])).toContain("merge nulls differently");
  });

  test("a schema that refuses the null under one proves nothing", async () => {
    const schema = JSON.stringify({ properties: { tls: { properties: { mode: { type: "string" } } } } });
    expect(await verdict({ ...files("~> 3.1", "", NULL_OVER_NULL), "own/values.schema.json": schema })).toBe(
      "unproven",
    );
  });

  test("the linter sees the default under each", async () => {
    const inLint = stopsIf('and (eq .Release.Name "test-release") (hasKey .Values.db "port")');
    const given = files(">= 2.0", inLint, "db: { port: null }", "  lint = true");
    // The linter merges twice, which brings the default back under every release.
    expect(await verdict(given)).toBe("fails");
  });

  test.each([
    ["", "passes"],
    [stopsIf("true"), "fails"],
  ])("a verdict that they share stands: %j %s", async (template, expected) => {
    expect(await verdict(files("~> 3.1", template, NULL_OVER_NULL))).toBe(expected);
  });
});

test("renders once where the releases merge alike", async () => {
  const { counts } = await check(files("~> 3.1", "# one", "other: 1"));
  const again = await check(files("~> 3.1", "# two", "other: 1"));
  expect(again.counts.renders - counts.renders).toBe(1);
});

test("under provider 2, a null gives a subchart its default back", async () => {
  const given = (version) => files(version, stopsIf("not .Values.db.port"), "db: { port: null }");
  expect([await verdict(given("~> 2.17")), await verdict(given("~> 3.1"))]).toEqual(["passes", "fails"]);
});

const lock = (version) => ({
  ".terraform.lock.hcl": `provider "registry.terraform.io/hashicorp/helm" {\n  version = "${version}"\n}\n`,
});

test.each([
  ["~> 3.0", lock("3.1.2"), "passes", "fails"],
  ["~> 3.0", lock("3.2.0"), "passes", "fails"],
  ["~> 3.0", lock("3.3.0"), "fails", "passes"],
  ["~> 3.1.0", {}, "passes", "fails"],
  [">= 3.0, < 3.3", {}, "passes", "fails"],
  ["<= 3.3", {}, "unproven", "unproven"],
  ["> 3.2.0", {}, "unproven", "unproven"],
  ["~> 3.3", {}, "fails", "passes"],
])("%s with %j follows the releases that it allows", async (version, more, ifKept, ifDeleted) => {
  const of = (template) => verdict({ ...files(version, template, NULL_OVER_NULL), ...more });
  expect([await of(IF_KEPT), await of(IF_DELETED)]).toEqual([ifKept, ifDeleted]);
});

// Recorded from both providers.
test.each([
  ["3.1.1", "fails"],
  ["3.1.2", "passes"],
])("under provider %s, a value of the wrong format %s", async (version, expected) => {
  const schema = JSON.stringify({ properties: { address: { format: "ipv4" } } });
  expect(await verdict({ ...files(version, "", "address: x"), "own/values.schema.json": schema })).toBe(expected);
});
