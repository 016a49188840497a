import { describe, expect, it } from "vitest";
import { memoryWorkspace } from "../../src/workspace/memory.ts";
import { argumentOf, argumentsByAddress, evaluateAll, evaluateFiles, release, shown } from "../support/terraform.ts";

const WRAPPER = `variable "v" {}\n${release("x = var.v")}output "o" { value = "out-\${var.v}" }\noutput "bad" { value = [][0] }`;
const call = (name, body) => `module "${name}" {\n${body}\n}\n`;

describe("variables", () => {
  it.each([
    ["type = object({ a = optional(number, 1), b = optional(string) })", "{}", { a: 1, b: null }],
    ["type = map(any)", '{ a = true, b = "x" }', { a: "true", b: "x" }],
    ["default = 1", "null", null],
    ["default = 1\nnullable = false", "null", 1],
    ["type = number", '"x"', "?"],
  ])("%j takes %s", async (declaration, given, json) => {
    const files = { "terraform.tfvars": `v = ${given}` };
    expect((await argumentOf("var.v", `variable "v" {\n${declaration}\n}`, files)).json).toEqual(json);
  });

  it("take the strongest source", async () => {
    const files = {
      "main.tf":
        [..."abcde"].map((name) => `variable "${name}" { default = 0 }\n`).join("") +
        release("x = [var.a, var.b, var.c, var.d, var.e]"),
      "terraform.tfvars": "b = 1\nc = 1",
      "z.auto.tfvars.json": '{ "c": 2, "d": 2 }',
      "given.tfvars": "d = 3\ne = 3",
    };
    const evaluation = await evaluateFiles(files, { varFiles: ["given.tfvars"], variables: { e: "4" } });
    expect(argumentsByAddress(evaluation)).toEqual({ "helm_release.r": [0, 1, 2, 3, "4"] });
  });

  it("read --var as an expression if the type is a collection", async () => {
    const files = { "main.tf": `variable "v" { type = list(number) }\n${release("x = var.v")}` };
    expect(argumentsByAddress(await evaluateFiles(files, { variables: { v: "[1]" } }))).toEqual({
      "helm_release.r": [1],
    });
  });

  // As Terraform 1.15.5 answers.
  it.each([
    ["default = 1", "2", "2"],
    ['default = ["a"]', '["x"]', '["x"]'],
    ["type = any", '["y"]', ["y"]],
    ['type = string\ndefault = "d"', "", ""],
    ["type = string", "null", "null"],
    ["type = number", "1e2", 100],
    ["type = bool", "1", true],
    ["type = list(string)", '["a", 1]', ["a", "1"]],
    ["type = list(string)\ndefault = []", "null", null],
  ])("%j takes TF_VAR_v=%j", async (declaration, v, json) => {
    const files = { "main.tf": `variable "v" {\n${declaration}\n}\n${release("x = var.v")}` };
    expect(argumentsByAddress(await evaluateFiles(files, { exported: { v } }))).toEqual({ "helm_release.r": json });
  });

  it.each([
    ["any", "hunter2"],
    ["list(string)", ""],
    ["list(string)", '[upper("hunter2")]'],
    ["number", "hunter2"],
  ])("of type %s refuse TF_VAR_v=%j, and do not quote it", async (type, v) => {
    const files = { "main.tf": `variable "v" { type = ${type} }\n${release("x = var.v")}` };
    const { failure } = (await evaluateFiles(files, { exported: { v } })).resources[0].arguments.get("x");
    expect([failure.doubt, failure.message]).toEqual([undefined, expect.not.stringContaining("hunter2")]);
  });

  it("take TF_VAR_ after flags and files, and before Terragrunt's inputs, in every environment", async () => {
    const main = [..."abc"].map((name) => `variable "${name}" { default = 0 }\n`).join("");
    const files = { "main.tf": main + release("x = [var.a, var.b, var.c]") };
    const valuesWith = async (more, options) =>
      (await evaluateAll({ ...files, ...more }, { exported: { a: "e", b: "e", C: "e" }, ...options })).map(
        (each) => argumentsByAddress(each)["helm_release.r"],
      );
    expect(await valuesWith({}, { variables: { a: "f" } })).toEqual([["f", "e", 0]]);
    expect(await valuesWith({ "dev.tfvars": "a = 1", "prod.tfvars": "b = 2" })).toEqual([
      [1, "e", 0],
      ["e", 2, 0],
    ]);
    expect(await valuesWith({ "terragrunt.hcl": 'inputs = { a = "t", c = "t" }' })).toEqual([["e", "e", "t"]]);
  });

  it.each([
    ["v = = 1", "syntax"],
    ["\0GITCRYPT", "unreadable"],
  ])("do not fall back on defaults if a var file is %j", async (text, kind) => {
    const { json, notices } = await argumentOf("var.v", 'variable "v" { default = 1 }', { "terraform.tfvars": text });
    expect([json, notices[0].kind]).toEqual(["?", kind]);
  });
});

