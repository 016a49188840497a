import { describe, expect, test } from "vitest";
import { CHARTS, checker, placesOf, withoutRenames } from "../support/analysis.ts";

const check = checker();

const release = (body, { label = "web", name = '"web"', chart = "./app" } = {}) =>
  `resource "helm_release" "${label}" {\n  name  = ${name}\n  chart = "${chart}"\n  ${body}\n}\n`;
const values = (text) => `values = [yamlencode({ ${text} })]`;
const CANARY = 'set = [{ name = "podLabels.canary", value = "true" }]';
const FAULTY = release(CANARY);
const IN_FOLDER = release(CANARY, { chart: "../app" });
const TAGGED = `variable "tag" {}\n${release(values("image = { tag = var.tag }"))}`;
const tags = (given) => ({
  "main.tf": TAGGED,
  ...Object.fromEntries(Object.entries(given).map(([name, tag]) => [`${name}.tfvars`, `tag = ${tag}\n`])),
});
const main = (text) => ({ "main.tf": text });
const withValues = (text) => ({ "main.tf": release('values = [file("values.yaml")]'), "values.yaml": text });
const repeated = (repetition, name) => main(release(`${CANARY}\n  ${repetition}`, { name }));
const unit = (tag) => `terraform {\n  source = "../../stack"\n}\ninputs = { tag = ${tag} }\n`;
const STACK = { "stack/main.tf": TAGGED.replace("./app", "../app") };
const UNEXPLAINED = {
  "app/templates/guard.yaml": `{{- range $name, $value := .Values.flags }}
{{- if contains "legacy" $value }}{{ fail (printf "%s is not supported" $name) }}{{ end }}
{{- end }}
`,
};
const secret = (token, more = "") => ({
  "main.tf": `variable "token" {\n  sensitive = true\n}\n${release(values(`token = var.token${more}`), { chart: "./strict" })}`,
  "terraform.tfvars": `token = "${token}"\n`,
});

