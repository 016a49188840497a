import { describe, expect, test } from "vitest";
import { DEFAULT_CONFIG } from "../../src/config/config.ts";
import { conclusionOf } from "../../src/output/verdict.ts";
import { checker, newEngine, placesOf, requestFor } from "../support/analysis.ts";
import { prove, proveQuiet, proveUnproven, release, text } from "../support/examples.ts";
import { scratchFolder } from "../support/scratch-folder.ts";

const check = checker();

const variable = (name, fallback, more = "") => `variable "${name}" {\n  default = ${fallback}\n${more}\n}\n`;
const validation = (condition) => `validation {\ncondition = ${condition}\nerror_message = "No."\n}`;
const block = (body) => `resource "helm_release" "app" {\n  name = "app"\n  chart = "./app"\n  ${body}\n}\n`;
const values = (hcl) => `values = [yamlencode(${hcl})]`;
const root = (variables, body, more = {}) => ({ "variables.tf": variables, "main.tf": block(body), ...more });
const LIBRARY = { "README.md": "A Terraform module.\n" };
const BAD = "{ podLabels = { canary = true } }";
const GOOD = '{ podLabels = { canary = "yes" } }';
const either = (condition, yes = BAD, no = GOOD) => `values = [${condition} ? yamlencode(${yes}) : yamlencode(${no})]`;
const NEEDS_REGION = {
  "app/templates/extra.yaml": '{{ if .Values.cloud }}{{ $_ := required "no region" .Values.region }}{{ end }}',
};

describe("an open default", () => {
  const placeholder = (fallback, body) => root(variable("v", fallback), body);
  const empty = (fallback, body, more = {}) =>
    root(variable("v", fallback) + variable("w", '""'), body, { ...LIBRARY, ...more });

  test.each([
    ["a refused object", placeholder('"<your-domain>"', values('{ podLabels = { "${var.v}/a" = "b" } }'))],
    ["a silent loss", placeholder('"CHANGE_ME #1"', 'values = ["settings:\\n  a: ${var.v}"]')],
    ["an entry", placeholder('"<first>,<second>"', 'set = [{ name = "settings.a", value = var.v }]')],
    ["an argument", placeholder('"TODO"', "timeout = var.v")],
    ["an evaluation", placeholder('"CHANGE_ME"', values("{ replicaCount = { dev = 1 }[var.v] }"))],
    ["a missing file", placeholder('"xxx"', 'values = [file("${var.v}.yaml")]')],
    ["a template's null", empty("null", 'values = ["logLevel: ${var.v}"]')],
    ["an attribute of an empty map", empty("{}", values("{ logLevel = var.v.level }"))],
    [
      "a value that a chart requires",
      empty('""', values("{ cloud = true, logLevel = var.w, region = var.v }"), NEEDS_REGION),
    ],
    [
      "a value that is only left out",
      empty('""', values('{ cloud = true, logLevel = "a${var.w}", region = var.v == "" ? null : "eu" }'), NEEDS_REGION),
    ],
  ])("proves nothing about %s, and is named", async (name, files) => {
    const near = name === "a missing file" ? { "xxy.yaml": "" } : {};
    await proveUnproven(check, { ...files, ...near }, "meant to replace: that of `var.v`");
  });

  test.each([
    [
      "beside it",
      empty('""', `values = [yamlencode({ replicacount = 2, logLevel = var.v }), var.w]`),
      "warning unread-key",
    ],
    ["that a merge with it hides", empty("{}", values("merge({ replicacount = 2 }, var.v)")), "warning unread-key"],
    ["that a caller may override", empty("{}", values(`merge(${BAD}, var.v)`)), "warning wrong-type"],
    ["in any other default", empty("true", values("{ podLabels = { canary = var.v } }")), "error wrong-type"],
  ])("does not excuse a fault %s", async (_, files, expected) => {
    const { findings } = await check(files);
    expect(findings.map(({ severity, rule }) => `${severity} ${rule}`)).toEqual([expected]);
  });
});

