import { expect, it } from "vitest";
import { assumptionsInWords } from "../../src/analysis/inputs/words.ts";
import { plainText } from "../../src/report/phrase.ts";
import { argumentsByAddress, evaluateFiles, release } from "../support/terraform.ts";

const variable = (name, fallback, more = "") => `variable "${name}" {\ndefault = ${fallback}\n${more}\n}\n`;
const validation = (condition) => `validation {\ncondition = ${condition}\nerror_message = "No."\n}`;
const call = (body) => `module "m" {\nsource = "./m"\n${body}\n}\n`;
const FLAGS = variable("a", "false") + variable("b", "false") + variable("c", "true");
const MODE = variable("v", '"cert"');

/** How the release is switched on, and its argument `x` in each instance. */
async function switched(files) {
  const evaluation = await evaluateFiles(files);
  const [{ enabled, switch: inputs }] = evaluation.resources;
  expect([enabled, evaluation.notices]).toEqual(["off", []]);
  const words = typeof inputs === "object" ? plainText(assumptionsInWords(inputs)).replaceAll("`", "") : inputs;
  return [words, ...Object.values(argumentsByAddress(evaluation))];
}

const onIf = (condition, declarations, more = {}) =>
  switched({
    "main.tf": declarations + release(`count = ${condition} ? 1 : 0\nx = ${condition} ? "on" : "off"`),
    ...more,
  });

it.each([
  ["var.a", FLAGS, "var.a = true"],
  ["!var.c", FLAGS, "var.c = false"],
  ["var.c && var.a && var.b", FLAGS, "var.a = true and var.b = true"],
  ["var.a || var.b", FLAGS, "var.b = true"],
  ["alltrue([var.a, var.c, var.b])", FLAGS, "var.b = true and var.a = true"],
  ['var.v == "token"', MODE, 'var.v = "token"'],
  ['lower(var.v) == "token"', MODE, 'var.v = "token"'],
  ['contains(["key"], var.v)', MODE, 'var.v = "key"'],
  ["{ cert = false, token = true }[var.v]", MODE, 'var.v = "token"'],
  ['var.v != "cert"', MODE, "another value for var.v"],
  ['var.v != "cert"', variable("v", '"cert"', validation('contains(["cert", "key"], var.v)')), 'var.v = "key"'],
  ["var.v != null", variable("v", "null", "type = string"), "another value for var.v"],
  ["var.v > 1", variable("v", "1"), "var.v = 2"],
  ['contains(var.v, "dns")', variable("v", '["cni"]'), '"dns" in var.v'],
  [
    "var.v.dns.on",
    variable("v", "{ dns = {} }", "type = map(object({ on = optional(bool, false) }))"),
    "var.v.dns.on = true",
  ],
  ["try(var.v.dns.on, false)", variable("v", "{}"), "var.v.dns.on = true"],
  ['lookup(var.v, "on", false)', variable("v", "{}"), "var.v.on = true"],
  ['merge({ on = false }, var.v)["on"]', variable("v", "{}"), "var.v.on = true"],
  ["var.v", FLAGS + variable("v", "false", validation("!var.v || var.a")), "var.v = true and var.a = true"],
])("%s is switched on through its inputs", async (condition, declarations, words) => {
  expect(await onIf(condition, declarations)).toEqual([words, "on"]);
});

it("also takes an input that a var file sets", async () => {
  expect(await onIf("var.c", FLAGS, { "terraform.tfvars": "c = false" })).toEqual(["var.c = true", "on"]);
});

it.each([
  ["length(var.v) > 0", variable("v", "[]")],
  ['startswith(var.v, "prod")', MODE],
])("an input of %s becomes unknown, since no value is named", async (condition, declarations) => {
  expect(await onIf(condition, declarations)).toEqual(["another value for var.v", "?"]);
});

it.each([
  ["false", ""],
  ["local.on", "locals { on = false }\n"],
  ["var.a && !var.a", FLAGS],
  ['var.v == "a" && var.v == "b"', MODE],
  ['var.v == "token"', variable("v", '"cert"', validation('contains(["cert", "key"], var.v)'))],
  [
    "var.a",
    `${FLAGS}resource "terraform_data" "guard" {\nlifecycle {\n${validation("!var.a").replace("validation", "precondition")}\n}\n}\n`,
  ],
])("no input brings about %s", async (condition, declarations) => {
  expect(await onIf(condition, declarations)).toEqual(["none", "off"]);
});

it("gives the instances that the inputs would", async () => {
  const body = "for_each = { for name, size in { s = 1, m = 2 } : name => size if var.a }\nx = each.value";
  expect(await switched({ "main.tf": FLAGS + release(body) })).toEqual(["var.a = true", 2, 1]);
});

it("follows OpenTofu's enabled", async () => {
  const body = "lifecycle { enabled = var.a }\nx = var.a";
  expect(await switched({ "main.tf": FLAGS + release(body) })).toEqual(["var.a = true", true]);
});

it.each([
  ['on = var.v == "token"\nkey = var.v', ['var.v = "token"', "token"]],
  ["count = var.a ? 1 : 0\non = var.b\nkey = var.a", ["var.a = true and var.b = true", true]],
  ['key = "k"', ["var.on = true in module.m", "k"]],
  ['on = false\nkey = "k"', ["var.on = true in module.m", "k"]],
  ['count = var.a ? 0 : 1\non = var.a\nkey = "k"', ["none", "k"]],
])("in a module that is called with %j", async (body, expected) => {
  const module = `${variable("on", "false")}variable "key" {}\n${release("count = var.on ? 1 : 0\nx = var.key")}`;
  expect(await switched({ "main.tf": FLAGS + MODE + call(body), "m/main.tf": module })).toEqual(expected);
});

it("is left as if it were on past the limit of trials", async () => {
  const names = Array.from({ length: 12 }, (_, at) => `f${at}`);
  const condition = `length([for on in [${names.map((name) => `var.${name}`)}] : on if on]) > 12`;
  expect(await onIf(condition, names.map((name) => variable(name, "false")).join(""))).toEqual([undefined, "off"]);
});