describe("a fault is new", () => {
  test.each([
    ["in prod, though dev had it", tags({ dev: "1.10", prod: '"1.9"' }), tags({ dev: '"2"', prod: "1.10" }), "prod"],
    ["in an environment that is added", tags({ dev: "1.10" }), tags({ dev: "1.10", prod: "1.10" }), "prod"],
    ["with another value", tags({ dev: "1.10" }), tags({ dev: "1.20" }), "dev"],
    ["with another spelling of its value", tags({ dev: "1.10" }), tags({ dev: "1.100" }), "dev"],
    ["where the same number was spelt well", tags({ a: "1.1", b: "1.1" }), tags({ a: "1.1", b: "1.10" }), "b"],
  ])("%s", async (_, base, files, environment) => {
    const { findings } = await check(files, { base });
    expect(findings).toMatchObject([{ file: `${environment}.tfvars`, environments: [environment] }]);
  });

  test.each([
    [
      "in a root that takes the release over from another",
      { "dev/web.tf": IN_FOLDER, "dev/vpc.tf": "", "prod/vpc.tf": "" },
      { "dev/vpc.tf": "", "prod/web.tf": IN_FOLDER, "prod/vpc.tf": "" },
      "prod/web.tf:4 error set-type-coercion",
      { "prod/web.tf": "dev/web.tf" },
    ],
    [
      "in a copy of a root whose original is edited",
      { "dev/main.tf": IN_FOLDER },
      { "dev/main.tf": IN_FOLDER.replace("}\n", "  wait = false\n}\n"), "prod/main.tf": IN_FOLDER },
      "prod/main.tf:4 error set-type-coercion",
    ],
    [
      "in the second of two blocks that replace one",
      main(FAULTY),
      { "a.tf": release(CANARY, { label: "a" }), "b.tf": release(`${CANARY}\n  provider = helm.west`, { label: "b" }) },
      "b.tf:4 error set-type-coercion",
    ],
    [
      "in a copy for another namespace, which comes first",
      main(FAULTY),
      { "a.tf": release(`${CANARY}\n  namespace = "b"`, { label: "a" }), "b.tf": release(CANARY, { label: "b" }) },
      "a.tf:4 error set-type-coercion",
    ],
    [
      "in another Terragrunt unit",
      { ...STACK, "live/dev/terragrunt.hcl": unit("1.10"), "live/prod/terragrunt.hcl": unit('"1.9"') },
      { ...STACK, "live/dev/terragrunt.hcl": unit('"2"'), "live/prod/terragrunt.hcl": unit("1.10") },
      "live/prod/terragrunt.hcl:4 warning terraform-coercion",
    ],
    [
      "when its resource is switched on, though it stays a warning",
      ...[0, 1].map((count) => ({
        ...main(release(`${values("image = { tag = 1.10 }")}\n  count = var.instances`)),
        "variables.tf": `variable "instances" { default = ${count} }`,
      })),
      "main.tf:4 warning terraform-coercion",
    ],
    [
      "in another item that takes the place of a faulty one",
      withValues("env:\n  - name: DEBUG\n    value: true\n"),
      withValues("env:\n  - name: TRACE\n    value: true\n"),
      "values.yaml:3 error yaml-scalar-type",
    ],
    [
      "with another value under a key that is never read",
      withValues("replicacount: 2\n"),
      withValues("replicacount: 9\n"),
      "values.yaml:1 warning unread-key",
    ],
    [
      "with another value under a name that is not escaped",
      main(release('set = [{ name = "podLabels.example.com/team", value = "a" }]')),
      main(release('set = [{ name = "podLabels.example.com/team", value = "b" }]')),
      "main.tf:4 error set-name-escaping",
    ],
    [
      "with no known cause, if the chart refuses something else",
      { ...UNEXPLAINED, ...withValues("flags:\n  mode: legacy\n") },
      { ...UNEXPLAINED, ...withValues("flags:\n  codec: legacy\n") },
      "values.yaml:2 error chart-refuses",
    ],
    [
      "with no known cause, if another value is refused in the same words",
      withValues("service:\n  port: 70000\n"),
      withValues("service:\n  port: 80000\n"),
      expect.stringMatching(/^values.yaml:2 error/),
    ],
    ["with another sensitive value", secret("first-secret"), secret("other-secret"), expect.stringContaining("error")],
  ])("%s", async (_, base, files, place, renamed = {}) => {
    expect(placesOf(await check(base))).toHaveLength(1);
    const { findings } = await check(files, { base, renamed });
    expect(placesOf({ findings: withoutRenames(findings) })).toEqual([place]);
  });

  test.each([
    ["for_each", 'for_each = toset(["a"])', 'for_each = toset(["a", "b"])', '"web"', '["b"]'],
    ["count", "count = 1", "count = 2", '"web"', "[1]"],
  ])("in an instance that %s adds", async (_, was, is, name, key) => {
    const report = await check(repeated(is, name), { base: repeated(was, name) });
    const resource = `helm_release.web${key}`;
    expect(report.findings).toMatchObject([
      { rule: "two-owners", resource },
      { rule: "set-type-coercion", resource },
    ]);
  });

  test("in the instance that takes the index of an old one", async () => {
    const names = (list) => repeated(`count = length(${list})`, `${list}[count.index]`);
    const report = await check(names('["api", "web"]'), { base: names('["web"]') });
    expect(report).toMatchObject({ findings: [{ resource: "helm_release.web[0]" }], oldErrors: 1 });
  });
});

describe("a line that is hit in an old and a new way", () => {
  const files = (on, given) => ({
    "main.tf": `variable "on" {}\nvariable "label" {}\n${release(`set = [{ name = "podLabels.canary", value = var.on ? "true" : "no" }]\n  description = var.label`)}`,
    "dev.tfvars": `on = true\nlabel = "${given}"\n`,
    "prod.tfvars": `on = ${on}\nlabel = "${given}"\n`,
  });

  test("names the environments where it is new, and counts the old error", async () => {
    const report = await check(files(true, "b"), { base: files(false, "a") });
    expect(report).toMatchObject({ findings: [{ environments: ["prod"], fix: expect.any(Object) }], oldErrors: 1 });
    expect((await check(files(true, "b"))).findings).toMatchObject([
      { environments: ["dev", "prod"], fingerprint: report.findings[0].fingerprint },
    ]);
  });
});

