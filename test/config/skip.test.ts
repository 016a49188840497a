import { expect, it } from "vitest";
import { DEFAULT_CONFIG } from "../../src/config/config.ts";
import { isSkipped } from "../../src/config/skip.ts";

it.each([
  ["examples", "examples/a/main.tf", true],
  ["./examples/", "examples/main.tf", true],
  ["/examples", "examples", true],
  ["examples", "examples-old/main.tf", false],
  ["examples", "modules/examples/main.tf", false],
  ["**/examples", "modules/.old/examples/main.tf", true],
  ["envs/*/legacy.tf", "envs/prod/legacy.tf", true],
  ["envs/*/legacy.tf", "envs/prod/main.tf", false],
  ["envs/{dev,test}", "envs/test/main.tf", true],
  ["my envs", "my envs/main.tf", true],
  [".", "main.tf", true],
])("skip: [%s] on %s is %s", (glob, path, expected) => {
  expect(isSkipped({ ...DEFAULT_CONFIG, skip: [glob] }, path)).toBe(expected);
});

it("skips nothing by default", () => {
  expect(isSkipped(DEFAULT_CONFIG, "main.tf")).toBe(false);
});
