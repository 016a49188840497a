import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { LIMITS } from "../src/limits.ts";

const UNITS: Record<string, number> = { KiB: 2 ** 10, MiB: 2 ** 20, GiB: 2 ** 30 };

test("docs/security.md lists every limit with its value, and no other", () => {
  const rows = readFileSync("docs/security.md", "utf8").matchAll(/^\| `(\w+)` \| ([\d,]+) ?(\w*) \| \S.* \|$/gm);
  const listed = [...rows].map(([, name, digits = "", unit = ""]) => [
    name,
    Number(digits.replaceAll(",", "")) * (UNITS[unit] ?? 1),
  ]);
  expect(Object.fromEntries(listed)).toEqual(LIMITS);
});