describe("instances", () => {
  it.each([
    ["count = 2\nx = count.index", "on", { "[0]": 0, "[1]": 1 }],
    ["count = 0\nx = count.index", "off", { "[0]": 0 }],
    ["lifecycle { enabled = true }\nx = 1", "on", { "": 1 }],
    ['lifecycle { enabled = "false" }\nx = 1', "off", { "": 1 }],
    ["lifecycle { enabled = aws_x.y.on }\nx = 1", "unknown", { "": 1 }],
    ["count = aws_x.y.n\nx = 1", "unknown", { "[0]": 1 }],
    ['for_each = { b = 1, "a.\\"" = 2 }\nx = each.value', "on", { '["a.\\""]': 2, '["b"]': 1 }],
    [
      'for_each = toset(["$${x}%%{y}$", "é\\n\\u0008\\u200b😀\\U000e0001"])\nx = 1',
      "on",
      { '["$${x}%%{y}$"]': 1, '["é\\n\\u0008\\u200b😀\\U000e0001"]': 1 },
    ],
    ['for_each = toset(["a"])\nx = each.key', "on", { '["a"]': "a" }],
    ["for_each = {}\nx = each.value.a", "off", { "": "?" }],
    ["for_each = false ? { a = 1 } : {}\nx = each.value", "off", { '["a"]': 1 }],
    ["for_each = aws_x.y\nx = each.key", "unknown", { "": "?" }],
    ['for_each = toset([sensitive("secret")])\nx = 1', "unknown", { "": 1 }],
  ])("%j is %s", async (body, enabled, values) => {
    const evaluation = await evaluateFiles({ "main.tf": release(body) });
    const expected = Object.entries(values).map(([suffix, value]) => [`helm_release.r${suffix}`, value]);
    expect(Object.entries(argumentsByAddress(evaluation))).toEqual(expected);
    expect(evaluation.resources[0]).toMatchObject({ enabled });
    expect([...evaluation.resources[0].arguments.keys()]).toEqual(["x"]);
  });

  it("expand dynamic blocks in their place", async () => {
    const dynamic = (each, content) =>
      `dynamic "set" {\n for_each = ${each}\n iterator = i\n content { x = ${content} }\n}\n`;
    const body = `${dynamic('["a", "b"]', '"${i.key}${i.value}"')}set { x = 1 }\n${dynamic("[]", "0")}${dynamic("a.b", "i.value")}lifecycle {}`;
    const [{ blocks }] = (await evaluateFiles({ "main.tf": release(body) })).resources;
    expect(
      blocks.map((block) => [block.type, shown(block.arguments.get("x").value), block.dynamic?.element.kind]),
    ).toEqual([
      ["set", "0a", "string"],
      ["set", "1b", "string"],
      ["set", 1, undefined],
      ["set", "?", "unknown"],
    ]);
  });
});

