import { expect, test } from "vitest";
import { evaluateStandalone } from "../../../src/terraform/standalone.ts";
import { toJson } from "../../../src/value/tree.ts";
import { replaceMarkers } from "../../../src/value/unknown.ts";

/** TEXT stands for an unknown string, and ANY for an unknown of no known type. */
const evaluate = (source) =>
  evaluateStandalone(source.replaceAll("TEXT", "uuid()").replaceAll("ANY", "provider::a::b()"));

test.each([
  ['join("-", ["a", TEXT, ANY])', "a-?-?"],
  ['format("%s:%d:%v:%q", TEXT, ANY, ANY, TEXT)', '?:?:?:"?"'],
  ['formatlist("%s=%s", ["a", "b"], TEXT)', ["a=?", "b=?"]],
  ['indent(2, "a\\n${TEXT}")', "a\n  ?"],
  ['trimspace(" a ${TEXT} ")', "a ?"],
  ['trim("z${TEXT}z", "zq")', "?"],
  ['trimprefix("a-${TEXT}", "a-")', "?"],
  ['upper("a-${TEXT}")', "A-?"],
  ['startswith("a-${TEXT}", "a")', true],
  ['startswith("a-${TEXT}", "b")', false],
  ['strcontains("a-${TEXT}", "-")', true],
  ['basename("${TEXT}/name")', "name"],
  ["merge({ a = ANY }, { b = 1 })", { a: "?", b: 1 }],
  ["concat([ANY], [1])", ["?", 1]],
  ['lookup({ a = ANY, b = 1 }, "b")', 1],
  ["length([ANY, ANY])", 2],
  ["keys({ a = ANY })", ["a"]],
  ["flatten([[TEXT], 1])", ["?", 1]],
  ['compact(["a-${TEXT}", ""])', ["a-?"]],
  ['distinct(["a-${TEXT}", "b", "b"])', ["a-?", "b"]],
  ['coalesce("a", ANY)', "a"],
  ['coalesce([1, "a"], [ANY, ANY])', ["?", "a"]],
  ["coalesce(1, TEXT)", "1"],
  ["coalesce(1, ANY)", "?"],
  ['coalesce([1, "a"], ANY)', ["?", "a"]],
  ["true ? { a = true } : ANY", { a: "?" }],
  ["true ? { a = true, b = [] } : ANY", { a: true, b: [] }],
  ['lookup(tomap({ a = ANY }), "b", 1)', "?"],
  ['lookup({ a = ANY }, "b", 1)', 1],
  ["concat(tolist([1]), tolist([ANY]))", ["?", "?"]],
  ["setunion([true], [ANY])", ["?", "?"]],
  ['contains([ANY, "a"], "a")', true],
  ['contains(["a-${TEXT}"], "b")', false],
  ["alltrue([ANY, false])", false],
  ["anytrue([ANY, true])", true],
  ["yamlencode({ a = ANY, b = 1 })", '"a": "?"\n"b": 1\n'],
  ["jsonencode([ANY, 1])", '["?",1]'],
  ['yamldecode("a: ${TEXT}\\nb: 1")', { a: "?", b: 1 }],
  ["jsondecode(jsonencode([ANY, 1]))", ["?", 1]],
])("%s keeps what is sure", (source, expected) => {
  expect(JSON.parse(replaceMarkers(JSON.stringify(toJson(evaluate(source))), () => "?"))).toEqual(expected);
});

test.each([
  ["timestamp()", "string"],
  ["provider::other::thing(1)", "any"],
  ['pathexpand("~/x")', "string"],
  ['textencodebase64("a", "Shift_JIS")', "string"],
  ['split(",", "a,${TEXT}")', "list"],
  ['regex("a", "a${TEXT}")', "any"],
  ['replace("a${TEXT}", "a", "b")', "string"],
  ['sha256("a${TEXT}")', "string"],
  ['base64encode("a${TEXT}")', "string"],
  ['substr("a${TEXT}", 0, 3)', "string"],
  ['length("a${TEXT}")', "number"],
  ['tonumber("1${TEXT}")', "number"],
  ['format("%5s", TEXT)', "string"],
  ['format("a${TEXT}", 1)', "string"],
  ['formatlist("%s", ANY)', "list"],
  ['startswith("a${TEXT}", "ab")', "bool"],
  ['strcontains("a${TEXT}", "q")', "bool"],
  ['contains([TEXT], "a")', "bool"],
  ['index([TEXT, "a"], "a")', "number"],
  ["alltrue([ANY, true])", "bool"],
  ['length(toset([TEXT, "a"]))', "number"],
  ['compact([TEXT, "a"])', "list"],
  ['distinct([TEXT, "a"])', "list"],
  ['sort([TEXT, "a"])', "list"],
  ['coalesce(TEXT, "a")', "any"],
  ["flatten([ANY])", "any"],
  ["merge({ a = 1 }, ANY)", "any"],
  ["concat([1], ANY)", "any"],
  ['lookup({ "k${TEXT}" = 1 }, "ka", 2)', "any"],
  ['jsondecode("[${TEXT}]")', "any"],
  ['yamldecode("a: 1\\n${TEXT}\\n")', "any"],
])("%s is an unknown %s", (source, kind) => {
  expect(evaluate(source)).toMatchObject({ kind: "unknown", type: { kind } });
});
