import { describe, expect, test } from "vitest";
import { checkManifest } from "../../src/kubernetes/manifest/check.ts";
import { Schemas } from "../../src/kubernetes/schemas.ts";
import { evaluateRoot } from "../../src/terraform/evaluate-root.ts";
import { toJson } from "../../src/value/tree.ts";
import { memoryWorkspace } from "../../src/workspace/memory.ts";
import { objectsIn, readFixture, summarise } from "../support/kubernetes.ts";

const schemas = Schemas.builtIn().withCrds(
  ["golden/manifest-probes-crds.yaml", "kubernetes/more-probes-crds.yaml"].flatMap((file) =>
    objectsIn(readFixture(file)),
  ),
);

const probes = ["golden/manifest-probes.tsv", "kubernetes/more-probes.tsv"].flatMap((file) =>
  readFixture(file)
    .split("\n")
    .slice(1, -1)
    .map((line) => line.split("\t"))
    .map(([name, , outcome, , , body, before]) => ({ name, outcome, body, before })),
);

/** The problems of every probe that has any. */
const EXPECTED = JSON.parse(readFixture("kubernetes/probe-problems.json"));

/** Terraform may know at plan what helmproof does not, and only the cluster knows which kinds it lacks. */
const BEYOND_REACH = ["nokind", "unknown-whole", "unknown-num", "unknown-bad", "unknown-blob", "unknown-str-to-num"];

async function argumentsOf(body) {
  const workspace = memoryWorkspace({
    "main.tf": `resource "terraform_data" "u" {}\nresource "terraform_data" "bad" {}
      resource "kubernetes_manifest" "probe" {\n${JSON.parse(body)}\n}\n`,
  });
  const environment = { name: "", varFiles: [] };
  const { resources } = await evaluateRoot(workspace, { folder: ".", environments: [environment] }, environment, {});
  return resources[0].arguments;
}

async function check({ body, before }) {
  const given = await argumentsOf(body);
  const computed = given.get("computed_fields");
  return checkManifest(given.get("manifest").value, schemas, {
    computedFields: computed && toJson(computed.value),
    previous: before ? (await argumentsOf(before)).get("manifest").value : undefined,
  });
}

describe("recorded applies", () => {
  test.each(probes.filter(({ name }) => !BEYOND_REACH.includes(name)))("$name: $outcome", async (probe) => {
    const problems = await check(probe);
    expect(problems.some(({ outcome }) => outcome === "fails")).toBe(probe.outcome !== "applies");
    expect(summarise(problems)).toEqual(EXPECTED[probe.name] ?? []);
  });

  test.each(probes.filter(({ name }) => BEYOND_REACH.includes(name)))(
    "$name fails, which cannot be known",
    async (probe) => {
      expect(await check(probe)).toEqual([]);
    },
  );
});
