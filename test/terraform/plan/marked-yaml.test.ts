import { expect, it } from "vitest";
import { withValuesMarked } from "../../../src/terraform/plan/marked-yaml.ts";
import { string, withSensitivity, written } from "../../../src/value/build.ts";
import { joinTexts } from "../../../src/value/text.ts";

const ORIGIN = written({ file: "", start: 0, end: 0 });

/** What is sensitive stands between « and ». */
function textOf(spelt: string) {
  const parts = spelt.split(/[«»]/).map((part, index) => withSensitivity(string(part, ORIGIN), index % 2 === 1));
  return joinTexts(parts, ORIGIN);
}

it.each([
  ["values and no keys, with no code", "", "a: «x»\nb:\n  - c: «1»\n"],
  ["no key of JSON", "", '{"a":"«x»","b":{"c":«true»}}'],
  ["only what the code does not show in that place", '{a: x, b: «new», c: "y"}', '{a: x, b: «x», c: "«z»"}'],
  ["no line of a text that the code shows", "a: |\n  b\n  «new»\n", "a: |«\n»  b«\n  old: x»\n"],
  ["comments and a second document", "", "a: «x» # «was y»\n---\n«b: c»\n"],
  ["keys beside one that is a secret", "a: 1\n«new»: 2\n", "a: 1\n«old»: «2»\n"],
  ["a secret that reads as a map", "a: «new»\n", "a: {«old»: «x»}\n"],
  ["not the object's name", "", 'name: "web"\nport: «80»\n'],
  ["all of what is no YAML", "", "«a: [x»"],
])("marks %s", (_, code, expected) => {
  const whole = textOf(`«${expected.replace(/[«»]/g, "")}»`);
  const { value, pieces } = withValuesMarked(whole, [textOf(code)], ["web"]);
  let at = 0;
  const parts = pieces.map(({ length, sensitive }) => {
    const part = value.slice(at, at + length);
    at += length;
    return sensitive && part ? `«${part}»` : part;
  });
  expect(parts.join("")).toBe(expected);
});