describe("a placeholder", () => {
  test("is no name that two releases share", async () => {
    const named = (name) =>
      `${variable(name, '"changeme"')}resource "helm_release" "${name}" {\nname = var.${name}\nchart = "./app"\n}\n`;
    const { findings, resources } = await check({ "main.tf": named("a") + named("b") });
    expect([findings, resources.flatMap(({ reason }) => reason ?? [])]).toEqual([
      [],
      [expect.stringContaining("`var.b`")],
    ]);
  });

  test("that an example passes proves nothing, and one that any other root passes is the value", async () => {
    const calling = (folder) => ({
      ...root('variable "team" {}', values("{ podLabels = { team = var.team } }")),
      "main.tf": block(values("{ podLabels = { team = var.team } }")).replace("./app", "${path.module}/app"),
      [`${folder}/main.tf`]: 'module "app" {\nsource = "../"\nteam = "<your team>"\n}\n',
    });
    expect(placesOf(await check(calling("example")))).toEqual([]);
    expect(placesOf(await check(calling("live")))).toEqual([expect.stringContaining("error invalid-value")]);
  });

  test("in the base was never deployed", async () => {
    const labelled = (team) => root(variable("team", team), values("{ selectorLabels = { team = var.team } }"));
    await proveUnproven(check, labelled('"shop"'), "`var.team`", { base: labelled('"changeme"') });
    expect(placesOf(await check(labelled('"shop"'), { base: labelled('"web"') }))).toEqual([
      expect.stringContaining("error immutable-field"),
    ]);
  });
});

describe("a resource that is off", () => {
  const ON = variable("on", "false");
  const COUNT = "count = var.on ? 1 : 0\n";

  test("gets a warning that names its switch, and a fix", async () => {
    const main = release`
      count  = var.on ? 1 : 0
    - values = [yamlencode({ podLabels = { canary = true } })] <- warning wrong-type
    + values = [yamlencode({ podLabels = { canary = "true" } })]
    `;
    const { findings } = await prove(check, { "main.tf": main, "variables.tf": ON });
    expect(findings[0].message).toMatch(/once this resource is switched on.*It is on with `var.on = true`/);
  });

  test.each([
    ["in a branch of its own switch", either("var.on"), "wrong-type"],
    ["in an expression", values("{ logLevel = { level = 1 }.levle }"), "evaluation-error"],
  ])("has a fault %s", async (_, body, rule) => {
    expect((await check(root(ON, COUNT + body))).findings).toMatchObject([{ severity: "warning", rule }]);
  });

  test.each([
    ["that it has only while it is off", root(ON, COUNT + either("!var.on"))],
    [
      "in what stops on another input's blank",
      root(ON + variable("more", "{}"), COUNT + values("{ logLevel = var.more.level }")),
    ],
    [
      "in another mode than its caller gives a module",
      {
        "main.tf": 'module "app" {\nsource = "./web"\nmode = "a"\nlabel = "x y"\n}\n',
        "web/main.tf": `variable "mode" {}\nvariable "label" {}\n${block(
          `count = var.mode == "b" ? 1 : 0\n${values("{ podLabels = { a = var.label } }")}`,
        )}`,
      },
    ],
    ["if no input switches it on", root("", `count = 0\n${values(BAD)}`)],
    [
      "in what it needs of another that is off",
      root(
        `${ON}resource "kubernetes_namespace" "a" {\ncount = 0\nmetadata { name = "a" }\n}`,
        `${COUNT}namespace = kubernetes_namespace.a[0].id`,
      ),
    ],
  ])("has no fault %s", (_, files) => proveQuiet(check, files));

  test("is not blamed for a blank that a var file leaves beside its switch", () =>
    proveUnproven(
      check,
      root(`${ON}variable "region" {}`, COUNT + values("{ cloud = true, region = var.region }"), {
        ...NEEDS_REGION,
        "terraform.tfvars": 'region = ""',
      }),
      "`var.region`",
    ));
});

