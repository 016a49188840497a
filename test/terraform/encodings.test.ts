import { describe, expect, it } from "vitest";
import { memoryWorkspace } from "../../src/workspace/memory.ts";
import { readText } from "../../src/workspace/workspace.ts";
import { argumentOf, evaluateAll, evaluateFiles, release } from "../support/terraform.ts";

// What Terraform takes and refuses here was recorded with Terraform 1.15.5.
const latin1 = (text: string) => Buffer.from(text, "latin1");
const utf16 = (text: string) => Buffer.from(`\uFEFF${text}`, "utf16le");
const told = ({ notices }) => notices.map(({ kind, span, message }) => `${kind} ${span.file}: ${message}`);

it("readText refuses what is not UTF-8, and keeps a BOM and a real replacement character", () => {
  const workspace = memoryWorkspace({ bad: latin1("café"), good: "\uFEFF\uFFFD" });
  expect(() => readText(workspace, "bad")).toThrow("bad is not valid UTF-8");
  expect(readText(workspace, "good")).toBe("\uFEFF\uFFFD");
});

describe("a root whose only file cannot be read is reported", () => {
  const json = JSON.stringify({ resource: { helm_release: { r: { name: "r" } } } });
  it.each([
    ["UTF-16", "main.tf", utf16(release()), /^unreadable main.tf: .*not valid UTF-8/],
    ["UTF-16 with no BOM", "main.tf", Buffer.from(release(), "utf16le"), /^unreadable main.tf: .*UTF-16/],
    ["big-endian UTF-16", "main.tf", Buffer.from(release(), "utf16le").swap16(), /^unreadable main.tf: .*UTF-16/],
    ["Latin-1", "main.tf", latin1(release('x = "café"')), /^unreadable main.tf: .*not valid UTF-8/],
    ["UTF-16 JSON", "main.tf.json", utf16(json), /^unreadable main.tf.json: .*not valid UTF-8/],
    ["JSON with a BOM", "main.tf.json", `\uFEFF${json}`, /^syntax main.tf.json: .*byte order mark/],
    ["a UTF-16 unit", "terragrunt.hcl", utf16('terraform { source = "./m" }'), /^unreadable terragrunt.hcl: .*UTF-8/],
    ["a link to nothing", "main.tf", { link: "../main.tf" }, /^unreadable main.tf: This link leads out/],
  ])("%s", async (_, name, content, notice) => {
    expect(told(await evaluateFiles({ [name]: content }))).toEqual([expect.stringMatching(notice)]);
  });
});

describe("a file that Terraform takes with Latin-1 in a comment", () => {
  const commented = (text: string) => latin1(`# café\n${text}`);

  it("hides the weaker var files, and not the stronger", async () => {
    const evaluation = await argumentOf("[var.a, var.b]", 'variable "a" {}\nvariable "b" {}', {
      "terraform.tfvars": "a = 1",
      "a.auto.tfvars": commented("a = 2"),
      "b.auto.tfvars": "b = 3",
    });
    expect([evaluation.json, told(evaluation)]).toEqual([["?", 3], [expect.stringMatching(/a.auto.tfvars.*UTF-8/)]]);
  });

  it("hides what it may override", async () => {
    const evaluation = await evaluateFiles({ "main.tf": release("x = 1"), "override.tf": commented(release("x = 2")) });
    expect([evaluation.resources, told(evaluation)]).toEqual([[], [expect.stringMatching(/override.tf.*UTF-8/)]]);
  });

  it("may declare any name, and read any file", async () => {
    const files = { "locals.tf": commented('locals { a = file("far/a.yaml") }'), "far/a.yaml": "" };
    const { json, failure, reads } = await argumentOf("local.a", "", files);
    expect([json, failure, reads.has("far/a.yaml")]).toEqual(["?", undefined, true]);
  });

  it("is reported as a lock file, beside the resources", async () => {
    const evaluation = await argumentOf("1", "", { ".terraform.lock.hcl": commented("") });
    expect([evaluation.json, told(evaluation)]).toEqual([1, [expect.stringMatching(/lock.hcl.*UTF-8/)]]);
  });

  it("is reported as a var file in a separate tree, whose root cannot be told", async () => {
    const files = { "app/main.tf": `variable "a" {}\n${release()}`, "vars/prod.tfvars": commented("a = 1") };
    expect((await evaluateAll(files)).flatMap(told)).toEqual([expect.stringMatching(/vars\/prod.tfvars.*UTF-8/)]);
  });

  it("leaves a doubt as a .gitignore", async () => {
    const { failure } = await argumentOf("local.absent", "", { ".gitignore": commented("secret.tf") });
    expect(failure.doubt).toMatch(/git ignores/);
  });
});

describe("a file that a function reads", () => {
  const files = { f: latin1("# café\n") };

  it.each(['file("f")', 'templatefile("f", {})'])("stops %s for certain", async (expression) => {
    for (const f of [files.f, utf16("a: 1")]) {
      const { failure } = await argumentOf(expression, "", { f });
      expect([failure.message, failure.doubt]).toEqual([expect.stringContaining("f is not valid UTF-8"), undefined]);
    }
  });

  it.each([
    ['try(file("f"), "other")', "other"],
    ['can(file("f"))', false],
    ['filebase64("f")', "IyBjYWbpCg=="],
    ['true ? "a" : file("f")', "a"],
  ])("does not stop %s", async (expression, value) => {
    const { json, failure, notices } = await argumentOf(expression, "", files);
    expect([json, failure, notices]).toEqual([value, undefined, []]);
  });

  it("stops jsondecode with a BOM, and not yamldecode", async () => {
    const f = '\uFEFF{ "a": 1 }';
    expect((await argumentOf('jsondecode(file("f"))', "", { f })).failure.message).toContain("byte order mark");
    expect((await argumentOf('yamldecode(file("f"))', "", { f })).json).toEqual({ a: 1 });
  });

  it("is not named if its path is sensitive", async () => {
    const { failure } = await argumentOf('file(sensitive("hunter2"))', "", { hunter2: files.f });
    expect(failure.message).toMatch(/^The file is not valid UTF-8/);
  });

  it.each([
    ["a provider reads", "data.local_file.f.content", 'data "local_file" "f" { filename = "f" }', files],
    ["git-crypt has encrypted", 'file("f")', "", { f: latin1("\0GITCRYPT\0\xff") }],
    ["Terragrunt reads", "var.v", 'variable "v" {}', { ...files, "terragrunt.hcl": 'inputs = { v = file("f") }' }],
  ])("is unknown, with a notice, if %s it", async (_, expression, declarations, own) => {
    const evaluation = await argumentOf(expression, declarations, own);
    expect([evaluation.json, evaluation.failure]).toEqual(["?", undefined]);
    expect(told(evaluation)).toEqual([expect.stringContaining("f is not UTF-8 text")]);
  });
});
