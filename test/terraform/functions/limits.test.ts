import { expect, test } from "vitest";
import { evaluateStandalone } from "../../../src/terraform/standalone.ts";

const WIDE = 'format("%100000s", "")';

test.each([
  'format("%999999999999s", "")',
  'format("%.999999999999f", 1)',
  'indent(1e12, "a\\nb")',
  `replace(${WIDE}, " ", ${WIDE})`,
  `replace(format("%20000s", ""), "/.+/", replace(format("%20000s", ""), " ", "$0"))`,
  `join(${WIDE}, flatten([for i in range(100) : range(100)]))`,
  "setproduct(range(1000), range(1000), range(1000))",
  'tostring(tonumber("1e999999999"))',
  `parseint(format("%0100000d", 1), 10)`,
  `jsondecode("${"[".repeat(5000)}${"]".repeat(5000)}")`,
])("a short expression cannot fill the memory: %#", (source) => {
  expect(() => evaluateStandalone(source)).toThrow(/limit/);
});

test("a pattern that would backtrack for ever ends", () => {
  expect(evaluateStandalone(`regexall("^(a+)+$", "${"a".repeat(200)}!")`).items).toEqual([]);
});