describe("a branch that the defaults do not take", () => {
  const HA = variable("ha", "false");
  const MODE = variable("mode", '"a"');
  const MODES = variable("mode", '"a"', validation('contains(["a", "b"], var.mode)'));

  test("gets a warning that names the input, and a fix", async () => {
    const main = release`
    - values = [var.ha ? yamlencode({ podLabels = { ha = true } }) : ""] <- warning wrong-type
    + values = [var.ha ? yamlencode({ podLabels = { ha = "true" } }) : ""]
    `;
    const { findings, resources } = await prove(check, { "main.tf": main, "variables.tf": HA });
    expect(findings[0].message).toMatch(/^With `var.ha = true`, `terraform apply` will fail/);
    expect(resources).toMatchObject([{ checked: "full" }]);
  });

  test.each([
    ['`var.mode = "b"`', root(MODE, either('var.mode == "b"'))],
    ['`var.mode = "b"`', root(MODES, either('var.mode != "a"'))],
    ["another value for `var.mode`", root(MODE, either('var.mode != "a"'))],
    ["another value for `var.host`", root(variable("host", "null"), either("var.host != null"))],
    ['`var.cloud = "aws"`', root('variable "cloud" {}\n', either('var.cloud == "aws"'))],
    ["`var.ha = false`", root('variable "ha" { type = bool }\n', either("!var.ha"))],
    ["`var.size = 2`", root(variable("size", "1"), either("var.size > 1"))],
    [
      '`var.mode = "b"`',
      root(MODE, values("{ replicaCount = { a = { count = 1 }, b = { cuont = 2 } }[var.mode].count }")),
    ],
    ["`var.ha = true`", root(HA, either("var.ha", "{ replicacount = 3 }"))],
    ["`var.ha = true`", root(HA, either("var.ha", "{ cloud = true }"), NEEDS_REGION)],
    ["`var.ha = true`", root(HA, 'values = ["%{ if var.ha }podLabels: {a: true}%{ endif }"]')],
    [
      "`var.ha = true`",
      root(HA, 'dynamic "set" {\nfor_each = var.ha ? [1] : []\ncontent {\nname = "podLabels.a"\nvalue = "true"\n}\n}'),
    ],
    [
      "`var.ha = true`",
      root(
        HA,
        `for_each = var.ha ? { a = "x", b = "x y" } : { a = "x" }\n${values("{ podLabels = { a = each.value } }")}`,
      ),
    ],
    ['`var.ha = true` and `var.mode = "b"`', root(HA + MODE, either('var.ha && var.mode == "b"'))],
    [
      '`var.ha = true` and `var.mode = "b"`',
      root(
        `${HA + MODE}locals { more = var.mode == "b" ? yamlencode(${BAD}) : "{}" }`,
        'values = [var.ha ? local.more : ""]',
      ),
    ],
  ])("has a fault with %s (%#)", async (words, files) => {
    const { findings } = await check(files);
    expect(findings).toMatchObject([{ severity: "warning", message: expect.stringContaining(`With ${words}, `) }]);
  });

  test("is followed through the for_each of a module", async () => {
    const module = `variable "label" {}\n${block(values("{ podLabels = { a = var.label } }"))}`;
    const call =
      'module "m" {\nsource = "./m"\nfor_each = { a = var.ha ? "x y" : var.mode == "b" ? "y" : "x" }\nlabel = each.value\n}';
    const { findings } = await check({ "main.tf": HA + MODE + call, "m/main.tf": module });
    expect(findings).toMatchObject([{ message: expect.stringContaining("With `var.ha = true`, ") }]);
  });

  test("is checked in a manifest", async () => {
    const data = '{ level = var.ha ? "x" : "y" }, metadata = { name = var.ha ? "Not A Name" : "app", namespace = "a" }';
    const manifest = `resource "kubernetes_manifest" "app" {\nmanifest = { apiVersion = "v1", kind = "ConfigMap", data = ${data} }\n}\n`;
    expect((await check({ "main.tf": HA + manifest })).findings).toMatchObject([{ severity: "warning" }]);
  });

  test("is mended in a file that only it reads", () =>
    prove(check, {
      ...root(HA, 'values = [file("${var.ha ? "ha" : "plain"}.yaml")]', { "plain.yaml": "" }),
      "ha.yaml": text`
      - replicacount: 3 <- warning unread-key
      + replicaCount: 3
      `,
    }));

  test("is followed into a module", async () => {
    const module = `variable "on" {}\n${block(either("var.on"))}`;
    const files = { "main.tf": `${HA}module "m" {\nsource = "./m"\non = var.ha\n}`, "m/main.tf": module };
    expect(placesOf(await check(files))).toEqual(["m/main.tf:5 warning wrong-type"]);
  });

  test.each([
    ["a var file sets the input", root(HA, either("var.ha"), { "terraform.tfvars": "ha = false" })],
    [
      "a caller leaves it unset",
      { "main.tf": 'module "m" { source = "./m" }', "m/main.tf": HA + block(either("var.ha")) },
    ],
    ["a validation forbids the value", root(MODES, either('var.mode == "c"'))],
    ["the allowed values leave none for it", root(MODES, either('var.mode != "a" && var.mode != "b"'))],
    [
      "a validation may forbid all others",
      root(variable("mode", '"a"', validation('can(regex("^a$", var.mode))')), either('var.mode != "a"')),
    ],
    [
      "another variable's validation forbids it",
      root(HA + variable("size", "1", validation("var.size > 1 || !var.ha")), either("var.ha")),
    ],
    ["the input also switches the resource off", root(HA, `count = var.ha ? 0 : 1\n${either("var.ha")}`)],
    [
      "it rests on another input's null",
      root(HA + variable("zone", "null"), 'values = [var.ha ? "logLevel: ${var.zone}" : ""]'),
    ],
    [
      "it rests on another input's empty text",
      root(HA + variable("region", '""'), either("var.ha", "{ cloud = true, region = var.region }"), NEEDS_REGION),
    ],
  ])("is not held against the code if %s", (_, files) => proveQuiet(check, files));

  test("does not repeat a fault that the defaults have", async () => {
    const body = `values = [yamlencode({ replicacount = 2 }), var.ha ? "logLevel: warn" : ""]`;
    expect((await check(root(HA, body))).findings).toMatchObject([{ message: expect.stringMatching(/^This applies/) }]);
  });

  describe("against a base", () => {
    const [faulty, sound] = [BAD, GOOD].map((yes) => root(HA, either("var.ha", yes, "{ replicaCount = 1 }")));
    const inFile = (text) =>
      root(HA, 'values = [file("${var.ha ? "ha" : "plain"}.yaml")]', { "plain.yaml": "", "ha.yaml": text });

    test("is reached by a change to it alone", async () => {
      expect(placesOf(await check(faulty, { base: sound }))).toEqual(["main.tf:4 warning wrong-type"]);
    });

    test("is reached by a change to a file that only it reads", async () => {
      const report = await check(inFile("podLabels: { a: true }\n"), { base: inFile("replicaCount: 3\n") });
      expect(report.findings).toMatchObject([{ file: "ha.yaml", severity: "warning" }]);
    });

    test("keeps an old fault old", async () => {
      const report = await check(root(HA, either("var.ha", BAD, "{ replicaCount = 2 }")), { base: faulty });
      expect(report).toMatchObject({ findings: [], oldFindings: 1, oldErrors: 0 });
    });

    test("makes an error of it when the default comes to take it", async () => {
      const report = await check({ ...faulty, "variables.tf": variable("ha", "true") }, { base: faulty });
      expect(placesOf(report)).toEqual(["main.tf:4 error wrong-type"]);
    });
  });

  test("does not hold one input against another that excludes it", () =>
    proveQuiet(
      check,
      root(
        variable("text", '"a"') + variable("source", "null"),
        values(
          '{ env = [merge({ name = "A", value = var.text }, var.source == null ? {} : { valueFrom = { configMapKeyRef = { name = var.source, key = "a" } } })] }',
        ),
      ),
    ));

  test.each([
    ["no branch", root(HA, values("{ hostNetwork = var.ha }")), 1],
    ["a sound branch", root(HA, either("var.ha", "{ replicaCount = 3 }")), 2],
    [
      "more branches than the limit",
      root(
        MODE,
        values(`{ replicaCount = { ${[..."abcdefghijklmnop"].map((key, at) => `${key} = ${at}`)} }[var.mode] }`),
      ),
      13,
    ],
    [
      "a branch that rests on a blank",
      root(HA + variable("region", '""'), either("var.ha", "{ cloud = true, region = var.region }"), NEEDS_REGION),
      expect.any(Number),
    ],
  ])("a release with %s is rendered once for each, and not again", async (_, files, renders) => {
    const cacheFolder = scratchFolder();
    const run = async () => {
      const engine = newEngine(cacheFolder);
      return (await engine.analyse(requestFor(files)).finally(() => engine.close())).counts.renders;
    };
    expect([await run(), await run()]).toEqual([renders, 0]);
  });

  const choice = (count) =>
    values(`{ replicaCount = { a = 0, ${Array.from({ length: count }, (_, at) => `k${at} = ${at + 1}`)} }[var.mode] }`);

  test("past the limit for a resource is said once, and leaves the check a success", async () => {
    const report = await check(root(MODE, `count = 2\nnamespace = "n\${count.index}"\n${choice(13)}`));
    expect(report.resources).toMatchObject([{ checked: "full" }, { checked: "full" }]);
    expect(report.notices).toEqual([
      { kind: "branches", file: "main.tf", line: 1, minor: true, message: expect.stringContaining("limit") },
    ]);
    expect(conclusionOf(report, { ...DEFAULT_CONFIG, failOn: ["error", "unchecked"] })).toBe("success");
  });

  test("just within the limit needs no notice", async () => {
    expect((await check(root(MODE, choice(12)))).notices).toEqual([]);
  });

  test.each([
    ["alone", {}],
    ["against a base", { base: { "variables.tf": MODE } }],
  ])("past the limit for a review is said of each resource that loses one, %s", async (_, options) => {
    const manifest = (at, count) =>
      `resource "kubernetes_manifest" "m${at}" { manifest = { apiVersion = "v1", kind = "ConfigMap", metadata = { name = "m${at}", namespace = "a" }, data = { a = { a = "a", ${Array.from({ length: count }, (_, key) => `k${key} = "${key}"`)} }[var.mode] } } }\n`;
    const main = Array.from({ length: 20 }, (_, at) => manifest(at, at === 19 ? 12 : 10)).join("");
    const { notices } = await check({ "variables.tf": MODE, "main.tf": main }, options);
    expect(notices).toMatchObject([{ kind: "branches", line: 20 }]);
  });
});

