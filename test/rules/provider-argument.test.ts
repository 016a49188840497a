import { describe, expect, test } from "vitest";
import { checker, placesOf } from "../support/analysis.ts";
import { filesOf, helmProvider, proveQuiet, release, releaseWith, testExamples, text } from "../support/examples.ts";

const check = checker();
const rule = "provider-argument";

const under = (major, main) => ({ "versions.tf": helmProvider(`~> ${major}.0`), "main.tf": main });

testExamples(
  {
    rule,
    faults: {
      "a misspelt argument": release`
      - atomc = true <- error
      + atomic = true
      `,
      "an empty version that is spelt out": under(
        3,
        release`
          timeout = 60
        - version = "" <- error
        `,
      ),
      "an empty default for the version": {
        ...under(
          3,
          release`
          - version = var.chart_version
          + version = var.chart_version == "" ? null : var.chart_version
          `,
        ),
        "variables.tf": text`
          variable "chart_version" {
            default = "" <- error
          }
        `,
      },
      "an argument that a later release may have": under(3, releaseWith("rollback_strategy = 1 <- warning")),
    },
  },
  check,
);

// Each pair was applied for real: the first fails, and the second passes.
describe("helm_release", () => {
  test.each([
    [2, "take_ownership = true", "upgrade_install = true"],
    [3, 'timeout = "5m"', 'timeout = "300"'],
    [2, "timeout = 1.5", "timeout = 0"],
    [3, 'wait = "yes"', 'wait = "true"'],
    [3, 'status = "deployed"', "status = null"],
    [2, 'id = "app"', "description = 1"],
    [3, 'namespace = "My_Ns"', `namespace = "${"a".repeat(63)}"`],
    [2, 'namespace = ""', "namespace = null"],
    [3, 'description = ""', 'description = "web"'],
    [3, 'keyring = "keys.gpg"', "keyring = null"],
    [3, "verify = true", "verify = false"],
    [3, 'timeouts = { create = "5" }', 'timeouts = { create = "5m" }'],
    [3, "set_wo_revision = 0", "set_wo_revision = 1"],
    [3, 'set = { name = "a", value = "b" }', 'set = [{ name = "a", value = "b", typo = 1 }]'],
    [3, "postrender = { args = [] }", 'postrender = { binary_path = "" }'],
  ])("provider %s refuses %s, and takes %s", async (major, refused, taken) => {
    await proveQuiet(check, under(major, releaseWith(taken)));
    expect(placesOf(await check(filesOf(under(major, releaseWith(refused)))))).toEqual([`main.tf:5 error ${rule}`]);
  });

  test.each(['description = ""', 'keyring = "keys.gpg"', 'version = ""'])("provider 2 takes %s", (line) =>
    proveQuiet(check, under(2, releaseWith(line))),
  );

  test.each([
    ["Shop", "shop.eu"],
    ["shop_eu", "${data.external.later.id}-eu"],
    ["a".repeat(54), "a".repeat(53)],
  ])("the name %s is one error, and %s is none", async (refused, taken) => {
    const named = (name) => ({
      "main.tf": `resource "helm_release" "app" {\n  name  = "${name}"\n  chart = "./strict"\n}\n`,
    });
    expect(placesOf(await check(named(refused)))).toEqual([`main.tf:2 error ${rule}`]);
    await proveQuiet(check, named(taken));
  });

  test("a missing name is an error at the block", async () => {
    const report = await check({ "main.tf": 'resource "helm_release" "app" {\n  chart = "./app"\n}\n' });
    expect(placesOf(report)).toEqual([`main.tf:1 error ${rule}`]);
  });

  test("a description that is deployed already passes", () => {
    const described = (timeout) => under(3, releaseWith(`description = ""\n  timeout = ${timeout}`));
    return proveQuiet(check, described(60), { base: filesOf(described(30)) });
  });
});

const OBJECT = '{ apiVersion = "v1", kind = "ConfigMap", metadata = { name = "app", namespace = "default" } }';
const FIRST = { kubernetes_manifest: `manifest = ${OBJECT}`, kubectl_manifest: `yaml_body = yamlencode(${OBJECT})` };

test.each([
  [
    "kubernetes_manifest",
    'computed_fields = ["spec.ports[*]"]',
    'computed_fields = ["spec.ports[0]", "data[\\"a/b\\"]"]',
  ],
  ["kubernetes_manifest", 'timeouts { delete = "1d" }', 'timeouts { delete = "" }'],
  ["kubernetes_manifest", 'field_manager { name = "" }', 'field_manager { name = "team" }'],
  ["kubernetes_manifest", "wait { rollout = true }", "wait { rollout = false }"],
  ["kubernetes_manifest", 'wait { fields = { kind = "(" } }', 'wait { fields = { kind = "*" } }'],
  ["kubernetes_manifest", 'wait {\nrollout = false\nfields = { kind = "*" }\n}', "wait {}"],
  ["kubernetes_manifest", "wait = { rollout = false }", 'wait_for = { fields = { kind = "*" } }'],
  ["kubectl_manifest", 'namespace = "shop"', 'override_namespace = "shop"'],
  ["kubectl_manifest", 'override_namespace = "My_Ns"', 'override_namespace = ""'],
  ["kubectl_manifest", 'delete_cascade = "background"', 'delete_cascade = "Background"'],
  ["kubectl_manifest", 'field_manager = ""\nserver_side_apply = true', 'field_manager = ""'],
  ["kubectl_manifest", "wait_for {}", 'timeouts { create = "5m" }'],
])("%s refuses %s, and takes %s", async (type, refused, taken) => {
  const files = (line) => ({ "main.tf": `resource "${type}" "app" {\n${FIRST[type]}\n${line}\n}\n` });
  expect(placesOf(await check(files(refused)))).toEqual([`main.tf:3 error ${rule}`]);
  await proveQuiet(check, files(taken));
});
