import { expect, it } from "vitest";
import { DEFAULT_CONFIG } from "../../src/config/config.ts";
import { isIgnored, isSkipped } from "../../src/config/exclusions.ts";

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

const ignores = (text: string) => {
  const lines = text.split("\n");
  const [line, endLine] = [
    lines.findIndex((row) => row.includes("FAULT")),
    lines.findLastIndex((row) => row.includes("FAULT")),
  ];
  return isIgnored(text, { line: line + 1, endLine: endLine + 1 }, "unread-key");
};

it.each([
  "FAULT # helmproof:ignore unread-key a later version reads it",
  "FAULT // helmproof:ignore unread-key",
  "a\n  # helmproof:ignore unread-key why\n  FAULT",
  "# helmproof:ignore unread-key a reason that\n# goes on\nFAULT",
  "\uFEFF#helmproof:ignore unread-key\r\nFAULT\r\n",
  "# helmproof:ignore hcl-octal,unread-key why\nFAULT",
  "# helmproof:ignore hcl-octal, unread-key why\nFAULT",
  "FAULT\n  b # helmproof:ignore unread-key\nFAULT",
])("obeys %j", (text) => {
  expect(ignores(text)).toBe(true);
});

it.each([
  "FAULT",
  "FAULT # helmproof:ignore",
  "FAULT # helmproof:ignore hcl-octal unlike unread-key",
  "FAULT # helmproof:ignore unread-keys",
  "other # helmproof:ignore unread-key\nFAULT",
  "# helmproof:ignore unread-key\n\nFAULT",
  "FAULT\n# helmproof:ignore unread-key",
  'FAULT = "helmproof:ignore unread-key"',
])("does not take %j for it", (text) => {
  expect(ignores(text)).toBe(false);
});