describe("a fault is old", () => {
  const moved = (from, to) => `moved {\n  from = ${from}\n  to   = ${to}\n}\n`;
  const edited = (text) => text.replace("  chart", "  wait  = false\n  chart");
  const manifest = (label) => `resource "kubectl_manifest" "${label}" {
  yaml_body = "apiVersion: v1\\nkind: ConfigMap\\nmetadata:\\n  name: web\\ndata:\\n  debug: true\\n"
}
`;

  test.each([
    [
      "when its var file is renamed",
      tags({ prod: "1.10" }),
      { ...tags({ live: "1.10" }), "main.tf": edited(TAGGED) },
      { "live.tfvars": "prod.tfvars" },
    ],
    [
      "when another environment changes the name of its own",
      tags({ "envs/eu/prod": "1.10" }),
      { ...tags({ "envs/eu/prod": "1.10", "envs/us/prod": '"1.9"' }), "main.tf": edited(TAGGED) },
    ],
    ["when its root gets its first var file", main(release(values("image = { tag = 1.10 }"))), tags({ prod: "1.10" })],
    [
      "when its Terragrunt unit is renamed",
      { ...STACK, "live/prod/terragrunt.hcl": unit("1.10") },
      { "stack/main.tf": edited(STACK["stack/main.tf"]), "live/eu/terragrunt.hcl": unit("1.10") },
      { "live/eu/terragrunt.hcl": "live/prod/terragrunt.hcl" },
    ],
    [
      "when its file goes into a module, which git calls a rename",
      { "web.tf": FAULTY },
      { "main.tf": 'module "web" {\n  source = "./web"\n}\n', "web/main.tf": FAULTY },
      { "web/main.tf": "web.tf" },
    ],
    [
      "when its block goes to a new root",
      { "all/main.tf": IN_FOLDER + release("", { label: "api", name: '"api"', chart: "../app" }) },
      { "all/main.tf": release("", { label: "api", name: '"api"', chart: "../app" }), "web/main.tf": IN_FOLDER },
    ],
    [
      "when its module loses its last caller",
      {
        "main.tf": 'module "web" {\n  source = "./web"\n}\n',
        "web/main.tf": FAULTY.replace("./app", "${path.module}/../app"),
      },
      { "main.tf": "", "web/main.tf": FAULTY.replace("./app", "${path.module}/../app") },
    ],
    [
      "with a moved block",
      main(FAULTY),
      main(edited(release(CANARY, { label: "shop" })) + moved("helm_release.web", "helm_release.shop")),
    ],
    ["when count gives way to for_each", repeated("count = 1"), repeated('for_each = toset(["web"])', "each.key")],
    ["when a manifest is renamed", main(manifest("web")), main(manifest("shop"))],
    [
      "when its chart's folder is renamed",
      main(FAULTY),
      {
        ...Object.fromEntries(Object.entries(CHARTS).map(([path, text]) => [path.replace(/^app/, "shop"), text])),
        ...main(release(CANARY, { chart: "./shop" })),
      },
    ],
    [
      "when an item is put in before it",
      withValues("env:\n  - name: DEBUG\n    value: true\n"),
      withValues("env:\n  - name: MODE\n    value: fast\n  - name: DEBUG\n    value: true\n"),
    ],
    [
      "when its keys are sorted",
      main(release(values('tolerations = { operator = "Exists", key = "spot" }'))),
      main(edited(release(values('tolerations = { key = "spot", operator = "Exists" }')))),
    ],
    [
      "with no known cause, when another value changes",
      { ...UNEXPLAINED, ...withValues("flags:\n  mode: legacy\n") },
      { ...UNEXPLAINED, ...withValues("replicaCount: 2\nflags:\n  codec: fast\n  mode: legacy\n") },
    ],
    [
      "with no known cause, when the line that Helm names shifts",
      withValues('workingDir: "a: b: c"\n'),
      withValues('podLabels:\n  team: core\nworkingDir: "a: b: c"\n'),
    ],
    ["with the same sensitive value", secret("first-secret"), secret("first-secret", ", replicas = 2")],
  ])("%s", async (_, base, files, renamed = {}) => {
    const { findings, oldFindings } = await check(files, { base, renamed });
    expect([withoutRenames(findings), oldFindings]).toEqual([[], 1]);
  });

  test("when two roots are renamed, and git crosses their equal files", async () => {
    const root = (folder, tag) => ({
      [`${folder}/main.tf`]: edited(TAGGED).replace("./app", "../../app"),
      [`${folder}/terraform.tfvars`]: `tag = ${tag}\n`,
    });
    const base = { ...root("envs/dev", "1.10"), ...root("envs/prod", "1.20") };
    const renamed = { "live/dev/main.tf": "envs/prod/main.tf", "live/prod/main.tf": "envs/dev/main.tf" };
    const report = await check({ ...root("live/dev", "1.10"), ...root("live/prod", "1.20") }, { base, renamed });
    expect(report).toMatchObject({ findings: [], resources: [] });
  });

  test("when its folder is renamed, and only the new one is asked about", async () => {
    const options = { base: { "old/main.tf": IN_FOLDER }, renamed: { "live/main.tf": "old/main.tf" }, paths: ["live"] };
    expect(await check({ "live/main.tf": edited(IN_FOLDER) }, options)).toMatchObject({ findings: [], oldErrors: 1 });
  });
});

