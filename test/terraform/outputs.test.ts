import { expect, it } from "vitest";
import { stepsOf } from "../../src/edits/journey.ts";
import { argumentOf } from "../support/terraform.ts";

const CALL = 'module "m" { source = "./m" }';
const outputOf = (type: string, value: string) =>
  argumentOf("module.m.o", CALL, { "m/main.tf": `output "o" {\ntype = ${type}\nvalue = ${value}\n}` });

// Recorded with Terraform 1.15.5.
it.each([
  ["map(string)", "{ a = true }", { a: "true" }],
  ['object({ a = optional(string, "d"), b = optional(number) })', "{ c = 1 }", { a: "d", b: null }],
  ["set(string)", "[2, 1, 2]", ["1", "2"]],
  ["string", "null", null],
])("an output of type %s converts %s", async (type, value, json) => {
  expect((await outputOf(type, value)).json).toEqual(json);
});

it("an output's type is read in JSON too", async () => {
  const files = { "m/main.tf.json": JSON.stringify({ output: { o: { type: "map(string)", value: { a: true } } } }) };
  expect((await argumentOf("module.m.o", CALL, files)).json).toEqual({ a: "true" });
});

it("an output fails at a value that its type refuses", async () => {
  const { failure, source } = await outputOf("number", '"x"');
  expect([source(failure.span), failure.doubt]).toEqual(['"x"', undefined]);
  expect(failure.message).toMatch(/output "o" does not accept/);
});

it("a conversion leads back to the output's type", async () => {
  expect(stepsOf((await outputOf("string", "true")).value)).toContainEqual(expect.objectContaining({ by: "output" }));
});

it("an output stays sensitive through its type", async () => {
  expect((await outputOf("string", "sensitive(1)")).value.sensitive).toBe(true);
});
