import { execFileSync } from "node:child_process";
import fc from "fast-check";
import { expect, test } from "vitest";
import { toJson } from "../../src/value/tree.ts";
import { readYaml } from "../../src/yaml/read.ts";
import { writeChart } from "../support/charts.ts";
import { fileText } from "../support/values.ts";

/** `fromYaml` is the function that reads values, so one run of helm judges any number of texts. */
function readByHelm(texts) {
  const template = "{{ range .Values.texts }}\n---\nread: {{ b64dec . | fromYaml | toJson | b64enc }}\n{{ end }}";
  const { path } = writeChart({ "templates/read.yaml": template });
  const input = JSON.stringify({ texts: texts.map((text) => Buffer.from(text).toString("base64")) });
  const output = execFileSync(process.env.HELM_BIN, ["template", path, "--values=-"], { input, encoding: "utf8" });
  return Array.from(output.matchAll(/^read: (.*)/gm), ([, encoded]) => {
    const value = JSON.parse(Buffer.from(encoded, "base64").toString()) ?? {};
    return "Error" in value ? "refused" : value;
  });
}

function readByUs(text) {
  const result = readYaml(fileText(text), "helm");
  if (result.ok && result.value.kind === "null") return {};
  return result.ok && result.value.kind === "object" ? toJson(result.value) : "refused";
}

function expectAgreement(texts) {
  const real = readByHelm(texts);
  expect(texts.map((text) => [text, readByUs(text)])).toEqual(texts.map((text, index) => [text, real[index]]));
}

test("agrees with helm where go-yaml and YAML 1.2 part", () => {
  expectAgreement([
    "a:\n  b: [\n1,\n2\n]\n  c: {\nd: 1\n}\n",
    "    a: [\n      1\n  ]\n    b: 2\n",
    "a:\n  b: \"x\nz\"\n  c:\n    - 'p\nq'\n  d: r\n   s\n",
    'a: "x"# note\nb: [1,# note\n  2]#note\nc: |# note\n  x\n',
    'a: "it\\\'s"',
    "a: {b:}\nc: [d:, e]",
    "a: {b:[1]}",
    "a: [http://x?y]",
    "a: &x.y 1",
    "a: !p@ss!w,rd",
    "a: !pass!word",
    "a:\t[1,\n\t2]\t# note\nb: x\ty\t\n",
    "a: 'x'\n\t\nb: 1",
    "a: x\n \t\nb: 1",
    "a:\n\t# note\n  b: 1",
    "a:\n-\tx",
    "a:\n  b: 1\n  \tc: 2",
    "a: |\n  x\n  \ty",
    "a: |\n  x\n  ",
    "a: 1\rb: 2\r",
    "%YAML 1.1\n---\na: 1",
    "a: 1\n...\nb: [",
    "&x a: 1\nb: *x",
    "a: &x k\n*x : 1",
    "1e6: a\n0.00001: b\n1.5e10: c",
    "a: [-9223372036854775809, 18446744073709551615, 0x10000000000000000, +0o17, 0_7, ._5, 1e-400]",
  ]);
});

test("agrees with helm on values files with slips of indentation and punctuation", () => {
  const lines = [
    ...["a:", "b: 1", "c: x # note", "- d", "- e: f", "- g:", '"h": "i j"', "k: [1, x]", "l: {m: on}", "", "# note"],
    ...["p: |", "q: >-", "text", "r: s: t", "u:v", "w: 'x", "z'", "k: [", "]", "---", "a: &x", "b: *x", "<<: *x"],
  ];
  const line = fc.tuple(fc.constantFrom("", "", "  ", "  ", "    ", " "), fc.constantFrom(...lines));
  const text = fc.array(line, { minLength: 1, maxLength: 4 }).map((parts) => parts.map((part) => part.join("")));
  const texts = fc.sample(text, { seed: 1, numRuns: 3000 }).map((parts) => `top:\n${parts.join("\n")}\n`);
  expectAgreement([...new Set(texts)]);
});
