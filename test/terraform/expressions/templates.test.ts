import { describe, expect, it } from "vitest";
import { evaluateStandalone } from "../../../src/terraform/standalone.ts";
import { argumentOf } from "../../support/terraform.ts";

// The answers are Terraform 1.15's. scripts/compare-templates.ts compares many more.
const RENDERED = [
  ['"${1} ${2}"', "1 2"],
  ['"$$${a}"', "$${a}"],
  ['" ${~ 1}"', "1"],
  ['"a \\n ${~ 1 ~} \\n b"', "a1b"],
  ["<<E\na\n%{ if true ~}\n  b\n%{ endif ~}\nc\nE", "a\n  b\nc\n"],
  ["<<E\na\n\n  %{~ if true }b%{ endif }\nE", "a\n\nb\n"],
  ["<<E\n$ \n${~ true }\nE", "$ true\n"],
  ["<<-E\n    a\n\n      ${1}\n  E", "a\n\n  1\n"],
  ["<<-E\n  a\n${1}\n  E", "  a\n1\n"],
  ["<<-E\n  %{ for x in [1, 2] ~}\n  - ${x}\n  %{ endfor ~}\n  E", "  - 1\n  - 2\n"],
  ["<<-E\r\n  a\\n\r\n  E", "a\\n\r\n"],
];

it.each(RENDERED)("renders %j", (source, text) => expect(evaluateStandalone(source).value).toBe(text));

describe("pieces", () => {
  it("lead to the text and the interpolations, also empty ones", async () => {
    const { value, source } = await argumentOf('"a${""}\\t${true}"');
    expect(value.pieces.map((piece) => [piece.kind, piece.length, source(piece.span)])).toEqual([
      ["written", 1, "a"],
      ["inserted", 0, '${""}'],
      ["written", 1, "\\t"],
      ["inserted", 4, "${true}"],
    ]);
    expect(value.pieces[3].value.kind).toBe("bool");
  });

  it("name the real file of a linked template", async () => {
    const files = { "t.yaml": { link: "real/t.yaml" }, "real/t.yaml": "\uFEFFa: ${b}" };
    const { value, reads } = await argumentOf('templatefile("${path.module}/t.yaml", { b = 1 })', "", files);
    expect(value.pieces[0]).toMatchObject({ syntax: "template", span: { file: "real/t.yaml", start: 1, end: 4 } });
    expect([...reads]).toEqual(expect.arrayContaining(["t.yaml", "real/t.yaml"]));
  });

  it("lead into the heredoc that a template_file renders", async () => {
    const data = 'data "template_file" "t" {\n template = <<E\na: $${b}\nE\n vars = { b = 1 }\n}';
    const { value, source } = await argumentOf("data.template_file.t.rendered", data);
    expect(value.value).toBe("a: 1\n");
    expect(value.pieces.map((piece) => source(piece.span))).toEqual(["a: ", "$${b}", "\n"]);
  });

  it("are sensitive one by one", async () => {
    const { value } = await argumentOf('"a${var.s}"', 'variable "s" {\n default = "x"\n sensitive = true\n}');
    expect([value.sensitive, ...value.pieces.map((piece) => Boolean(piece.sensitive))]).toEqual([true, false, true]);
  });
});

it.each([
  ["a: 1\n%{ if a.b.c ~}\nb: 2\n%{ endif ~}\nc: 3\n", "a: 1\n?\nc: 3\n"],
  ["a:\n%{~ for x in a.b.c }\n- ${x}\n%{~ endfor }\nc: 3\n", "a:\n?\nc: 3\n"],
  ["a: %{ if a.b.c }1%{ else }2%{ endif }\n", "a: ?\n"],
])("gives a directive on an unknown the lines that its body has: %j", async (template, text) => {
  expect((await argumentOf(`<<E\n${template}E`)).json).toBe(text);
});
