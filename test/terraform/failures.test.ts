import { describe, expect, it } from "vitest";
import { DOUBTS } from "../../src/terraform/doubts.ts";
import { argumentOf, evaluateFiles, release } from "../support/terraform.ts";

const DECLARED = `
variable "open" { type = object({ port = number }) }
variable "flag" { type = bool }
locals {
  image  = { tag = "1", repository = "r" }
  broken = [][0]
  secret = sensitive({ hunter2 = 1 })
}
resource "kubernetes_namespace" "off" {
  count = 0
  metadata { name = "n" }
}`;
const failureOf = async (expression, files) => (await argumentOf(expression, DECLARED, files)).failure;
const resourceOf = async (body, files = {}) =>
  (await evaluateFiles({ "main.tf": `${DECLARED}\n${release(body)}`, ...files })).resources[0];
const calledWith = async (body, variable) => {
  const files = {
    "main.tf": `module "m" {\nsource = "./m"\n${body}\n}`,
    "m/main.tf": `variable "v" {\n${variable}\n}\n${release("x = var.v")}`,
  };
  return (await evaluateFiles(files)).resources[0];
};

describe("a certain failure", () => {
  it.each([
    ["local.image.repositry", ".repositry", 'local.image has no attribute "repositry". Did you mean "repository"?'],
    ["var.open.prot", ".prot", 'var.open has no attribute "prot". Did you mean "port"?'],
    ["local.secret.hunter", ".hunter", 'local.secret has no attribute "hunter".'],
    ['local.image[lower("X")]', '[lower("X")]', "local.image has no such attribute."],
    ["local.imag", "local.imag", 'This module does not declare local.imag. Did you mean "image"?'],
    ['templatefile("t", { name = 1 })', "nane", 'There is no variable named nane. Did you mean "name"?'],
    ["true ? 1 : local.broken", "[0]", "This tuple has no index 0."],
    ["try(local.broken, 1)", "[0]", "This tuple has no index 0."],
    ["true && [][0]", "[0]", "This tuple has no index 0."],
    ['[file("gone"), [][0]]', "[0]", "This tuple has no index 0."],
    [
      "kubernetes_namespace.off[0].metadata[0].name",
      "kubernetes_namespace.off[0].metadata[0].name",
      "kubernetes_namespace.off has no instance, since its count or for_each gives none.",
    ],
  ])("in %s is at %s", async (expression, text, message) => {
    const { failure, source } = await argumentOf(expression, DECLARED, { t: "a: ${nane}" });
    expect([source(failure.span), failure.message, failure.doubt]).toEqual([text, message, undefined]);
  });

  it("is not crowded out by doubtful ones", async () => {
    const missing = Array.from({ length: 20 }, (_, index) => `file("f${index}")`);
    expect((await failureOf(`[${missing}, [][0]]`)).message).toMatch(/no index 0/);
  });
});

describe("a doubt", () => {
  it.each([
    ["{}.x && false", "shortCircuit"],
    ["length({}.x) > 0 || var.flag", "shortCircuit"],
    ["var.flag && {}.x", "shortCircuit"],
    ["true && null", "version"],
    ['cidrhost("x", 1)', "implementation"],
    ["slice([aws_x.y.id], 0, 2)", "unknown"],
    ['yamldecode("a: [${aws_x.y.id}\\nb: {")', "unknown"],
    ["var.flag ? var.open : [1]", "type"],
    ["try({ a = aws_x.y.z.id }, { b = 1 }).b", "unknown"],
    ['file("gone")', "missingFile"],
  ])("is cast on %s", async (expression, doubt) => {
    expect((await failureOf(expression)).doubt).toBe(DOUBTS[doubt]);
  });

  it.each([
    ["count = 0", "off"],
    ["count = var.flag ? 1 : 0", "maybeOff"],
  ])("is cast by %s on the resource's own failures, and not on a local's", async (line, doubt) => {
    const resource = await resourceOf(`${line}\nx = [][1]\ny = local.broken`);
    expect([...resource.arguments.values()].map(({ failure }) => failure.doubt)).toEqual([DOUBTS[doubt], undefined]);
  });

  it("is cast on a dynamic block that may have no turn", async () => {
    const { blocks } = await resourceOf('dynamic "set" {\nfor_each = aws_x.y.z\ncontent { x = [][0] }\n}');
    expect(blocks[0].arguments.get("x").failure.doubt).toBe(DOUBTS.emptyLoop);
  });

  it.each([
    [{ "a.tf": "{" }, "[][0]", "incompleteModule"],
    [{ "a.tf": 'variable "flag" {}' }, "var.elsewhere", "fragments"],
    [{ ".gitignore": "secrets.tf\n" }, "var.elsewhere", "ignoredFile"],
    [{ ".gitignore": "*_override.tf\n*.tfvars\n" }, "var.elsewhere", "none"],
  ])("depends on the files %j", async (files, expression, doubt) => {
    expect((await failureOf(expression, files)).doubt).toBe(DOUBTS[doubt]);
  });
});

describe("no failure", () => {
  it.each([
    "false && {}.x",
    "length({}.x) > 0 || true",
    "var.flag ? [][0] : 1",
    'try(file("gone"), "")',
    'fileexists("gone") ? file("gone") : ""',
    'file("/etc/gone")',
    'file("../gone")',
    'false ? kubernetes_namespace.off[0].metadata[0].name : "n"',
    'yamldecode("a: 1\\n${yamlencode(aws_x.y.z)}")',
  ])("is in %s", async (expression) => {
    expect(await failureOf(expression)).toBeUndefined();
  });
});

it("a missing file comes with its path, its argument and its module", async () => {
  const { resources } = await evaluateFiles({
    "live/main.tf": 'module "m" { source = "../m" }',
    "m/main.tf": release('x = templatefile("values.yaml", {})'),
  });
  expect(resources[0].arguments.get("x").failure).toMatchObject({
    doubt: DOUBTS.missingFile,
    missingFile: { path: "live/values.yaml", argument: { value: "values.yaml" }, moduleFolder: "m" },
  });
});

describe("the failure of a resource", () => {
  it.each([
    ["count = -1", /not negative/],
    ["count = null", /null/],
    ["count = local.image.size", /no attribute "size"/],
    ["for_each = null", /but is null/],
    ['for_each = ["a"]', /but is a list/],
    ["for_each = toset([1])", /holds a number/],
    ['dynamic "set" {\nfor_each = null\ncontent {}\n}', /cannot run over null/],
  ])("is in %s", async (body, message) => {
    const { failure } = await resourceOf(body);
    expect([failure.message, failure.doubt]).toEqual([expect.stringMatching(message), undefined]);
  });

  it.each(["for_each = toset([])", "for_each = aws_x.y.z", "count = sensitive(1)"])("is not in %s", async (body) => {
    expect((await resourceOf(body)).failure).toBeUndefined();
  });

  it("is in a calling module's for_each", async () => {
    expect((await calledWith('for_each = ["a"]\nv = 1', "")).failure.message).toMatch(/but is a list/);
  });
});

it.each([
  ["", "", /needs a value for its variable "v"/],
  ['v = "x"', "type = number", /"v" does not accept this value/],
  ["v = null", "nullable = false", /not nullable/],
])("a module call with %j fails for a variable with %j", async (body, variable, message) => {
  const { failure } = (await calledWith(body, variable)).arguments.get("x");
  expect([failure.message, failure.span.file, failure.doubt]).toEqual([
    expect.stringMatching(message),
    "main.tf",
    undefined,
  ]);
});
