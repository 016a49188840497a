import { expect, test } from "vitest";
import { evaluateStandalone } from "../../../src/terraform/standalone.ts";
import { toJson } from "../../../src/value/tree.ts";
import { memoryWorkspace } from "../../../src/workspace/memory.ts";

const workspace = memoryWorkspace({
  "app/a.yaml": "a",
  "app/b.yml": "",
  "app/.hidden.yaml": "",
  "app/deep/c (1).yaml": "",
  "logo.bin": Buffer.from([0xff, 0x00]),
  "values.tftpl": "name: ${name}",
});

test.each([
  ['file("app/a.yaml")', "a"],
  ['file(abspath("app/a.yaml"))', "a"],
  ['fileexists("app/a.yaml")', true],
  ['filebase64("logo.bin")', "/wA="],
  ['filesha256("app/a.yaml") == sha256("a")', true],
  ['templatefile("values.tftpl", { name = 1 })', "name: 1"],
  ['templatestring(file("values.tftpl"), { name = "x" })', "name: x"],
  ['fileset("app", "*.yaml")', [".hidden.yaml", "a.yaml"]],
  ['fileset("app", "?.{yaml,yml}")', ["a.yaml", "b.yml"]],
  ['fileset("app", "[^a].y*")', ["b.yml"]],
  ['fileset("app", "**/[ac]*.yaml")', ["a.yaml", "deep/c (1).yaml"]],
  ['fileset(".", "./app/deep/**")', ["app/deep/c (1).yaml"]],
  ['fileset("app", "*/c (1).yaml")', ["deep/c (1).yaml"]],
  ['fileset("app/deep", "../a.yaml")', ["../a.yaml"]],
])("%s", (source, expected) => {
  expect(toJson(evaluateStandalone(source, workspace))).toEqual(expected);
});

test.each([
  'file("missing")',
  'filemd5("missing")',
  'templatefile("missing", {})',
  'file("/etc/hostname")',
  'file("a${uuid()}")',
])("%s is unknown", (source) => {
  expect(evaluateStandalone(source, workspace).kind).toBe("unknown");
});

test("a refusal of yamldecode says where in which text", () => {
  const yaml = { document: expect.objectContaining({ value: "a: *b" }), offset: 3 };
  expect(() => evaluateStandalone('yamldecode("a: *b")')).toThrow(expect.objectContaining({ details: { yaml } }));
});
