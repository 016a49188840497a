import { describe, expect, it } from "vitest";
import { argumentOf, evaluateFiles, release, shown } from "../../support/terraform.ts";

const DECLARED = `
variable "open" { type = object({ port = number, names = list(string) }) }
variable "none" { default = null }
variable "secret" { sensitive = true }
locals {
  a = local.b
  b = local.a
  half = { good = 1, bad = [][0] }
}`;
const evaluated = (expression, files) => argumentOf(expression, DECLARED, files);

describe("unknowns", () => {
  it.each([
    ['"a-${aws_x.y.id}-b"', "a-?-b"],
    ['"a${aws_x.y.id}" == "ab"', "?"],
    ['length("a${aws_x.y.id}")', "?"],
    ['{ a = 1 }["a${aws_x.y.id}"]', "?"],
    ["{ (aws_x.y.id) = 1 }.a", "?"],
    ["{ (aws_x.y.id) = 1, b = 2 }", { "?": 1, b: 2 }],
    ["try(aws_x.y.id, 1)", "?"],
    ["try({ a = [][0] }, 1)", 1],
    ["try(var.open.nothing, 1)", 1],
    ["can(aws_x.y.id)", "?"],
    ["can(var.none.a)", false],
    ["aws_x.y.on && false", false],
    ["aws_x.y.on || false", "?"],
    ["var.none != null && var.none.a", false],
    ["var.none != null ? var.none.port : 80", 80],
    ["true ? { a = true } : { a = aws_x.y.id }", { a: "?" }],
    ["[for a in [1, 2] : a if aws_x.y.on]", "?"],
    ["[for a in [1, 2] : [a, aws_x.y.id]][1]", [2, "?"]],
    ["aws_x.y[*].id", "?"],
    ["max(aws_x.y.list...)", "?"],
    ["terraform.workspace", "?"],
    ['file("../outside")', "?"],
    ['file("/etc/passwd")', "?"],
    ['fileexists("../outside")', "?"],
    ['fileexists("missing")', false],
    ['convert(["1"], list(number))', [1]],
  ])("%s gives %j", async (expression, json) => {
    expect(await evaluated(expression)).toMatchObject({ json });
    expect((await evaluated(expression)).failure).toBeUndefined();
  });

  it("keep the declared type and mark", async () => {
    const { value } = await evaluated("[var.open.port, var.open.names[0], var.secret.a, ephemeral.a.b.c]");
    expect(value.items.map((item) => [item.type.kind, Boolean(item.sensitive)])).toEqual([
      ["number", false],
      ["string", false],
      ["any", true],
      ["any", true],
    ]);
  });

  it("keep their markers when code moves or is formatted, and differ by loop turn", async () => {
    const markers = async (expression, above) =>
      (await argumentOf(expression, above)).value.items.map((each) => each.marker);
    const first = await markers("[for a in [1,2]: a+aws_x.y.n]");
    expect(await markers("[for a in [1, 2] : a + aws_x.y.n]", "# moved\n\n")).toEqual(first);
    expect(new Set(first).size).toBe(2);
  });

  it("leave the known documents of a release's values", async () => {
    const values = 'values = concat(["a: 1"], compact([null, aws_x.y.text, "b: 2"]), aws_x.y.list)';
    const { resources } = await evaluateFiles({ "main.tf": release(values) });
    expect(shown(resources[0].arguments.get("values").value)).toEqual(["a: 1", "?", "b: 2", "?"]);
  });
});

describe("failures", () => {
  it.each([
    ["{ a = 1, b = [2, var.none.x] }", { a: 1, b: [2, "?"] }, /var.none, which is null/],
    ['"a${var.none}"', "a?", /null/],
    ["local.half", { good: 1, bad: "?" }, /no index 0/],
    ['file("missing")', "?", /cannot find the file/],
    ["local.a", "?", /depends on itself/],
    ["try(local.nothing, 1)", "?", /does not declare local.nothing/],
    ["true ? 1 : [1]", "?", /do not fit/],
    ['{ for a in [1, 2] : "k" => a }', "?", /same key/],
    ['templatefile("t", {})', "?", /not closed/],
  ])("%s costs only its own part", async (expression, json, message) => {
    const argument = await evaluated(expression, { t: "%{ if a }" });
    expect(argument.json).toEqual(json);
    expect(argument.failure.message).toMatch(message);
  });

  it("count though the value is wholly known, since Terraform evaluates all of a local", async () => {
    expect((await evaluated("local.half.good")).failure.message).toMatch(/no index 0/);
  });

  it("keep the text that yamldecode refused", async () => {
    const { failure } = await evaluated('merge(yamldecode("a: [1"), {})');
    expect(failure.yaml.document.value).toBe("a: [1");
  });
});
