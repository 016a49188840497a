import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { CHARTS, checker, gapsOf, newEngine, placesOf, requestFor } from "../support/analysis.ts";
import { scratchFolder, scratchRepository, writeFiles } from "../support/scratch-folder.ts";
import { gitBackend, gitRepository } from "../support/sources/git.ts";
import { serve } from "../support/sources/http.ts";
import { checkJson, helmproof } from "./run.ts";

const check = checker();
const initialised = (files, options = {}) => check(files, { dataFolder: ".terraform", ...options });

const SOURCE = "git::https://git.test/acme/web.git?ref=v1";
const REGISTRY = "app.test/acme/web/helm";
const STORE = ".terraform/modules";
const [GOOD, BAD] = ['"yes"', "true"];

const call = (source = SOURCE, scrape = BAD, { name = "web", version = "" } = {}) =>
  `module "${name}" {\n  source = "${source}"\n  scrape = ${scrape}\n${version && `  version = "${version}"\n`}}\n`;
const passingOn = (source: string) => `variable "scrape" {}\n${call(source, "var.scrape", { name: "inner" })}`;
const below = (folder: string, files) =>
  Object.fromEntries(Object.entries(files).map(([path, text]) => [`${folder}/${path}`, text]));
const record = (...rows: string[][]) => ({
  [`${STORE}/modules.json`]: JSON.stringify({
    Modules: rows.map(([Key, Source, Dir = `${STORE}/${Key}`, Version]) => ({ Key, Source, Version, Dir })),
  }),
});
const moduleWith = (annotation: string) => ({
  ...CHARTS,
  "main.tf": `variable "scrape" {}
resource "helm_release" "this" {
  name   = "web"
  chart  = "\${path.module}/app"
  values = [yamlencode({ podAnnotations = { scrape = ${annotation} } })]
}
`,
});
const MODULE = moduleWith("var.scrape");
const INSTALLED = { ...below(`${STORE}/web`, MODULE), ...record(["web", SOURCE]) };
const AT_THE_CALLER = ["main.tf:3 error wrong-type"];