// As OpenTofu 1.11.5 answers.
describe("OpenTofu's enabled", () => {
  const evaluated = (enabled, expression) => {
    const lifecycle = `lifecycle { enabled = ${enabled} }`;
    const blocks = `${call("m", `source = "./m"\n${lifecycle}`)}resource "terraform_data" "d" {\n${lifecycle}\n}`;
    return argumentOf(expression, blocks, { "m/main.tf": 'output "a" { value = 1 }' });
  };

  it.each([
    ["false", "[module.m == null, terraform_data.d == null]", [true, true]],
    ["false", "[try(module.m.a, 7), try(terraform_data.d.input, 7)]", [7, 7]],
    ["false", "one(module.m[*].a)", null],
    ["false", "module.m != null ? module.m.a : 3", 3],
    ["true", "module.m != null ? module.m.a : 3", 1],
    ["aws_x.y.on", "[module.m == null, module.m.a]", ["?", 1]],
  ])("with %s, %s is %j", async (enabled, expression, expected) => {
    const { json, failure } = await evaluated(enabled, expression);
    expect([json, failure]).toEqual([expected, undefined]);
  });

  it.each(["module.m.a", "terraform_data.d.input"])("stops at %s while it is false", async (expression) => {
    const { failure } = await evaluated("false", expression);
    expect([failure.message, failure.doubt]).toEqual([expect.stringContaining("is not enabled"), undefined]);
  });

  it.each(["null", "1", "sensitive(true)"])("cannot be %s", async (enabled) => {
    const { resources } = await evaluateFiles({ "main.tf": release(`lifecycle { enabled = ${enabled} }`) });
    expect(resources[0].failure).toBeDefined();
  });

  it("is read from JSON, and stays under an override of another argument", async () => {
    const { resources } = await evaluateFiles({
      "main.tofu.json": '{ "module": { "m": { "source": "./m", "lifecycle": { "enabled": false } } } }',
      "own.tofu": release("lifecycle { enabled = false }"),
      "override.tofu": release("lifecycle { prevent_destroy = true }"),
      "m/main.tf": release(),
    });
    expect(resources.map(({ enabled }) => enabled)).toEqual(["off", "off"]);
  });
});

describe("modules", () => {
  it("pass inputs down and outputs up, and hand on that they are off", async () => {
    const main =
      call("a", 'source = "./m"\nfor_each = { k = 1 }\nv = each.value') +
      call("b", 'source = "./m"\ncount = 0\nv = module.a["k"].o') +
      release("x = [module.b[0].o, try(module.b[0].o, null), length(module.b), [for m in module.a : m.o]]");
    const evaluation = await evaluateFiles({ "main.tf": main, "m/main.tf": WRAPPER });
    expect(argumentsByAddress(evaluation)).toEqual({
      'module.a["k"].helm_release.r': 1,
      "module.b[0].helm_release.r": "out-1",
      "helm_release.r": ["out-out-1", null, 0, ["out-1"]],
    });
    expect(evaluation.resources[1]).toMatchObject({ enabled: "off", calls: [{ labels: ["b"] }] });
  });

  it("are fetched once, and reached through .terraform/modules too", async () => {
    const asked = [];
    const files = memoryWorkspace({
      "a/main.tf": release('x = file("${path.module}/../text")'),
      "b/main.tf": WRAPPER,
      text: "hi",
    });
    const fetchModule = async (...request) => {
      asked.push(request);
      return { ok: true, name: "kit-1", files, folder: "a" };
    };
    const main =
      call("kit", 'source = "acme/kit/aws//a"\nversion = "1"') +
      call("b", 'source = "./.terraform/modules/kit/b"\nv = 2');
    const evaluation = await evaluateFiles({ "live/main.tf": main }, { fetchModule });
    expect(argumentsByAddress(evaluation)).toEqual({ "module.kit.helm_release.r": "hi", "module.b.helm_release.r": 2 });
    expect(evaluation.resources[0].block.span.file).toMatch(/^\.remote\/\w+\/a\/main\.tf$/);
    expect(asked).toEqual([["acme/kit/aws//a", "1", { root: "live", key: "kit" }]]);
  });

  it.each(["acme/kit/aws", "./missing", "../outside"])("give a notice and unknown outputs for %s", async (source) => {
    const { json, failure, notices } = await argumentOf("module.m.o", call("m", `source = "${source}"`));
    expect([json, failure, notices.map(({ kind }) => kind)]).toEqual(["?", undefined, ["module"]]);
  });
});

describe("files", () => {
  it("apply overrides, prefer .tofu, and read JSON", async () => {
    const evaluation = await evaluateFiles({
      "a_override.tf": `locals { l = 2 }\n${release("x = local.l\nset { x = 3 }")}`,
      "main.tf": `locals { l = 1 }\n${release("x = 0\ny = 0\nset { x = 1 }\nset { x = 2 }")}`,
      "o.tf": release('x = "tf"', "o"),
      "o.tofu": release('x = "tofu"', "o"),
      "z.tf.json": '{"resource": {"helm_release": {"j": {"x": "${local.l}"}}}}',
    });
    expect(argumentsByAddress(evaluation)).toEqual({
      "helm_release.r": 2,
      "helm_release.o": "tofu",
      "helm_release.j": 2,
    });
    expect([evaluation.resources[0].arguments.size, evaluation.resources[0].blocks.length]).toEqual([2, 1]);
  });

  it("go on after a syntax error", async () => {
    const [broken, sound] = await evaluateAll({
      "a/x.tf": "locals {",
      "a/y.tf": release("x = local.l"),
      "b/main.tf": release("x = 1"),
    });
    expect(broken.notices).toMatchObject([{ kind: "syntax", span: { file: "a/x.tf" } }]);
    expect(broken.resources[0].arguments.get("x").failure).toBeUndefined();
    expect(argumentsByAddress(sound)).toEqual({ "helm_release.r": 1 });
  });

  it("find a chart from the working folder", async () => {
    const { resources } = await evaluateFiles({
      "live/main.tf": release('chart = abspath("${path.module}/../chart")'),
    });
    expect(resources[0].arguments.get("chart").value.value).toBe("./../chart");
  });
});

