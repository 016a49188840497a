import { readFileSync } from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { formatHcl } from "../../src/hcl/format/format.ts";

const fixture = (name) => readFileSync(new URL(`../fixtures/terraform-answers/${name}.hcl`, import.meta.url), "utf8");
const unformatted = fixture("unformatted");
const formatted = fixture("formatted");

test.each([
  ["a clean file", (text) => text],
  ["CRLF", (text) => text.replaceAll("\n", "\r\n")],
  ["a BOM", (text) => `\uFEFF${text}`],
  ["no final newline", (text) => text.trimEnd()],
])("prints what terraform fmt printed, for %s", (_, saved) => {
  expect(formatHcl(saved(unformatted))).toBe(saved(formatted));
  expect(formatHcl(saved(formatted))).toBe(saved(formatted));
});

test("changes nothing but blanks, even in text that is not HCL", () => {
  const unit = fc.constantFrom(...'a1 \t\n"\\{}[]()=#-$%~', "${", "<<E\n", "E\n", "/*", "*/", "\r\n");
  const withoutBlanks = (text) => text.replace(/[ \t]/g, "");
  fc.assert(
    fc.property(fc.string({ unit, maxLength: 40 }), (text) => withoutBlanks(formatHcl(text)) === withoutBlanks(text)),
    { seed: 1, numRuns: 1000 },
  );
});
