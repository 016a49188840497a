import { describe, expect, it } from "vitest";
import { DEFAULT_CONFIG } from "../../../src/config/config.ts";
import { memoryWorkspace } from "../../../src/workspace/memory.ts";
import { evaluateAll, release, shown } from "../../support/terraform.ts";

const APP = `variable "a" { default = 0 }\nvariable "b" { default = 0 }\n${release("x = [var.a, var.b]")}`;

async function byEnvironment(files, options) {
  const evaluations = await evaluateAll(files, options);
  return Object.fromEntries(
    evaluations.map(({ environment, resources }) => [environment.name, shown(resources[0].arguments.get("x").value)]),
  );
}

it.each([
  [
    "beside the code",
    { "app/dev.tfvars": "a = 1", "app/prod.tfvars": "b = 2", "app/example.tfvars": "a = 9" },
    { dev: [1, 0], prod: [0, 2] },
  ],
  [
    "over terraform.tfvars",
    { "app/terraform.tfvars": "a = 1", "app/prod.tfvars": "b = 2" },
    { default: [1, 0], prod: [1, 2] },
  ],
  [
    "in subfolders",
    {
      "app/env/common.tfvars": "a = 1\nb = 1",
      "app/env/eu-dev/terraform.tfvars": "a = 2",
      "app/env/eu-dev/backend.tfvars": 'key = "k"',
      "app/env/eu-prod/terraform.tfvars": "b = 3",
    },
    { "eu-dev": [2, 1], "eu-prod": [1, 3] },
  ],
  ["as parts", { "app/prod/one.tfvars": "a = 1", "app/prod/two.tfvars": "b = 2" }, { prod: [1, 2] }],
  [
    "as alternatives",
    { "app/prod/eu.tfvars": "a = 1", "app/prod/us.tfvars.json": '{"a": 2}' },
    { eu: [1, 0], us: [2, 0] },
  ],
  [
    "in a separate tree",
    {
      "db/main.tf": 'variable "a" {}',
      "vars/dev/common.tfvars": "b = 1\nother = 1\nmore = 1",
      "vars/dev/db.tfvars": "a = 9",
      "vars/prod/common.tfvars": "b = 2",
      "vars/prod/app.tfvars": "a = 3",
    },
    { dev: [0, 1], prod: [3, 2] },
  ],
  [
    "that are about something else",
    { "vars/dev.tfvars": "a = 1\ny = 1\nz = 1", "app/inner/main.tf": "", "app/inner/x.tfvars": "a = 1" },
    { "": [0, 0] },
  ],
])("finds var files %s", async (_, files, expected) => {
  expect(await byEnvironment({ "app/main.tf": APP, ...files })).toEqual(expected);
});

it("lets the settings replace what would be found", async () => {
  const environments = [
    { name: "eu", roots: ["ap*"], varFiles: ["../eu.vars"] },
    { name: "gone", roots: ["app"], varFiles: ["gone.tfvars"] },
    { name: "other", roots: ["db"], varFiles: [] },
  ];
  const files = { "app/main.tf": APP, "app/dev.tfvars": "a = 1", "eu.vars": "a = 2" };
  expect(await byEnvironment(files, { config: { ...DEFAULT_CONFIG, environments } })).toEqual({
    eu: [2, 0],
    gone: ["?", "?"],
  });
});

describe("workspaces", () => {
  const withLocals = (expression) =>
    `variable "a" { default = 0 }\nlocals {\n map = { dev = 1, prod = 2 }\n short = trimprefix(terraform.workspace, "app-")\n}\n${release(`x = ${expression}`)}`;

  it.each([
    ["local.map[terraform.workspace]", { dev: 1, prod: 2 }],
    ["local.map[local.short]", { "app-dev": 1, "app-prod": 2 }],
    ["lookup(local.map, terraform.workspace, 0)", { dev: 1, prod: 2, default: 0 }],
    ['terraform.workspace == "prod"', { prod: true, default: false }],
    ['split("-", terraform.workspace)[0] == "prod"', { "": "?" }],
  ])("are found in %s", async (expression, expected) => {
    expect(await byEnvironment({ "main.tf": withLocals(expression) })).toEqual(expected);
  });

  it("go only with the var file of their name", async () => {
    const files = {
      "main.tf": withLocals("[var.a, local.map[terraform.workspace]]"),
      "dev.tfvars": "a = 5",
      "qa.tfvars": "a = 6",
    };
    expect(await byEnvironment(files)).toEqual({ dev: [5, 1], qa: [6, "?"] });
  });
});

describe("Terragrunt", () => {
  const TYPED = APP.replaceAll("{ default = 0 }", "{\n type = any\n default = 0\n}");
  const include = (rest = "") => `include "root" {\n path = find_in_parent_folders()\n${rest}\n}\n`;
  const parent = (rest) => `terraform { source = "\${get_parent_terragrunt_dir()}/../modules//app" }\n${rest}`;

  it("runs a module once for each unit, with its includes and the files that it reads", async () => {
    const files = {
      "modules/app/main.tf": TYPED,
      "live/terragrunt.hcl": parent(
        'locals { l = file("text") }\ninputs = { a = path_relative_to_include(), b = { p = 1 } }',
      ),
      "live/text": "t",
      "live/dev/terragrunt.hcl": `${include("expose = true")}inputs = { b = [include.root.locals.l, dependency.db.outputs.url] }`,
      "live/prod/env.hcl": "locals { q = 2 }",
      "live/prod/eu/terragrunt.hcl": `${include('merge_strategy = "deep"')}inputs = { b = read_terragrunt_config(find_in_parent_folders("env.hcl")).locals }`,
    };
    expect(await byEnvironment(files)).toEqual({
      "live/dev": ["dev", ["t", "?"]],
      "live/prod/eu": ["prod/eu", { p: 1, q: 2 }],
    });
  });

  it("hands an untyped variable a string, which a var file overrides", async () => {
    const extra = 'terraform {\n extra_arguments "v" { required_var_files = ["${get_repo_root()}/v.tfvars"] }\n}\n';
    const files = {
      "app/main.tf": APP,
      "app/terragrunt.hcl": `${extra}inputs = { a = true, b = 1 }`,
      "v.tfvars": "b = 2",
    };
    expect(await byEnvironment(files)).toEqual({ "": ["true", 2] });
  });

  it("trusts no default if some inputs are out of reach", async () => {
    const files = { "app/main.tf": TYPED, "app/terragrunt.hcl": `${include()}inputs = { a = 1 }` };
    expect(await byEnvironment(files)).toEqual({ "": [1, "?"] });
  });

  it("ends files that read each other", async () => {
    const read = 'read_terragrunt_config("terragrunt.hcl")';
    const files = { "main.tf": TYPED, "terragrunt.hcl": `inputs = { b = [${read}, ${read}, ${read}] }` };
    expect(await byEnvironment(files)).toEqual({ "": ["?", "?"] });
  });

  it("fetches a unit's module", async () => {
    const fetchModule = async (source, version) => ({
      ok: source === "acme/app/aws" && version === "1.0",
      name: "app",
      files: memoryWorkspace({ "main.tf": TYPED }),
      folder: ".",
    });
    const files = {
      "dev/terragrunt.hcl": 'terraform { source = "tfr:///acme/app/aws?version=1.0" }\ninputs = { a = 1 }',
    };
    expect(await byEnvironment(files, { fetchModule })).toEqual({ "": [1, 0] });
  });
});
