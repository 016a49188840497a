import fc from "fast-check";
import { expect, test } from "vitest";
import { stringify } from "yaml";
import { toJson } from "../../src/value/tree.ts";
import { readQuickly } from "../../src/yaml/quick-reader.ts";
import { readYamlDocuments } from "../../src/yaml/read.ts";
import { fileText } from "../support/values.ts";

const filled = (documents) => documents.filter((document) => document !== null);
const readExactly = (text) =>
  filled(readYamlDocuments(fileText(text), "helm").map((result) => (result.ok ? toJson(result.value) : "refused")));

/** How many of the texts the quick reader took. */
function expectAgreement(texts) {
  const taken = texts.flatMap((text) => {
    const documents = readQuickly(text);
    return documents ? [[text, filled(documents)]] : [];
  });
  expect(taken).toEqual(taken.map(([text]) => [text, readExactly(text)]));
  return taken.length;
}

test("reads what charts commonly hold", () => {
  const texts = [
    "# note\n---\na: 1 # note\nb:\n- x\n-   y: on\n    z: ~\n- - 0755\n---\nc: http://host:80/#top\r\n",
    "a: one\n  two\n\n  - three\nb: 'it''s\n   long'\nc: \"x\\ty\\\n  \\ z\\u00e9\"\n",
    "a: |\n  x\n\n   \ty\nb: >-\n  x\n  y\n\n    z\n  w\nc: |+\n  x\n\nd: |2\n    x\ne: |\nf: 1\n",
    'a: &x {p: [1, "q", r s], "k":null}\nb:\n  p: 2\n  <<: *x\nc: [\n  1, # note\n  2,\n]\n',
    '{\n"a": ["🙂", -1.5e3]\n}',
    "1e6: a\nno: b\n'0755': c\nd e : f",
  ];
  expect(expectAgreement(texts)).toBe(texts.length);
});

test("reads a text as the exact reader does, or gives up", () => {
  const words = ["a", "b c", "1", "y", "'q'", '"r"', "&n", "*n", "<<", "#", "|", ">", "|+", ">-", "|1", "{}", "---"];
  const marks = [..." :,?!-[]{}'\"\\\t", ": ", ": ", "- ", "\n", "\n", "\n ", "\n  ", "\n  ", "\n    ", "\nk: "];
  const row = fc.array(fc.constantFrom(...words, ...marks), { minLength: 1, maxLength: 9 });
  const starts = ["k: ", "k:\n  ", "- ", "- k: ", "j: &n {x: 1}\nk: ", "k: |\n  ", "k: >\n  a", 'k: "', ""];
  const text = fc.tuple(fc.constantFrom(...starts), row, fc.constantFrom("\n", "\n", "", '"\n'));
  const texts = fc.sample(text, { seed: 1, numRuns: 6000 }).map((parts) => parts.flat().join(""));
  expect(expectAgreement(texts)).toBeGreaterThan(600);
});

test("reads back what a YAML library writes", () => {
  const words = fc.string({ unit: fc.constantFrom(..."ab1 \n:#-'\"é"), maxLength: 40 });
  const { tree } = fc.letrec((tie) => ({
    tree: fc.oneof({ maxDepth: 3 }, words, fc.array(tie("tree")), fc.dictionary(words, tie("tree"), { maxKeys: 3 })),
  }));
  const texts = fc.sample(tree, { seed: 1, numRuns: 300 }).map((top) => stringify({ top }, { lineWidth: 24 }));
  expect(expectAgreement(texts)).toBeGreaterThan(100);
});
