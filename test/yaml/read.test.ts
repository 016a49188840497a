import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { LIMITS, LimitError } from "../../src/limits.ts";
import { toJson, valueAt } from "../../src/value/tree.ts";
import { markerFor } from "../../src/value/unknown.ts";
import { loadYamlDocuments } from "../../src/yaml/json.ts";
import { readYaml, readYamlDocuments } from "../../src/yaml/read.ts";
import { plainScalarKind } from "../../src/yaml/scalar.ts";
import { fileText } from "../support/values.ts";

const read = (text, dialect = "helm") => readYaml(fileText(text), dialect);
const json = (text, dialect = "helm") => {
  const result = read(text, dialect);
  return result.ok ? toJson(result.value) : "refused";
};

const KEYS = Array.from({ length: 1000 }, (_, n) => `  k${n}: 1\n`).join("");
const BOMB = Array.from({ length: 12 }, (_, n) => `k${n}: &a${n} [${Array(9).fill(n ? `*a${n - 1}` : "x")}]`).join(
  "\n",
);

describe("yamldecode", () => {
  // Each answer is Terraform 1.15's.
  test.each([
    ["[yes, Off, tRUE, ~, Null]", [true, false, "tRUE", null, null]],
    ["[0755, 0o755, 08, 0x1F, -0x1F, 0b101, 1_000, 1:30]", [755, 493, 8, 31, "-0x1F", "0b101", "1_000", "1:30"]],
    ["[1.10, 1e3, .5, +1, 1.]", [1.1, 1000, 0.5, 1, 1]],
    ["[2024-1-5, 2024-02-30, '2024-01-15']", ["2024-01-05T00:00:00Z", "2024-02-30", "2024-01-15"]],
    ["- 2024-01-15T10:30:00.123+02:00\n- 2024-01-15T10:30:00", ["2024-01-15T10:30:00+02:00", "2024-01-15T10:30:00"]],
    ["{on: a, 80: b, 1.10: c, '1.20': d}", { true: "a", 80: "b", 1.1: "c", "1.20": "d" }],
    ["a: &x {p: 1}\nb:\n  p: 2\n  <<: *x", { a: { p: 1 }, b: { p: 1 } }],
    ["---\n", null],
    ["---\na: 1\n...\n", { a: 1 }],
    ["[!!map {a: 1}, !!seq [1], ?x, {b:}, -]", [{ a: 1 }, [1], { x: null }, { "b:": null }, "-"]],
    ["a:\n|\n x", { a: "x" }],
    ...["!t {a: 1}", "!t [1]", "! [1]", "!!map [1]", "!!set {a}", "<<: !t {a: 1}"].map((text) => [text, "refused"]),
    ...["[:x]", "{a\n: 1}", "a: |\n \tx"].map((text) => [text, "refused"]),
    ...["", "# note\n", "a: 1\n---\nb: 2", "a: 1\n---\n", "  a: 1\nb: 2", "a: !Ref x", "a: .nan"].map((text) => [
      text,
      "refused",
    ]),
  ])("reads %j", (text, real) => expect(json(text, "yamldecode")).toEqual(real));

  test("keeps every digit, which the other dialects round to a float64", () => {
    const digits = (dialect) => read("9007199254740993", dialect).value.value.toString();
    expect(["yamldecode", "manifest"].map(digits)).toEqual(["9007199254740993", "9007199254740992"]);
  });
});

test("says what a plain scalar would become", () => {
  const kinds = (dialect) => ["off", "", "1_000", "12e4567", "1.2.3"].map((text) => plainScalarKind(text, dialect));
  expect(kinds("helm")).toEqual(["bool", "null", "number", "string", "string"]);
  expect(kinds("yamldecode")).toEqual(["bool", "null", "string", "number", "string"]);
});

describe("text after the first document", () => {
  test.each([
    ["a: 1\n---\n# note\nb: 2", "b: 2"],
    ["  a: 1\nb: 2", "b: 2"],
    ["{a: 1}\n  b: 2", "b: 2"],
    ["a: 1\n---\n# note\n", undefined],
  ])("is pointed out in %j", (text, dropped) => {
    const { droppedAt } = read(text);
    expect(droppedAt && text.slice(droppedAt)).toBe(dropped);
  });

  test("is read on request, each document with its own verdict and true offsets", () => {
    const text = "# note\n---\na: 1\n---\n---\nb: [\n---\nc: 3\n";
    const [first, second, third, ...more] = readYamlDocuments(fileText(text), "manifest");
    expect([toJson(first.value), second.ok, toJson(third.value), more]).toEqual([{ a: 1 }, false, { c: 3 }, []]);
    expect(valueAt(third.value, ["c"]).origin.span.start).toBe(text.indexOf("3"));
  });
});

describe("an error", () => {
  test.each([
    ["a: 1\nb: hunter2: x\n", 2, "colon and a space"],
    ["a: 1\nb: *.hunter2\n", 2, "alias"],
    ['a: 1\nb: "hunter2\\."\n', 2, "backslash"],
    ["a:\n\thunter2: 1\n", 2, "tab"],
    ["a:\n    b: 1\n  hunter2: 2\n", 3, "indentation"],
    ["a: 1\nb: {{ hunter2 }}\n", 2, "`{{`"],
    ["a: 1\nb: {c: 1,\n  hunter2\n  d: 2}\n", 3, "one line"],
    ["a: 1\nb: [hunter2?]\n", 2, "`?`"],
    ["a: |\n  \thunter2\n", 2, "tab"],
    ["a: 1\nb: @hunter2\n", 2, "reserves"],
  ])("in %j names its line and cause, and quotes nothing", (text, line, cause) => {
    const { message, offset } = read(text);
    expect(text.slice(0, offset).split("\n")).toHaveLength(line);
    expect(message).toContain(cause);
    expect(message).not.toContain("hunter2");
  });
});

