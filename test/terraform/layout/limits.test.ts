import { describe, expect, it } from "vitest";
import { evaluateAll, evaluateFiles, release, rootsOf } from "../../support/terraform.ts";

const times = (count: number, line: (index: number) => string) =>
  Array.from({ length: count }, (_, index) => line(index)).join("\n");
const limitsOf = ({ notices }) => notices.filter(({ kind }) => kind === "limit").map(({ message }) => message);
const namesOf = async (files) => (await rootsOf(files))[0].environments.map(({ workspace }) => workspace);

describe("workspaces", () => {
  const root = (count: number) => ({
    "main.tf": `locals {\nby = {\n${times(count, (at) => `w${at} = ${at}`)}\n}\n}\n${release("x = local.by[terraform.workspace]")}`,
  });

  it("up to the limit get no notice", async () => {
    const evaluations = await evaluateAll(root(100));
    expect([evaluations.length, evaluations.flatMap(limitsOf)]).toEqual([100, []]);
  });

  it("past it are said to be cut, and may read any file", async () => {
    const evaluations = await evaluateAll({ ...root(101), "values/w100.yaml": "" });
    expect(evaluations).toHaveLength(100);
    expect(limitsOf(evaluations[0])).toEqual([expect.stringMatching(/101 workspaces.*limit of 100/)]);
    expect(evaluations[0].reads.has("values/w100.yaml")).toBe(true);
  });

  it("past it are still paired with their var files", async () => {
    const { "main.tf": main } = root(150);
    expect(await namesOf({ "main.tf": `variable "a" {}\n${main}`, "w149.tfvars": "a = 1" })).toEqual(["w149"]);
  });

  it("are found behind any number of uses, and of locals", async () => {
    const uses = times(150, (at) => `u${at} = { dev = 1 }[terraform.workspace]`);
    const chain = times(40, (at) => `c${at} = local.c${at + 1}`);
    const main = `locals {\n${uses}\n${chain}\nc40 = terraform.workspace\n}\n${release("x = { prod = 1 }[local.c0]")}`;
    expect(await namesOf({ "main.tf": main })).toEqual(["dev", "prod"]);
  });

  it("that take too many steps to find are said to be cut", async () => {
    const many = `{ for at in range(1000) : "w\${at}" => at }`;
    const uses = times(200, (at) => `u${at} = local.many[terraform.workspace]`);
    const [{ notices }] = await rootsOf({ "main.tf": `locals {\nmany = ${many}\n${uses}\n}\n${release()}` });
    expect(limitsOf({ notices })).toContainEqual(expect.stringContaining("not every workspace was found"));
  });
});

describe("Terragrunt", () => {
  const MAIN = { "main.tf": `variable "v" { default = 0 }\n${release("x = var.v")}` };

  it("says that includes are cut", async () => {
    const includes = times(17, (at) => `include "i${at}" { path = "common.hcl" }`);
    const evaluation = await evaluateFiles({ ...MAIN, "terragrunt.hcl": includes, "common.hcl": "" });
    expect(limitsOf(evaluation)).toEqual([expect.stringContaining("16 includes")]);
  });

  it("says that files read each other too deep, and does not take the fallback", async () => {
    const text = 'inputs = read_terragrunt_config("loop.hcl", { inputs = { v = 1 } }).inputs';
    const evaluation = await evaluateFiles({ ...MAIN, "terragrunt.hcl": text, "loop.hcl": text });
    expect(limitsOf(evaluation)).toEqual([expect.stringContaining("16 levels")]);
    expect(evaluation.resources[0].arguments.get("x").value.kind).toBe("unknown");
  });
});

it("a Terraform file behind too many links is reported", async () => {
  const links = Object.fromEntries(Array.from({ length: 33 }, (_, at) => [`l${at}`, { link: `l${at + 1}` }]));
  const { notices } = await evaluateFiles({ ...links, l33: release(), "main.tf": { link: "l0" } });
  expect(notices.map(({ message }) => message)).toEqual([expect.stringContaining("more than 32 links")]);
});