test.each([
  ["one value", values('{ settings = { sum = md5(file("big")) } }'), "full", "success"],
  ["a whole document", 'values = ["logLevel: warn", file("big")]', "partial", "neutral"],
])("a limit that costs %s is named", async (_, body, checked, conclusion) => {
  const report = await check(root("", body, { big: "x".repeat(6 * 2 ** 20) }));
  expect(report).toMatchObject({ resources: [{ checked }], notices: [{ kind: "limit" }] });
  expect(conclusionOf(report, DEFAULT_CONFIG)).toBe(conclusion);
});

describe("the name of an input", () => {
  const SECRET = 'set_sensitive = [{ name = "settings.a", value = "x9-beacon-Zq71" }]';
  const BEACON = variable("beacon_on", "false");

  test.each([
    [
      "a switch",
      root(BEACON, `count = var.beacon_on ? 1 : 0\n${values(BAD)}\n${SECRET}`),
      "with `var.beacon_on = true`",
    ],
    ["a branch", root(BEACON, `${either("var.beacon_on")}\n${SECRET}`), "With `var.beacon_on = true`"],
    [
      "an attribute",
      root(variable("v", "{ beacon = false }"), `${either("var.v.beacon")}\n${SECRET}`),
      "With `var.v.beacon = true`",
    ],
    [
      "an open default",
      root(
        variable("beacon_key", '"<your-key>"'),
        `${values('{ podLabels = { "${var.beacon_key}/a" = "b" } }')}\n${SECRET}`,
      ),
      "that of `var.beacon_key`",
    ],
    [
      "the command line",
      root(variable("beacon_port", '"a"'), `${values("{ replicaCount = var.beacon_port }")}\n${SECRET}`),
      "`--var beacon_port`",
      { variables: { beacon_port: "many" } },
    ],
  ])("from %s stays whole, although a secret has a word of it", async (_, files, words, options = {}) => {
    const { findings, resources } = await check(files, options);
    const said = [...findings.map(({ message }) => message), ...resources.map(({ reason }) => reason)].join(" ");
    expect(said).toContain(words);
    expect(said).not.toMatch(/x9|Zq71/);
  });

  test("is hidden where a secret is one of its keys", async () => {
    const variables = variable("key", '"beacon"', "sensitive = true") + variable("v", "{ beacon = false }");
    const body = `${either("var.v.beacon")}\nset = [{ name = "settings.a", value = var.key }]`;
    const { findings } = await check(root(variables, body));
    expect(findings.map(({ message }) => message)).toEqual([expect.stringContaining("`var.v.(sensitive) = true`")]);
  });
});
