import { execFileSync } from "node:child_process";
import fc from "fast-check";
import { expect, test } from "vitest";
import { toJson } from "../../src/value/tree.ts";
import { loadYamlDocuments } from "../../src/yaml/json.ts";
import { readYaml } from "../../src/yaml/read.ts";
import { writeChart } from "../support/charts.ts";
import { fileText } from "../support/values.ts";

/** `fromYaml` is the function that reads values, so one run of helm judges any number of texts. */
function readByHelm(texts) {
  const template = "{{ range .Values.texts }}\n---\nread: {{ b64dec . | fromYaml | toJson | b64enc }}\n{{ end }}";
  const { path } = writeChart({ "templates/read.yaml": template });
  const input = JSON.stringify({ texts: texts.map((text) => Buffer.from(text).toString("base64")) });
  const output = execFileSync(process.env.HELM_BIN, ["template", path, "--values=-"], {
    input,
    encoding: "utf8",
    maxBuffer: 2 ** 26,
  });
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
  // Helm itself judges what the quick reader gets, so only its values count. It does not stop at a second document.
  const taken = texts
    .map((text, index) => [text, real[index]])
    .filter(([text, value]) => value !== "refused" && !/^(?:---|\.\.\.)/m.test(text));
  expect(taken.map(([text]) => [text, loadYamlDocuments(text)[0] ?? {}])).toEqual(taken);
}

/** Distinct texts, each a few of the parts in a row. */
function joinsOf(parts, maxLength, numRuns) {
  const rows = fc.sample(fc.array(fc.constantFrom(...parts), { minLength: 1, maxLength }), { seed: 1, numRuns });
  return [...new Set(rows.map((row) => row.join("")))];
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
    "a: {b\n  c: 1}",
    'a: {"b"\n: 1}',
    "a: [b\n  : 1]",
    "a: {? b\n: 1}",
    ...[1024, 1025].map((length) => `a: {${"k".repeat(length)}: 1}`),
    "a: [?b, c]",
    "a: [--listen, :8080]",
    "a: [!b, c]",
    "a: [!b]",
    "a: [&x , -]",
    'a: ["b: !c"]',
    "a: [b,\n---\n]",
    "a: ['b\n---\n']",
    "a: !b {c: !d [1]}",
    "a: |\n  \tx\n",
    "a: |\n\n\t\n  x\n",
    "a: |2\n  \tx\n",
    "a:\n|\n x\nb:\n  c:\n  >-\n   y\n  d:\n  -\n  |1\n    z\n",
    "a:\n  b:\n|\n   x\n",
    "a:\n|-\nb: 1\n",
    "a: |1\n  x\n  \nb: |\n  x\n   ",
    "a: 1\nb\n  : 2\n",
    'a: "x \\\n  \n\n  y\\\n  z"\n',
    "a:\n- b:\n  -\n- c\n",
    "a: |\n    \n  # note\n",
    "a: |\n    \n  x\n",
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

test("agrees with helm on what stands inside brackets and braces", () => {
  const words = ["a", "1", "'q'", '"r"', "[x]", "{k: v}", "!t ", "!!str ", "&n ", "*m", " # note\n"];
  const marks = [..." :,?!-#|[]{}\n\t", ": ", ", ", "? ", "\n  "];
  const insides = joinsOf([...words, ...marks], 5, 2000);
  expectAgreement(insides.flatMap((inside) => [`m: &m z\ntop: [${inside}]\n`, `m: &m z\ntop: {${inside}}\n`]));
});

test("agrees with helm on block scalars, tabs and explicit keys, however the lines end", () => {
  const entries = ["a:", "b: 1", "-", "- x", "- c:", "h: &n", "i: !t", "? k", ": v", "x", "\tx", "\t", "", "# note"];
  const headers = ["d: |", "e: >-", "f: |2\n    x", "g: |+", "- |", "|", "|-", ">+"];
  const lines = [...entries, ...headers].flatMap((line) => ["", " ", "  ", "    "].map((lead) => `${lead}${line}\n`));
  const endings = [(text) => text, (text) => text.slice(0, -1), (text) => text.replaceAll("\n", "\r\n")];
  expectAgreement(joinsOf(lines, 4, 4000).map((text, index) => endings[index % endings.length](`top:\n${text}`)));
});
