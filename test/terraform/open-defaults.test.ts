import { expect, it } from "vitest";
import { evaluateRoot } from "../../src/terraform/evaluate-root.ts";
import { memoryWorkspace } from "../../src/workspace/memory.ts";
import { release, rootsOf, shown } from "../support/terraform.ts";

const using = (fallback, rest = "") => `variable "v" { default = ${fallback} }\n${rest}\n${release("x = var.v")}`;
const calling = (source, rest = "") => `module "m" {\nsource = "${source}"\n${rest}\n}`;
const REQUIRED = 'variable "region" {}';
const PROVIDER = 'provider "helm" {}';

/** Whether the root says that it has an open default, and the argument once those are unknown. */
async function opened(files, folder) {
  const root = (await rootsOf(files)).find((each) => each.folder === folder);
  const evaluate = (openDefaults) => evaluateRoot(memoryWorkspace(files), root, root.environments[0], { openDefaults });
  const { resources } = await evaluate(true);
  return [(await evaluate(false)).hasOpenDefaults, shown(resources[0].arguments.get("x").value)];
}

it.each([
  [".", { "main.tf": using('"CHANGE_ME"') }],
  [".", { "main.tf": using('{ host = "app.<your-domain>" }') }],
  [".", { "main.tf": using("null"), "README.md": "A Terraform module." }],
  [".", { "main.tf": using("[]"), "examples/a/main.tf": calling("../..") }],
  ["examples/a", { "main.tf": using("[]"), "examples/a/main.tf": calling("../..") }],
  ["modules/a", { "modules/a/main.tf": using('""') }],
  ["modules/a", { "modules/a/main.tf": using('""', `${REQUIRED}\n${PROVIDER}`) }],
  ["packages/a", { "packages/a/main.tf": using("{}", REQUIRED) }],
])("a default is open in %s of %j", async (folder, files) => {
  expect(await opened(files, folder)).toEqual([true, "?"]);
});

it.each([
  [".", { "main.tf": using('""', REQUIRED) }, ""],
  [".", { "main.tf": using('"todo-app"') }, "todo-app"],
  [".", { "main.tf": using('"CHANGE_ME"'), "terraform.tfvars": 'v = "a"' }, "a"],
  [".", { "main.tf": calling("./modules/a"), "modules/a/main.tf": using('"TODO"') }, "TODO"],
  ["modules/a", { "modules/a/main.tf": using('"a"') }, "a"],
  ["modules/a", { "modules/a/main.tf": using('""', PROVIDER) }, ""],
  ["modules/a", { "modules/a/main.tf": using('""'), "modules/a/.terraform.lock.hcl": "" }, ""],
  ["envs/test", { "envs/test/main.tf": calling("../../m"), "m/main.tf": using('""') }, ""],
  ["examples/a", { "main.tf": using("[]"), "examples/a/main.tf": calling("../..", 'v = ""') }, ""],
])("a default is not open in %s of %j", async (folder, files, value) => {
  expect(await opened(files, folder)).toEqual([false, value]);
});

it("an optional attribute that an example leaves unset is open", async () => {
  const variable = 'variable "v" { type = object({ a = optional(string), b = optional(number, 1) }) }';
  const files = { "main.tf": `${variable}\n${release("x = var.v")}`, "examples/a/main.tf": calling("../..", "v = {}") };
  expect(await opened(files, "examples/a")).toEqual([true, { a: "?", b: 1 }]);
});