describe("a module that terraform init has fetched", () => {
  test("is checked offline, and only its caller is mended", async () => {
    const root = scratchFolder(below("infra", { "main.tf": call(), ...INSTALLED }));
    expect(await checkJson(root)).toMatchObject({
      status: 1,
      findings: [{ file: "infra/main.tf", line: 3, resource: "module.web.helm_release.this" }],
      resources: [{ root: "infra", checked: "full" }],
    });
    expect((await helmproof(root, ["check", "--fix"])).status).toBe(0);
    expect(readFileSync(join(root, "infra/main.tf"), "utf8")).toBe(call(SOURCE, '"true"'));
    expect(readFileSync(join(root, "infra", STORE, "web/main.tf"), "utf8")).toBe(MODULE["main.tf"]);
  });

  test("gets no fix for a fault of its own", async () => {
    const report = await initialised({ "main.tf": call(), ...INSTALLED, ...below(`${STORE}/web`, moduleWith(BAD)) });
    expect(report.findings).toMatchObject([{ file: "main.tf", line: 1, severity: "error", fix: null }]);
  });

  test("gives the findings of the module that helmproof fetches itself", async () => {
    const host = scratchFolder();
    gitRepository(`${host}/web.git`).commit(MODULE);
    const source = `git::${(await serve(gitBackend(host))).url}/web.git`;
    const engine = newEngine(scratchFolder(), { offline: false });
    const fetched = await engine.analyse(requestFor({ "main.tf": call(source) })).finally(() => engine.close());
    const installed = await initialised({ "main.tf": call(source), ...INSTALLED, ...record(["web", source]) });
    expect(placesOf(fetched)).toEqual(AT_THE_CALLER);
    expect([installed.findings, installed.resources]).toEqual([fetched.findings, fetched.resources]);
  });

  test("is found below a local module and a fetched one, through a subfolder and a local call", async () => {
    const report = await initialised({
      "main.tf": call("./own"),
      "own/main.tf": passingOn("s3::https://bucket.test/outer.zip//a"),
      [`${STORE}/web.inner/a/main.tf`]: passingOn("../b"),
      [`${STORE}/web.inner/b/main.tf`]: passingOn(SOURCE),
      ...below(`${STORE}/web.inner.inner.inner`, MODULE),
      ...record(
        ["web.inner", "s3::https://bucket.test/outer.zip//a", `${STORE}/web.inner/a`],
        ["web.inner.inner.inner", SOURCE],
      ),
    });
    expect([placesOf(report), gapsOf(report)]).toEqual([["own/main.tf:4 error wrong-type"], []]);
  });

  test("is the one that was installed for that call, of two with one source", async () => {
    const version = ">= 1.0";
    const report = await initialised({
      "main.tf": call(REGISTRY, BAD, { version }) + call(REGISTRY, BAD, { name: "later", version }),
      ...below(`${STORE}/web`, MODULE),
      [`${STORE}/later/main.tf`]: 'variable "scrape" {}',
      ...record(["later", REGISTRY, `${STORE}/later`, "2.0.0"], ["web", REGISTRY, `${STORE}/web`, "1.2.0"]),
    });
    expect([placesOf(report), gapsOf(report), report.resources.length]).toEqual([AT_THE_CALLER, [], 1]);
  });

  const TWICE = {
    "main.tf": call("./own", BAD, { name: "first" }) + call("./own"),
    "own/main.tf": passingOn("../deeper"),
    "deeper/main.tf": passingOn(REGISTRY),
    ...below(`${STORE}/web.inner.inner`, MODULE),
  };

  test("is each caller's own, below a local module that is called twice", async () => {
    const report = await initialised({
      ...TWICE,
      [`${STORE}/first.inner.inner/main.tf`]: 'variable "scrape" {}',
      ...record(["first.inner.inner", REGISTRY], ["web.inner.inner", REGISTRY]),
    });
    expect([report.findings.map(({ resource }) => resource), gapsOf(report)]).toEqual([
      ["module.web.module.inner.module.inner.helm_release.this"],
      [],
    ]);
  });

  test("is still read if a caller that came later has none", async () => {
    const report = await initialised({ ...TWICE, ...record(["web.inner.inner", REGISTRY]) });
    expect([report.findings.length, gapsOf(report)]).toEqual([1, [expect.stringContaining("Run `terraform init`")]]);
  });

  test("is not advised for an absolute path, to which init only links", async () => {
    const report = await initialised({ "main.tf": call("/srv/web"), ...record(["web", "file:///srv/web"]) });
    expect(gapsOf(report)).toEqual([expect.not.stringContaining("init")]);
  });

  const ELSEWHERE = { ...below("node_modules/web", MODULE), "main.tf": call() };
  const versioned = (version: string) => ({
    "main.tf": call(REGISTRY, BAD, { version }),
    ...record(["web", REGISTRY, `${STORE}/web`, "1.2.0"]),
  });

  test.each([
    ["another ref", { "main.tf": call(SOURCE.replace("v1", "v2")) }, "run that again"],
    ["a version that no longer fits", versioned("~> 1.3"), "run that again"],
    ["a version that is no constraint", versioned("latest"), "run that again"],
    ["another name", { "main.tf": call(SOURCE, BAD, { name: "other" }) }, "Run `terraform init`"],
    ["a folder that is gone", record(["web", SOURCE, `${STORE}/gone`]), "Run `terraform init`"],
    ["a folder outside", record(["web", SOURCE, `${STORE}/../../node_modules/web`]), "Run `terraform init`"],
    [
      "a link to outside",
      { [`${STORE}/link`]: { link: "../../node_modules/web" }, ...record(["web", SOURCE, `${STORE}/link`]) },
      "Run `terraform init`",
    ],
    ["a record that is cut short", { [`${STORE}/modules.json`]: '{"Modules":[' }, "Run `terraform init`"],
  ])("is not used with %s", async (_, files, advice) => {
    const report = await initialised({ ...INSTALLED, ...ELSEWHERE, ...files });
    expect([report.resources, gapsOf(report)]).toEqual([[], [expect.stringContaining(advice)]]);
  });

  test("keeps its links inside its package", async () => {
    const linked = { [`${STORE}/web/main.tf`]: { link: "../../../node_modules/web/main.tf" } };
    const report = await initialised({ ...INSTALLED, ...ELSEWHERE, ...linked });
    expect([report.resources, gapsOf(report)]).toEqual([[], [expect.stringContaining("This link leads out")]]);
  });

  test("is not read, and init is not advised, unless the request asks", async () => {
    const report = await check({ "main.tf": call(), ...INSTALLED });
    expect([report.resources, gapsOf(report)]).toEqual([[], [expect.not.stringContaining("init")]]);
  });

  test("lies where TF_DATA_DIR says, and is no root module there", async () => {
    const [[, json]] = Object.entries(record(["web", SOURCE, "data/prod/modules/web"]));
    const root = scratchFolder({
      "main.tf": call(),
      ...below("data/prod/modules", { "modules.json": json, ...below("web", MODULE) }),
      "data/prod/modules/web/example/main.tf": call("../"),
    });
    const { stdout } = await helmproof(root, ["check", "--format", "json"], { TF_DATA_DIR: "./data/prod/" });
    expect(JSON.parse(stdout)).toMatchObject({ findings: [{ file: "main.tf" }], resources: [{ root: "." }] });
  });
});

describe("against a base", () => {
  test.each(["", ".terraform\n"])("an unchanged module is no change, with %j ignored", async (ignored) => {
    const root = scratchRepository({ "main.tf": call(), ".gitignore": ignored });
    writeFiles(root, { ...INSTALLED, "main.tf": `# A remark\n${call()}` });
    expect(await checkJson(root, "--base", "HEAD")).toMatchObject({ status: 0, resources: [], notices: [] });
  });

  test("a new fault in its inputs is reported", async () => {
    const root = scratchRepository({ "main.tf": call(SOURCE, GOOD), ".gitignore": ".terraform\n", ...INSTALLED });
    writeFiles(root, { "main.tf": call() });
    expect(await checkJson(root, "--base", "HEAD")).toMatchObject({ status: 1, findings: [{ line: 3 }] });
  });

  test("a call that was renamed keeps its old faults", async () => {
    const moved = "moved {\n  from = module.old\n  to   = module.web\n}\n";
    const base = { "main.tf": call(SOURCE, BAD, { name: "old" }) };
    const report = await initialised({ "main.tf": call() + moved, ...INSTALLED }, { base });
    expect([report.findings, gapsOf(report)]).toEqual([[], []]);
  });

  test("a new source that init has not fetched is unread, and destroys nothing", async () => {
    const base = { "main.tf": call(SOURCE, GOOD), ...INSTALLED };
    const report = await initialised({ ...base, "main.tf": call(SOURCE.replace("v1", "v2"), GOOD) }, { base });
    expect([report.findings, gapsOf(report)]).toEqual([[], [expect.stringContaining("run that again")]]);
  });
});
