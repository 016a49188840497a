import { expect, it } from "vitest";
import { release, rootsOf } from "../../support/terraform.ts";

const calls = (source) => `module "m" {\n source = "${source}"\n}\n`;
const foldersOf = async (...input) => (await rootsOf(...input)).map(({ folder }) => folder);

const FILES = {
  "live/a/main.tf": calls("../../modules/used"),
  "live/b b/main.tf": calls("../../modules/used/"),
  "live/network/main.tf": 'resource "aws_vpc" "v" {}',
  "modules/used/main.tf": release(),
  "modules/used/values.yaml": "",
  "modules/unused/main.tf": `${release()}# ${calls("../shown").replaceAll("\n", " ")}`,
  "modules/shown/main.tf": release(),
  "modules/shown/examples/one/main.tf": calls("../.."),
  "live/a/.terraform/modules/x/main.tf": release(),
  "node_modules/x/main.tf": release(),
};

it("takes what nothing calls, or only examples do, if it reaches a resource", async () => {
  expect(await foldersOf(FILES)).toEqual([
    "live/a",
    "live/b b",
    "modules/shown",
    "modules/shown/examples/one",
    "modules/unused",
  ]);
});

it.each([
  [["live"], ["live/a", "live/b b"]],
  [["live/a/main.tf"], ["live/a"]],
  [["modules/used/values.yaml"], ["live/a", "live/b b"]],
  [["live/a", "modules/used"], ["live/a"]],
  [["live/network"], []],
])("narrows %j to %j", async (paths, folders) => expect(await foldersOf(FILES, { paths })).toEqual(folders));

it("keeps a caller of remote modules, unless its providers have nothing to do with a cluster", async () => {
  const remote = calls("acme/thing/aws");
  const files = {
    "bare/main.tf": remote,
    "cloud/main.tf": `provider "aws" {}\n${remote}`,
    "cluster/main.tf": `provider "helm" {}\n${remote}`,
  };
  expect(await foldersOf(files)).toEqual(["bare", "cluster"]);
});

it("does not take a folder of files that are linked into modules for a module", async () => {
  const files = { "shared/r.tf": release(), "prod/r.tf": { link: "../shared/r.tf" }, "prod/locals.tf": "" };
  expect(await foldersOf(files)).toEqual(["prod"]);
});

it("narrows a module's Terragrunt units to those in the paths", async () => {
  const unit = 'terraform { source = "../app" }';
  const files = { "app/main.tf": release(), "dev/terragrunt.hcl": unit, "prod/terragrunt.hcl": unit };
  expect(await rootsOf(files, { paths: ["dev"] })).toMatchObject([{ folder: "app", environments: [{ name: "dev" }] }]);
  expect((await rootsOf(files, { paths: ["app"] }))[0].environments).toHaveLength(2);
});
