import { expect, it } from "vitest";
import { argumentOf } from "../../support/terraform.ts";

async function journey(...input) {
  const { value, source } = await argumentOf(...input);
  const steps = [];
  for (let origin = value.origin; origin; origin = origin.from) steps.push(`${origin.step} ${source(origin.span)}`);
  return steps;
}

it("adds one step for a whole traversal, and none for parentheses", async () => {
  expect(await journey('("${local.a.b[0]}")', "locals { a = { b = [1 + 1] } }")).toEqual([
    'passed "${local.a.b[0]}"',
    "passed local.a.b[0]",
    "written 1 + 1",
  ]);
});

it("leads through a module and a variable's type to a var file", async () => {
  const files = {
    "terraform.tfvars": "v = true",
    "m/main.tf": 'variable "i" { type = string }\noutput "o" { value = var.i }',
  };
  expect(await journey("module.m.o", 'variable "v" {}\nmodule "m" {\n source = "./m"\n i = var.v\n}', files)).toEqual([
    "passed module.m.o",
    "passed var.i",
    "converted string",
    "passed var.v",
    "written true",
  ]);
});

it("blames a conditional for what it converts", async () => {
  const { value, source } = await argumentOf('true ? { a = true, b = "x" } : {}');
  const { key, value: converted } = value.entries.get("a");
  expect(converted).toMatchObject({ value: "true", origin: { by: "conditional", was: { kind: "bool" } } });
  expect(source(converted.origin.span)).toMatch(/^true \? .*\{\}$/);
  expect(key.pieces).toMatchObject([{ kind: "written", syntax: "quoted" }]);
  expect(source(key.origin.span)).toBe("a");
});
