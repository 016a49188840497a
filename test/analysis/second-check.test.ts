import { readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { runInContext } from "node:vm";
import fc from "fast-check";
import { describe, expect, test, vi } from "vitest";
import { Engine } from "../../src/analysis/engine.ts";
import { overlay } from "../../src/workspace/edit.ts";
import { CHARTS, fixesOf, gapsOf, placesOf, requestFor } from "../support/analysis.ts";
import { scratchFolder } from "../support/scratch-folder.ts";
import { chartFiles, repository, tarball } from "../support/sources/charts.ts";
import { serve } from "../support/sources/http.ts";
import { WIDGET_CRD } from "../support/widgets.ts";

vi.mock("node:vm", { spy: true });

const block = (header, ...lines) => `${header} {\n${lines.map((line) => `  ${line}\n`).join("")}}\n`;
const release = (name, ...lines) =>
  block(`resource "helm_release" "${name}"`, `name = "${name}"`, 'chart = "../app"', ...lines);
const annotated = (value) => `set = [{ name = "podAnnotations.scrape", value = ${value} }]`;
const call = (source, ...lines) => block('module "it"', `source = "${source}"`, ...lines);
const manifest = (name, expression) => block(`resource "kubernetes_manifest" "${name}"`, `manifest = ${expression}`);
const widget = (size) =>
  manifest(
    "widget",
    `{ apiVersion = "example.com/v1", kind = "Widget", metadata = { name = "w", namespace = "a" }, spec = { size = ${size} } }`,
  );
const installer = (type) => manifest("crd", `yamldecode(<<EOT\n${WIDGET_CRD.replace("integer", type)}EOT\n  )`);
const cluster = (version) => block('resource "aws_eks_cluster" "main"', 'name = "main"', `version = "${version}"`);
const application = (url) =>
  manifest(
    "application",
    `{ apiVersion = "argoproj.io/v1alpha1", kind = "Application", metadata = { name = "a", namespace = "a" }, spec = { source = { repoURL = "${url}", chart = "web", targetRevision = "1.0.0" } } }`,
  );
const STOP = '{{ fail "stop" }}';

/** A checkout with a cache and a key of its own. Each check is one run of the program. */
function checkout({ cacheFolder = scratchFolder(), keyFile = join(scratchFolder(), "key"), ...settings } = {}) {
  const check = async (files, { sources, ...options } = {}) => {
    const engine = new Engine({
      helmBinary: settings.helmBinary ?? process.env.HELM_BIN,
      sources: { cacheFolder, offline: false, publicOnly: false, ...sources },
    });
    const request = requestFor(files, { memory: { checkout: "/checkout", keyFile }, ...options });
    let checks = 0;
    const onProgress = () => checks++;
    const { counts, ...report } = await engine.analyse({ ...request, onProgress }).finally(() => engine.close());
    return { report, checks, renders: counts.renders };
  };
  return Object.assign(check, { cacheFolder, keyFile });
}

const cold = async (files, options) => (await checkout()(files, { ...options, memory: undefined })).report;

/** The second check equals a cold one, and the edit matters. Gives how many resources it has checked. */
async function checksAfter(before, edit, options) {
  const check = checkout();
  const { report: first } = await check(before, options);
  const after = Object.fromEntries(Object.entries({ ...before, ...edit }).filter(([, text]) => text !== undefined));
  const [warm, expected] = [await check(after, options), await cold(after, options)];
  expect(expected).not.toEqual(first);
  expect(warm.report).toEqual(expected);
  return warm.checks;
}

const THREE = {
  "a/main.tf": release("a"),
  "b/main.tf": release("b", annotated('"true"')),
  "c/main.tf": release("c", 'repository = "https://charts.invalid"').replace("../app", "gone"),
};
const OFFLINE = { sources: { offline: true } };

test("a second check of the same files checks nothing, and has the findings, fixes and gaps of the first", async () => {
  const check = checkout();
  const [first, second] = [await check(THREE, OFFLINE), await check(THREE, OFFLINE)];
  expect([placesOf(first.report), fixesOf(first.report).length, gapsOf(first.report)]).toEqual([
    ["b/main.tf:4 error set-type-coercion"],
    1,
    ["chart-unavailable"],
  ]);
  expect(second).toEqual({ report: first.report, checks: 0, renders: 0 });
});

describe("only the root module is checked again that", () => {
  test.each([
    ["gains a fault", { "a/main.tf": release("a", annotated("1")) }],
    ["gains a file", { "a/override.tf": block('resource "helm_release" "a"', annotated("1")) }],
    ["loses its fault", { "b/main.tf": release("b") }],
    ["has its fault on another line", { "b/main.tf": `\n${THREE["b/main.tf"]}` }],
    ["is new", { "d/main.tf": release("d") }],
    ["finds a chart where there was none", chartFiles("c/gone", "gone")],
  ])("%s", async (_, edit) => {
    expect(await checksAfter(THREE, edit, OFFLINE)).toBe(1);
  });
});

describe("a root module that has not changed is checked again with", () => {
  const SHARED = {
    "module/main.tf": block('variable "scrape"') + release("web", annotated("var.scrape")),
    "a/main.tf": call("../module", 'scrape = "yes"'),
  };
  const hpa = manifest(
    "hpa",
    '{ apiVersion = "flowcontrol.apiserver.k8s.io/v1beta3", kind = "FlowSchema", metadata = { name = "a" } }',
  );
  const named =
    block('data "aws_eks_cluster" "it"', 'name = "main"') +
    block('provider "kubernetes"', "host = data.aws_eks_cluster.it.endpoint");

  test.each([
    ["a module", SHARED, { "module/main.tf": block('variable "scrape"') + release("web", annotated("1")) }],
    ["a chart of the repository", SHARED, { "app/templates/stop.yaml": STOP }],
    ["a var file that appears", { "a/main.tf": SHARED["module/main.tf"] }, { "a/terraform.tfvars": "scrape = true\n" }],
    ["a file that was missing", { "a/main.tf": release("a", 'values = [file("../v.yaml")]') }, { "v.yaml": "{}" }],
    [
      "a file that joins a set",
      {
        "a/main.tf": release("a", 'values = [for name in fileset("../v", "**") : file("../v/${name}")]'),
        "v/x/a": "{}",
      },
      { "v/x/b": "podAnnotations: { a: 1 }" },
    ],
    [
      "a CRD in a file",
      { "a/main.tf": widget(3), "crd.yaml": WIDGET_CRD },
      { "crd.yaml": WIDGET_CRD.replace("integer", "boolean") },
    ],
    ["a CRD that comes in a file", { "a/main.tf": widget('"x"') }, { "crd.yaml": WIDGET_CRD }],
    ["a file that may hold a CRD", { "a/main.tf": widget(3) }, { "crd.yaml": Buffer.from([0xff, 0xfe, 0xe9]) }],
    [
      "another root's CRD",
      { "a/main.tf": widget(3), "b/main.tf": installer("integer") },
      { "b/main.tf": installer("boolean") },
    ],
    [
      "a CRD that another root gains",
      { "a/main.tf": widget('"x"'), "b/main.tf": release("b") },
      { "b/crd.tf": installer("integer") },
    ],
    [
      "a CRD that goes with its root",
      { "a/main.tf": widget('"x"'), "b/main.tf": installer("integer") },
      { "b/main.tf": undefined },
    ],
    [
      "another root's cluster",
      { "a/main.tf": named + hpa, "b/main.tf": cluster("1.31") },
      { "b/main.tf": cluster("1.33") },
    ],
    ["a cluster in a new root", { "a/main.tf": named + hpa }, { "b/main.tf": cluster("1.33") }],
  ])("%s", async (_, before, edit) => {
    await checksAfter(before, edit, OFFLINE);
  });

  test("a CRD of a root that was not asked about", async () => {
    const before = { "a/main.tf": widget(3), "b/main.tf": installer("integer") };
    await checksAfter(before, { "b/main.tf": installer("boolean") }, { ...OFFLINE, paths: ["a"] });
  });

  test("the modules that terraform init has fetched", async () => {
    const source = "git::https://git.invalid/web.git";
    const record = JSON.stringify({ Modules: [{ Key: "it", Source: source, Dir: ".terraform/modules/it" }] });
    const installed = { "a/.terraform/modules/modules.json": record, "a/.terraform/modules/it/main.tf": release("a") };
    const options = { ...OFFLINE, dataFolder: ".terraform" };
    await checksAfter({ "a/main.tf": call(source) }, installed, options);
    const edit = { "a/.terraform/modules/it/main.tf": release("a", annotated("1")) };
    await checksAfter({ "a/main.tf": call(source), ...installed }, edit, options);
  });

  test.each([
    ["settings", { config: { rules: { "set-type-coercion": "off" } } }],
    ["variables", { variables: { scrape: "yes" } }],
    ["exported variables", { exported: { scrape: "yes" } }],
    ["paths", { paths: ["b"] }],
  ])("other %s", async (_, options) => {
    const files = {
      "a/main.tf": block('variable "scrape"', 'default = "1"') + release("a", annotated("var.scrape")),
      "b/main.tf": release("b"),
    };
    const check = checkout();
    const [first, warm] = [await check(files), await check(files, options)];
    expect(warm.report).toEqual(await cold(files, options));
    expect(warm.report).not.toEqual(first.report);
  });

  test.each([
    ["chart", (url) => release("a", `repository = "${url}"`).replace("../app", "web")],
    [
      "chart of a helm_template",
      (url) => block('data "helm_template" "a"', 'name = "a"', 'chart = "web"', `repository = "${url}"`),
    ],
    ["chart of an Application", application],
    ["module", (url) => call(`${url}/module.tgz`)],
  ])("a %s that its host has replaced", async (_, code) => {
    const routes = { ...repository({ web: ["1.0.0"] }), "/module.tgz": tarball({ "main.tf": release("a") }) };
    routes["/index.yaml"] = String(routes["/index.yaml"]).replace(/ +digest: .*\n/, "");
    const [check, files] = [checkout(), { "a/main.tf": code((await serve(routes)).url) }];
    expect([placesOf((await check(files)).report), (await check(files)).checks]).toEqual([[], 0]);
    routes["/web-1.0.0.tgz"] = tarball({ ...chartFiles("web", "web"), "web/templates/stop.yaml": STOP });
    routes["/module.tgz"] = tarball({ "main.tf": release("a", annotated("1")) });
    const { report } = await check(files);
    expect([report, placesOf(report).length]).toEqual([await cold(files), 1]);
  });
});

describe("a finding follows", () => {
  const VALUES = {
    "a/main.tf": release("a", 'values = [file("../v.yaml")]'),
    "v.yaml": "podAnnotations:\n  a: true\n",
  };
  const FAULTY_MODULE = { "module/main.tf": release("web", annotated("1")), "a/main.tf": call("../module") };
  const reader = block('resource "aws_s3_object" "it"', 'content = file("../v.yaml")');

  test.each([
    ["a second root that calls its module", FAULTY_MODULE, { "b/main.tf": call("../module") }],
    ["a new reader of the file that its fix edits", VALUES, { "b/main.tf": reader }],
    [
      "a root that comes to read that file",
      { ...VALUES, "b/main.tf": block("locals", "a = 1") },
      { "b/object.tf": reader },
    ],
    [
      "a checked root that comes to read that file",
      { ...VALUES, "b/main.tf": release("b") },
      { "b/object.tf": reader },
    ],
    ["a twin in another root", { "b/main.tf": THREE["b/main.tf"] }, { "a/main.tf": THREE["b/main.tf"] }],
  ])("%s", async (_, before, edit) => {
    await checksAfter(before, edit);
  });
});

test("a fix follows a reader whose own results were reused when the fix was made", async () => {
  const reader = (key) => block('output "o"', `value = yamldecode(file("../v.yaml")).${key}`);
  const files = {
    "a/main.tf": release("a", 'values = [file("../v.yaml")]'),
    "b/main.tf": reader("replicaCount"),
    "v.yaml": "replicaCount: 2\npodAnnotations:\n  a: true\n",
  };
  const check = checkout();
  await check(files);
  files["a/main.tf"] += "# edited\n";
  expect(fixesOf((await check(files)).report)).toHaveLength(1);
  files["b/main.tf"] = reader("podAnnotations");
  const { report } = await check(files);
  expect([fixesOf(report), report]).toEqual([[], await cold(files)]);
});

test("a CRD's root may change without a check of those that use the CRD", async () => {
  const before = { "a/main.tf": widget(3), "b/main.tf": installer("integer") };
  expect(await checksAfter(before, { "b/main.tf": `\n${installer("integer")}` }, OFFLINE)).toBe(1);
});

test("after any run of edits, a warm check reports what a cold one does", async () => {
  const switched = (count) => block('variable "scrape"') + release("web", `count = ${count}`, annotated("var.scrape"));
  const choices = {
    "module/main.tf": [switched(1), switched(0), switched('var.scrape == "1" ? 0 : 1')],
    "a/main.tf": [call("../module", 'scrape = "yes"'), call("../module", 'scrape = "1"'), widget(3), undefined],
    "b/main.tf": [call("../module", 'scrape = "true"'), release("b", 'values = [file("../v.yaml")]'), widget('"x"')],
    "c/main.tf": [
      installer("integer"),
      installer("string"),
      block('output "o"', 'value = file("../v.yaml")'),
      undefined,
    ],
    "v.yaml": ["podAnnotations:\n  a: true\n", "replicaCuont: 2\n", "{}\n"],
    "app/values.yaml": [CHARTS["app/values.yaml"], `${CHARTS["app/values.yaml"]}replicaCuont: 1\n`],
  };
  const edits = Object.entries(choices).flatMap(([path, texts]) => texts.map((text) => [path, text]));
  const files = Object.fromEntries(Object.entries(choices).map(([path, [text]]) => [path, text]));
  const check = checkout();
  for (const [path, text] of fc.sample(fc.constantFrom(...edits), {
    seed: 13,
    numRuns: Number(process.env.EDIT_RUNS ?? 16),
  })) {
    if (text === undefined) delete files[path];
    else files[path] = text;
    expect((await check(files, OFFLINE)).report, path).toEqual(await cold(files, OFFLINE));
  }
}, 900_000);

describe("nothing is kept of a run in which", () => {
  const files = { "a/main.tf": release("a", 'set = [{ name = "image.tag", value = 1.10 }]') };

  /** A checkout whose helm is killed, while `overload` is on, if its input holds a text. */
  function withFrailHelm(text) {
    const folder = scratchFolder();
    const [helmBinary, flag] = [join(folder, "helm"), join(folder, "overloaded")];
    const dies = `case "$values" in *'${text}'*) [ -e ${flag} ] && kill -9 $$;; esac`;
    const script = `#!/bin/sh\nread -r values\n${dies}\necho "$values" | "${process.env.HELM_BIN}" "$@"\n`;
    writeFileSync(helmBinary, script, { mode: 0o755 });
    return { check: checkout({ helmBinary }), overload: (isOn) => (isOn ? writeFileSync(flag, "") : rmSync(flag)) };
  }

  test("helm was killed during an experiment", async () => {
    const { check, overload } = withFrailHelm('"1.10"');
    overload(true);
    expect(placesOf((await check(files)).report)).toEqual([]);
    overload(false);
    expect(placesOf((await check(files)).report)).toHaveLength(1);
  });

  const INSTALLER = release("b", 'set = [{ name = "mark", value = "installer" }]').replace("../app", "../crds");
  // Not named as YAML, so only a render finds it.
  const CRD_CHART = { ...chartFiles("crds", "crds"), "crds/templates/crd.tpl": WIDGET_CRD };

  test("helm was killed while it rendered another root's CRD", async () => {
    const { check, overload } = withFrailHelm("installer");
    const before = { ...CRD_CHART, "a/main.tf": widget(3), "b/main.tf": INSTALLER };
    const after = { ...before, "a/main.tf": widget('"x"') };
    await check(before, OFFLINE);
    overload(true);
    expect(placesOf((await check(after, OFFLINE)).report)).toEqual([]);
    overload(false);
    expect(placesOf((await check(after, OFFLINE)).report)).toHaveLength(1);
  });

  test("helm was killed while it rendered the CRD of a release that then passed", async () => {
    const { check, overload } = withFrailHelm("installer");
    const code = {
      ...CRD_CHART,
      ...chartFiles("user", "user"),
      "user/templates/widget.yaml":
        "apiVersion: example.com/v1\nkind: Widget\nmetadata: { name: w }\nspec: { size: x }",
      "older-crd.yaml": WIDGET_CRD.replace("integer", "string"),
      "a/main.tf": INSTALLER + release("a", "depends_on = [helm_release.b]").replace("../app", "../user"),
    };
    overload(true);
    expect(placesOf((await check(code, OFFLINE)).report)).toEqual([]);
    overload(false);
    expect(placesOf((await check(code, OFFLINE)).report)).toHaveLength(1);
  });

  test("a chart with a CRD could not be copied for helm", async () => {
    const code = { ...CRD_CHART, "a/main.tf": widget('"x"'), "b/main.tf": INSTALLER };
    const [check, options, file] = [
      checkout(),
      { ...OFFLINE, paths: ["a"] },
      join(scratchFolder({ file: "" }), "file"),
    ];
    vi.stubEnv("TMPDIR", file);
    const { report } = await check(code, options).finally(() => vi.unstubAllEnvs());
    expect(placesOf(report)).toEqual([]);
    expect(placesOf((await check(code, options)).report)).toHaveLength(1);
  });

  test("a chart's schema ran out of time", async () => {
    const schema = JSON.stringify({ title: "slow once", properties: { replicaCount: { type: "string" } } });
    const code = { "a/main.tf": release("a", 'values = ["replicaCount: 2"]'), "app/values.schema.json": schema };
    const check = checkout();
    const timeout = Object.assign(new Error("timed out"), { code: "ERR_SCRIPT_EXECUTION_TIMEOUT" });
    const { runInContext: real } = await vi.importActual("node:vm");
    // The first run reads the schema, which the process then keeps.
    vi.mocked(runInContext)
      .mockImplementationOnce(real)
      .mockImplementationOnce(() => {
        throw timeout;
      });
    expect(placesOf((await check(code)).report)).toEqual([]);
    expect(placesOf((await check(code)).report)).toHaveLength(1);
  });

  test("a file changed between two reads", async () => {
    const [check, clean] = [checkout(), release("a")];
    const { workspace } = requestFor(files);
    const texts = new Map([["a/main.tf", clean]]);
    // The fault comes with the first read of the chart, which is after the code was evaluated.
    const read = (path) => {
      if (path.startsWith("app/")) texts.clear();
      return overlay(workspace, texts).read(path);
    };
    await check(files, { workspace: { ...overlay(workspace, texts), read } });
    expect((await check(files)).report).toEqual(await cold(files));
    expect((await check({ "a/main.tf": clean })).report).toEqual(await cold({ "a/main.tf": clean }));
  });
});

describe("the cache", () => {
  const entriesOf = ({ cacheFolder }) =>
    readdirSync(join(cacheFolder, "results")).map((name) => join(cacheFolder, "results", name));
  const files = { "canary/main.tf": release("canary", 'set = [{ name = "podAnnotations.canary", value = "true" }]') };

  test("shows no value, name or path, and its key is the user's alone", async () => {
    const check = checkout();
    expect(JSON.stringify((await check(files)).report.findings)).toContain("canary");
    expect(entriesOf(check).length).toBeGreaterThan(2);
    for (const file of entriesOf(check)) expect(readFileSync(file, "latin1")).not.toMatch(/canary|Y2FuYXJ5|main\.tf/);
    expect(statSync(check.keyFile).mode & 0o777).toBe(0o600);
    expect((await checkout({ cacheFolder: check.cacheFolder })(files)).checks).toBe(1);
  });

  test.each([
    [
      "a fix whose lines hold a secret",
      'set = [{ name = "auth.password", value = "hunter2-x" }, { name = "podAnnotations.a", value = "1" }]',
    ],
    ["a login in a chart's address", 'repository = "https://user:hunter2-x@charts.invalid"'],
  ])("does not take %s", async (_, line) => {
    const code = {
      "a/main.tf": line.startsWith("set") ? release("a", line) : release("a", line).replace("../app", "web"),
    };
    const check = checkout();
    const first = await check(code, OFFLINE);
    expect(await check(code, OFFLINE)).toMatchObject({ report: first.report, checks: 1 });
  });

  test.each([
    ["emptied", () => ""],
    ["cut short", (bytes) => bytes.subarray(0, -2)],
    ["edited", (bytes) => bytes.map((byte, at) => (at === 40 ? byte ^ 1 : byte))],
    ["another's", (_, other) => other],
  ])("does not count an entry that is %s", async (_, damaged) => {
    const check = checkout();
    const first = await check(files);
    const contents = entriesOf(check).map((file) => readFileSync(file));
    for (const [at, file] of entriesOf(check).entries())
      writeFileSync(file, damaged(contents[at], contents.at(at - 1)));
    expect(await check(files)).toMatchObject({ report: first.report, checks: 1 });
  });

  test("is done without, where no key can be made", async () => {
    const check = checkout({ keyFile: join(scratchFolder({ file: "" }), "file/key") });
    expect([(await check(files)).report, (await check(files)).checks]).toEqual([await cold(files), 1]);
  });
});
