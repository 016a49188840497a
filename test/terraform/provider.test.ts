import { expect, it } from "vitest";
import { evaluateFiles, release, shown } from "../support/terraform.ts";

const PROVIDERS = `
provider "helm" {
  kubernetes  = { token = file("token") }
  experiments = { manifest = true }
}
provider "helm" {
  alias = "west"
  experiments { manifest = false }
}
provider "helm" {
  alias = "plain"
  debug = true
}`;

async function evaluated(call, body) {
  const main = `${PROVIDERS}\nmodule "m" {\nsource = "./m"\n${call}\n}`;
  const { resources, reads } = await evaluateFiles({ "main.tf": main, "m/main.tf": release(body) });
  return { provider: resources[0].provider, reads };
}

it("a release inherits the experiments, and nothing else is evaluated", async () => {
  const { provider, reads } = await evaluated("", "");
  expect([...provider.arguments].map(([name, { value }]) => [name, shown(value)])).toEqual([
    ["experiments", { manifest: true }],
  ]);
  expect(reads.has("token")).toBe(false);
});

it.each([
  ["providers = { helm = helm.west }", ""],
  ["providers = { helm.inner = helm.west }", "provider = helm.inner"],
])("%s leads to the aliased block", async (call, body) => {
  const { provider } = await evaluated(call, body);
  expect(shown(provider.blocks[0].arguments.get("manifest").value)).toBe(false);
});

it.each([
  ["providers = { helm = helm.plain }", ""],
  ["", "provider = helm.west"],
])("there are none with %j and %j", async (call, body) => {
  expect((await evaluated(call, body)).provider).toBeUndefined();
});
