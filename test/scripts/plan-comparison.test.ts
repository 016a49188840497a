import { expect, test } from "vitest";
import { compareWithPlan } from "../../scripts/cases/plan-comparison.ts";
import { memoryWorkspace } from "../../src/workspace/memory.ts";

const CODE = `resource "terraform_data" "late" {}
resource "helm_release" "web" {
  for_each = toset(["a"])
  name     = each.key
  chart    = "./chart"
  timeout  = "60"
  set      = [{ name = "on", value = true }, { name = "id", value = "id-\${terraform_data.late.id}" }]
}
resource "kubernetes_manifest" "map" {
  manifest = { apiVersion = "v1", kind = "ConfigMap", metadata = { name = "map", namespace = "default" }, immutable = true }
}
`;

// What Terraform 1.15.5 planned for that code, without the attributes that it does not set.
const PLAN = {
  errored: false,
  resource_changes: [
    {
      address: 'helm_release.web["a"]',
      mode: "managed",
      type: "helm_release",
      change: {
        after: {
          chart: "./chart",
          name: "a",
          timeout: 60,
          set: [
            { name: "on", type: "", value: "true" },
            { name: "id", type: "" },
          ],
        },
        after_unknown: { set: [{}, { value: true }] },
      },
    },
    {
      address: "kubernetes_manifest.map",
      mode: "managed",
      type: "kubernetes_manifest",
      change: {
        after: {
          manifest: {
            apiVersion: "v1",
            immutable: true,
            kind: "ConfigMap",
            metadata: { name: "map", namespace: "default" },
          },
        },
        after_unknown: { manifest: { metadata: {} } },
      },
    },
  ],
};

const [WEB, MAP] = PLAN.resource_changes.map(({ address }) => address);

async function placesOf(wanted: string, code: string): Promise<string[]> {
  const outcomes = await compareWithPlan(memoryWorkspace({ "main.tf": code }), PLAN);
  return outcomes.filter(({ kind }) => kind === wanted).map(({ where }) => where);
}

test("code agrees with its own plan", async () => {
  expect(await placesOf("disagreement", CODE)).toEqual([]);
  expect(await placesOf("equal", CODE)).toHaveLength(11);
  expect(await placesOf("unknown", CODE)).toEqual([`${WEB}.set.1.value`]);
});

test.each([
  ["value", '"60"', '"61"', [`${WEB}.timeout`]],
  ["type", "immutable = true", 'immutable = "true"', [`${MAP}.manifest.immutable`]],
  ["set of keys", ", immutable = true", "", [`${MAP}.manifest.immutable`]],
  ["length", '{ name = "on", value = true }, ', "", [`${WEB}.set`]],
  ["address", 'toset(["a"])', 'toset(["b"])', [WEB, 'helm_release.web["b"]']],
  ["value, which the plan does not know,", "${terraform_data.late.id}", "1", [`${WEB}.set.1.value`]],
  ["text around an unknown", 'name = "map"', 'name = "x${uuid()}"', [`${MAP}.manifest.metadata.name`]],
  ["outcome", '"60"', "[][0]", [WEB]],
])("another %s is a disagreement", async (_, from, to, places) => {
  expect(
    await placesOf(
      "disagreement",
      CODE.replace(from, () => to),
    ),
  ).toEqual(places);
});

test("what only the plan knows is counted apart", async () => {
  const code = CODE.replace('name = "map"', 'name = "m${uuid()}"').replace(
    'toset(["a"])',
    "terraform_data.late.output",
  );
  expect(await placesOf("disagreement", code)).toEqual([]);
  expect(await placesOf("only planned", code)).toEqual([WEB, `${MAP}.manifest.metadata.name`]);
});