it.each([
  [
    "kubernetes_namespace.n.metadata[0].name",
    'resource "kubernetes_namespace" "n" {\n metadata { name = "ns" }\n}',
    "ns",
  ],
  [
    "kubernetes_namespace.n[1].metadata.0.name",
    'resource "kubernetes_namespace" "n" {\n count = 2\n metadata { name = count.index }\n}',
    "1",
  ],
  ["kubernetes_namespace.n.id", 'resource "kubernetes_namespace" "n" {\n metadata { name = "ns" }\n}', "ns"],
  ["kubernetes_secret.n.id", 'resource "kubernetes_secret" "n" {\n metadata { name = "ns" }\n}', "?"],
  ["terraform_data.d.output", 'resource "terraform_data" "d" { input = 1 }', "?"],
  [
    "data.template_file.t[*].rendered",
    'data "template_file" "t" {\n count = 1\n template = file("t.yaml")\n vars = { v = true }\n}',
    ["a: true\n---\n# b\n---\nc: 1\n"],
  ],
  ["data.local_file.f.content", 'data "local_file" "f" { filename = "t.yaml" }', "a: ${v}\n---\n# b\n---\nc: 1\n"],
  [
    "data.kubectl_path_documents.d.documents",
    'data "kubectl_path_documents" "d" {\n pattern = "./*.yaml"\n vars = { v = 2 }\n}',
    ["a: 2", "c: 1"],
  ],
  [
    "values(data.kubectl_file_documents.d.manifests)",
    'data "kubectl_file_documents" "d" { content = "---\\na: 1\\n" }',
    ["a: 1"],
  ],
  [
    "keys(data.kubectl_file_documents.d.manifests)",
    'data "kubectl_file_documents" "d" { content = "{apiVersion: v1, kind: Namespace, metadata: {name: a}}\\n---\\n{apiVersion: b.io/v1, kind: Ingress, metadata: {name: c, namespace: a}}" }',
    ["/api/v1/namespaces/a", "/apis/b.io/v1/namespaces/a/ingresses/c"],
  ],
  ["data.kubectl_file_documents.d.documents", 'data "kubectl_file_documents" "d" { content = data.http.h.body }', "?"],
])("reads %s from the configuration if apply cannot change it", async (expression, declarations, json) => {
  expect((await argumentOf(expression, declarations, { "t.yaml": "a: ${v}\n---\n# b\n---\nc: 1\n" })).json).toEqual(
    json,
  );
});

describe("the helm provider's major", () => {
  const requires = (version) => `terraform {\n required_providers {\n helm = { version = "${version}" }\n}\n}\n`;
  const majorOf = async (main, files) => (await argumentOf("1", main, files)).resources[0].helmProvider;

  it.each([
    ["2.17.0", 2],
    ["= 3.0.2", 3],
    ["~> 2.9", 2],
    [">= 2.4, < 3.0.0", 2],
    ["< 3.1", undefined],
    [">= 2.0", undefined],
    [">= 3", 3],
    ["!= 3.0.0", undefined],
  ])("is settled by %s as %s", async (version, major) => expect(await majorOf(requires(version))).toBe(major));

  it("comes from the lock file, else any module, else the provider block", async () => {
    const lock = { ".terraform.lock.hcl": 'provider "registry.terraform.io/hashicorp/helm" { version = "3.1.0" }' };
    expect(await majorOf(requires(">= 2"), lock)).toBe(3);
    expect(await majorOf(call("m", 'source = "./m"'), { "m/v.tf": requires("~> 2.0") })).toBe(2);
    expect(await majorOf('provider "helm" {\n kubernetes {}\n}')).toBe(2);
  });
});