test("one fault has one fingerprint in dev and in prod, and a site in each that other findings leave alone", async () => {
  const [[dev], [prod], both] = await Promise.all(
    [{ dev: "1.10" }, { prod: "1.10" }, { dev: "1.10", prod: "1.10" }].map(
      async (given) => (await check(tags(given))).findings,
    ),
  );
  expect(prod.fingerprint).toBe(dev.fingerprint);
  expect(prod.sites).not.toEqual(dev.sites);
  expect(both.map(({ sites }) => sites)).toEqual([dev.sites, prod.sites]);
});

describe("fingerprints", () => {
  const branches = `variable "tier" {}
locals {
  tags = {
    a = 1.10
    b = 1.20
    c = 1.30
  }
}
${release(values("image = { tag = local.tags[var.tier] }"))}`;
  const files = {
    "main.tf": branches,
    ...Object.fromEntries([..."abc"].map((n) => [`${n}.tfvars`, `tier = "${n}"\n`])),
  };

  test("are those that release 0.1 gave, but never the same twice", async () => {
    const { findings } = await check(files);
    const [first, second, third] = findings.map(({ fingerprint }) => fingerprint);
    expect([first, second]).toEqual(["ca26363571a0cf69", "0179570bdf4c66fd"]);
    expect(new Set([first, second, third]).size).toBe(3);
  });

  test("go to twins in the order of release 0.1, in which an underscore comes before a slash", async () => {
    const [alone] = (await check({ "prod/main.tf": IN_FOLDER })).findings;
    const { findings } = await check({ "prod/main.tf": IN_FOLDER, "prod_eu/main.tf": IN_FOLDER });
    expect(findings.map(({ file, fingerprint }) => [file, fingerprint === alone.fingerprint])).toEqual([
      ["prod_eu/main.tf", true],
      ["prod/main.tf", false],
    ]);
  });
});

describe("a finding keeps its site", () => {
  const faulty = (name, rest) =>
    `resource "helm_release" "${name}" {\n  name = "app"\n  chart = "./app"\n  ${rest}\n  values = [yamlencode({ podAnnotations = { a = true } })]\n}\n`;
  const sitesOf = async (files) => (await check(files)).findings.at(-1).sites;

  test("when its twin in another namespace is mended", async () => {
    const b = { "b.tf": faulty("b", 'namespace = "b"') };
    expect(await sitesOf({ "a.tf": faulty("a", 'namespace = "a"'), ...b })).toEqual(await sitesOf(b));
  });

  test("when another environment gives its own a new name", async () => {
    const eu = { "main.tf": `variable "a" {}\n${faulty("a", "")}`, "prod/eu.tfvars": "a = 1\n" };
    expect(await sitesOf({ ...eu, "prod/us.tfvars": "a = 2\n" })).toEqual(expect.arrayContaining(await sitesOf(eu)));
  });
});