describe("unknowns", () => {
  const m = markerFor("something");

  test("are values of any type, or strings if quoted", () => {
    const { value, hasUnknownLines } = read(`a: ${m}\nb: "${m}"\nc: x-${m}\nd:\n  ${m}\n`);
    expect([...value.entries.values()].map(({ value }) => [value.kind, value.type?.kind])).toEqual([
      ["unknown", "any"],
      ["unknown", "string"],
      ["string", undefined],
      ["unknown", "any"],
    ]);
    expect(hasUnknownLines).toBe(false);
  });

  test.each([
    [`a: 1\n${m}\nb: 2\n`, { a: 1, b: 2 }],
    [`a: 1\r\n  ${m} # more\r\nb: 2\r\n`, { a: 1, b: 2 }],
    [`a:\n  ${m}\n  b: 2\n`, { a: { b: 2 } }],
    [`a:\n  - x\n  ${m}${m}\n`, { a: ["x"] }],
    [`a:\n${m}\nb: 2\n`, { a: m, b: 2 }],
    [`a: |\n  x\n${m}\n  z\n`, { a: expect.stringMatching(/^x\s+z\n$/) }],
    [`a:\n  <<: ${m}\n  b: 2\n`, { a: { b: 2 } }],
    [`a: ${m}\n  b: 2\n`, expect.any(String)],
  ])("that may bring lines are no syntax error in %j", (text, expected) => {
    expect([json(text), read(text).hasUnknownLines]).toEqual([expected, true]);
  });

  test("are plain text inside a block scalar", () => {
    const text = `a: |\n  x\n  ${m}\n`;
    expect([json(text), read(text).hasUnknownLines]).toEqual([{ a: `x\n${m}\n` }, false]);
  });

  test.each([`${m}\nhost: *.${m}\n`, `a: ${m}\nb: x: y\n`, `a: @${m}`])("do not hide the fault in %j", (text) => {
    expect(read(text).ok).toBe(false);
  });
});

describe("limits", () => {
  test.each([
    ["an alias bomb", BOMB],
    ["a large map that is merged many times", `a: &a\n${KEYS}b:\n${"  <<: *a\n".repeat(1100)}`],
    ["deep brackets", "[".repeat(100_000)],
    ["deep blocks", "- ".repeat(100_000)],
    [
      "depth built from aliases",
      Array.from({ length: LIMITS.yamlDepth + 2 }, (_, n) => `- &a${n} [${n ? `*a${n - 1}` : ""}]`).join("\n"),
    ],
  ])("refuse %s", (_, text) => {
    expect(() => read(text)).toThrow(LimitError);
    expect(() => loadYamlDocuments(text)).toThrow(LimitError);
  });

  test("refuse a block of spaces that states its indentation", () => {
    expect(() => read("a: |1\n   \n")).toThrow(LimitError);
  });

  test("leave room for millions of words inside brackets", () => {
    expect(json(`[${"a ".repeat(2_000_000)}]`)[0]).toHaveLength(3_999_999);
  });

  test("leave an alias to its own anchor a plain error", () => expect(json("a: &x [*x]")).toBe("refused"));

  test("any text ends in a value or an error within it", () => {
    const unit = fc.constantFrom(
      ..."a1 \n\r\t:-#\"'[]{},*&!|>?%\\\ufeff\x02\x18\x1f",
      ": ",
      "---\n",
      "<<",
      markerFor(""),
    );
    const dialect = fc.constantFrom("helm", "yamldecode");
    fc.assert(
      fc.property(fc.string({ unit, maxLength: 24 }), dialect, (text, name) => {
        const result = read(text, name);
        return result.ok || (result.offset >= 0 && result.offset <= text.length);
      }),
      { seed: 1, numRuns: 3000 },
    );
  });
});

describe("loadYamlDocuments", () => {
  test("reads Helm's dialect, and leaves out empty documents", () => {
    const [first, ...rest] = loadYamlDocuments("a: yes\nb: 010\nb: 0755\n__proto__: 2024-01-15\n---\n---\non:\n");
    expect(JSON.stringify(first)).toBe('{"a":true,"b":493,"__proto__":"2024-01-15"}');
    expect(rest).toEqual([{ true: null }]);
  });

  test.each([
    ["a: !!int '5'\nb: !Ref x", { a: 5, b: "x" }],
    ["a: &x {p: 1}\nb:\n  p: 2\n  <<: *x", { a: { p: 1 }, b: { p: 1 } }],
  ])("agrees with go-yaml on %j", (text, real) => expect(loadYamlDocuments(text)).toEqual([real]));

  test("throws without quoting the text", () => {
    expect(() => loadYamlDocuments("a: hunter2: x")).toThrow(/^(?!.*hunter2).*colon/s);
  });
});

test("an error is at the text at fault, not at the blank lines above it", () => {
  const text = "a:\n  - 'x'\n  \n\n  oops\n";
  expect(read(text).offset).toBe(text.indexOf("oops"));
});

test.each(['a: 1\n"?"\n', 'a:\n  b: 1\n  "?"\n', '"?"\n\n"?"\n'])(
  "an encoded unknown may be more keys in %j",
  (text) => {
    expect(read(text.replaceAll("?", markerFor("x")))).toMatchObject({ ok: true, hasUnknownLines: true });
  },
);
