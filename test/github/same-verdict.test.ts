import { mkdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { DEFAULT_CONFIG } from "../../src/config/config.ts";
import { reviewTarget } from "../../src/github/review.ts";
import { conclusionOf } from "../../src/output/verdict.ts";
import type { Files } from "../../stand-in/git.ts";
import { checkJson } from "../cli/run.ts";
import { actionRunner } from "../support/action.ts";
import { chartFiles } from "../support/releases.ts";
import { useAnalysts, useStandIn } from "../support/reviewer.ts";
import { commitAll, runGit, scratchFolder, writeFiles } from "../support/scratch-folder.ts";
import { WIDGET_CRD } from "../support/widgets.ts";

const world = useStandIn();
const analyse = useAnalysts();
const runAction = actionRunner(world);

const [GOOD, BAD] = ['annotations:\n  scrape: "true"\n', "annotations:\n  scrape: true\n"];
const CHART = chartFiles("charts/web");
const BROKEN_TEMPLATE = "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: Not_A_Name\n";
const [BEFORE, AFTER] = [{ submodule: "1".repeat(40) }, { submodule: "2".repeat(40) }];
const GITMODULES = { ".gitmodules": '[submodule "vendor"]\n\tpath = vendor\n\turl = ../vendor.git\n' };

const release = (values: string, chart = "../../charts/web") =>
  `resource "helm_release" "web" {\n  name   = "web"\n  chart  = "${chart}"\n  values = ${values}\n}\n`;
const root = (values: string, chart?: string) => ({ "infra/web/main.tf": release(values, chart) });
const reading = (path: string) => root(`[file("${path}")]`);
const call = (source: string, inputs = "") => `module "web" {\n  source = "${source}"\n${inputs}}\n`;
const many = (count: number) => Object.fromEntries(Array.from({ length: count }, (_, at) => [`app/${at}.js`, `${at}`]));

const SERVICE = {
  "modules/web/main.tf": `variable "scrape" {\n  type    = any\n  default = "no"\n}\n${release(
    "[yamlencode({ annotations = { scrape = var.scrape } })]",
    "${path.module}/../../charts/web",
  )}`,
};
const unit = (body: string) => ({
  "live/prod/terragrunt.hcl": `terraform {\n  source = "../../modules/web"\n}\n${body}\n`,
});
const WIDGET = {
  "infra/web/main.tf": `resource "kubernetes_manifest" "widget" {
  manifest = {
    apiVersion = "example.com/v1"
    kind       = "Widget"
    metadata   = { name = "one", namespace = "default" }
    spec       = { size = "large" }
  }
}
`,
};
const LENIENT_CRD = WIDGET_CRD.replace("integer", "string");
const DEPENDENT = (repository: string) => ({
  "charts/web/Chart.yaml": `apiVersion: v2\nname: web\nversion: 1.0.0\ndependencies:\n  - { name: part, version: 1.0.0, repository: "${repository}" }\n`,
});

const BEFORE_1_32 = {
  ...root("[]"),
  "charts/web/Chart.yaml": 'apiVersion: v2\nname: web\nversion: 1.0.0\nkubeVersion: "<1.32.0-0"\n',
};
const cluster = (version: string) => ({
  "infra/cluster/main.tf": `resource "kind_cluster" "main" {\n  name       = "main"\n  node_image = "kindest/node:v${version}"\n}\n`,
  "infra/web/providers.tf": 'provider "helm" {\n  kubernetes = { config_context = "kind-main" }\n}\n',
});
const settings = (version: string) => ({ ".github/helmproof.yml": `kubernetes:\n  version: "${version}"\n` });

type Case = [what: string, base: Files, change: Files];

const FAILING: Case[] = [
  ["the version of a cluster in another root", { ...BEFORE_1_32, ...cluster("1.31.0") }, cluster("1.32.0")],
  ["the version in the settings", { ...BEFORE_1_32, ...settings("1.31") }, settings("1.32")],
  [
    "a file with no ending, at the top",
    { ...root('["annotations: { version: ${trimspace(file("../../VERSION"))} }"]'), VERSION: "v1\n" },
    { VERSION: "2\n" },
  ],
  ["a README", { ...reading("../../docs/README.md"), "docs/README.md": GOOD }, { "docs/README.md": BAD }],
  [
    "an image under filebase64",
    {
      ...root('["annotations: { logo: ${filebase64("../../logo.png")} }"]'),
      "logo.png": Buffer.from("abcd", "base64"),
    },
    { "logo.png": Buffer.from("1234", "base64") },
  ],
  [
    "a path that is built from parts",
    { ...root('[file(join("/", ["..", "..", "web", "prod.conf"]))]'), "web/prod.conf": GOOD },
    { "web/prod.conf": BAD },
  ],
  [
    "a file that is only added, deep in a fileset",
    root('[for name in fileset("../../extra", "**") : file("../../extra/${name}")]'),
    { "extra/team/a/values.md": BAD },
  ],
  ["a deleted file", { ...reading("../../web.conf"), "web.conf": GOOD }, { "web.conf": null }],
  ["a renamed file", { ...reading("../../web.conf"), "web.conf": GOOD }, { "web.conf": null, "old/web.md": GOOD }],
  [
    "a link to a folder that is pointed elsewhere",
    { ...reading("../../current/values"), current: { link: "v1" }, "v1/values": GOOD, "v2/values": BAD },
    { current: { link: "v2" } },
  ],
  [
    "the middle one of three links",
    { ...reading("../../a"), a: { link: "b" }, b: { link: "good" }, good: GOOD, bad: BAD },
    { b: { link: "bad" } },
  ],
  [
    "a link that becomes a file with the same bytes",
    { ...reading("../../values"), values: { link: "good" }, good: GOOD },
    { values: "good" },
  ],
  [
    "a chart far from any Terraform",
    root("[]"),
    {
      "charts/web/templates/object.yaml": BROKEN_TEMPLATE,
      "charts/web/Chart.yaml": "apiVersion: v2\nname: web\nversion: 1.0.1\n",
    },
  ],
  ["a deleted chart", root("[]"), Object.fromEntries(Object.keys(CHART).map((path) => [path, null]))],
  ["a CRD among the docs", { ...WIDGET, "docs/widget.yaml": LENIENT_CRD }, { "docs/widget.yaml": WIDGET_CRD }],
  [
    "a CRD that the settings name",
    { ...WIDGET, ".github/helmproof.yml": "crds: [schemas/*]\n", "schemas/widget.crd": LENIENT_CRD },
    { "schemas/widget.crd": WIDGET_CRD },
  ],
  [
    "a var file that the settings name",
    {
      ...SERVICE,
      ".github/helmproof.yml": "environments:\n  - { name: prod, varFiles: [../../prod.env] }\n",
      "prod.env": 'scrape = "yes"\n',
    },
    { "prod.env": "scrape = true\n" },
  ],
  ["a Terragrunt unit", { ...SERVICE, ...unit('inputs = { scrape = "yes" }') }, unit("inputs = { scrape = true }")],
  ["a new Terragrunt unit", SERVICE, unit("inputs = { scrape = true }")],
  [
    "a Terragrunt include",
    { ...SERVICE, ...unit('include "root" {\n  path = find_in_parent_folders("root.hcl")\n}'), "root.hcl": "" },
    { "root.hcl": "inputs = { scrape = true }\n" },
  ],
  [
    "a nearer file for read_terragrunt_config",
    {
      ...SERVICE,
      ...unit('inputs = read_terragrunt_config(find_in_parent_folders("env.cfg")).locals'),
      "env.cfg": 'locals {\n  scrape = "yes"\n}\n',
    },
    { "live/env.cfg": "locals {\n  scrape = true\n}\n" },
  ],
  [
    "a file that chooses a unit's var file",
    {
      ...SERVICE,
      "live/prod/terragrunt.hcl": `terraform {
  source = "../../modules/web"
  extra_arguments "stage" {
    required_var_files = ["\${trimspace(file("STAGE"))}.vars"]
  }
}
`,
      "live/prod/STAGE": "blue\n",
      "live/prod/blue.vars": 'scrape = "yes"\n',
      "live/prod/green.vars": "scrape = true\n",
    },
    { "live/prod/STAGE": "green\n" },
  ],
  ["one file after 300 others", { ...reading("../../z.md"), "z.md": GOOD }, { ...many(300), "z.md": BAD }],
  ["one file after 3,000 others", { ...reading("../../z.md"), "z.md": GOOD }, { ...many(3000), "z.md": BAD }],
];

/** Terraform plans nothing for a chart that keeps its version, so only a later apply fails. */
const WARNED: Case[] = [
  [
    "a file that a chart links to",
    { ...root("[]"), "charts/web/templates/more.yaml": { link: "../../../docs/more.md" }, "docs/more.md": "" },
    { "docs/more.md": BROKEN_TEMPLATE },
  ],
  [
    "a chart's file:// dependency",
    {
      "infra/web/main.tf": release("[]\n  dependency_update = true"),
      ...DEPENDENT("file://../../lib/part"),
      "lib/part/Chart.yaml": "apiVersion: v2\nname: part\nversion: 1.0.0\n",
    },
    { "lib/part/templates/object.yaml": BROKEN_TEMPLATE },
  ],
];

const UNCHECKED: Case[] = [
  ["a deleted module", { ...SERVICE, "infra/web/main.tf": call("../../modules/web") }, { "modules/web/main.tf": null }],
  [
    "a template of a chart that cannot be rendered",
    { "infra/web/main.tf": release("[]\n  dependency_update = true"), ...DEPENDENT("https://charts.invalid") },
    { "charts/web/templates/object.yaml": BROKEN_TEMPLATE },
  ],
  [
    "a submodule that holds a module",
    { ...GITMODULES, vendor: BEFORE, "infra/web/main.tf": call("../../vendor/web") },
    { vendor: AFTER },
  ],
  [
    "a submodule that holds a chart",
    { ...GITMODULES, vendor: BEFORE, ...root("[]", "../../vendor/web") },
    { vendor: AFTER },
  ],
  [
    "a submodule that a link leads into",
    { ...GITMODULES, vendor: BEFORE, ...reading("../../values"), values: { link: "vendor/values.yaml" } },
    { vendor: AFTER },
  ],
  ["a Terragrunt unit that does not parse", { ...SERVICE, ...unit("inputs = {}") }, unit("inputs = {")],
  [
    "a Terragrunt unit whose module is not there",
    { ...SERVICE, ...unit("") },
    { "live/prod/terragrunt.hcl": 'terraform {\n  source = "../../modules/wbe"\n}\n' },
  ],
  [
    "a var file in a separate tree that does not parse",
    {
      ...SERVICE,
      "infra/web/main.tf": `variable "scrape" {}\n${call("../../modules/web", "  scrape = var.scrape\n")}`,
      "vars/prod.tfvars": 'scrape = "yes"\n',
    },
    { "vars/prod.tfvars": 'scrape = "yes\n' },
  ],
];

const TROUBLED = { "infra/web/main.tf": release(`[${JSON.stringify(BAD)}]`) + call("../../missing") };
const UNREAD: Case[] = [
  ["documentation, beside an old fault and an unread module", TROUBLED, { "infra/web/README.md": "# Web\n" }],
  ["data that no path leads to", TROUBLED, { "app/package.json": "{}", "app/compose.yaml": "a: 1\n" }],
  ["a chart that no release uses", root("[]"), chartFiles("charts/other", BROKEN_TEMPLATE)],
  ["a submodule that nothing reads", { ...GITMODULES, vendor: BEFORE, ...root("[]") }, { vendor: AFTER }],
];

/** Commits as git does with a submodule that is not checked out. */
function commit(folder: string, files: Files): void {
  for (const [path, content] of Object.entries(files)) {
    rmSync(join(folder, path), { force: true, recursive: true });
    if (content === null) continue;
    if (typeof content !== "object" || !("submodule" in content)) writeFiles(folder, { [path]: content });
    else {
      mkdirSync(join(folder, path));
      runGit(folder, "update-index", "--add", "--cacheinfo", `160000,${content.submodule},${path}`);
    }
  }
  commitAll(folder);
}

function checkAgainstBase(base: Files, change: Files) {
  const folder = scratchFolder();
  runGit(folder, "init", "--initial-branch=main");
  commit(folder, base);
  runGit(folder, "switch", "--create", "change");
  commit(folder, change);
  // As in a fresh checkout, no folder is left empty.
  runGit(folder, "clean", "-d", "--force");
  return checkJson(folder, "--base", "main");
}

const verdictOf = ({ findings, resources, notices }) => ({
  findings: findings.map(({ file, line, rule, severity, fingerprint }) => [file, line, rule, severity, fingerprint]),
  resources: resources.map(({ address, checked, reasonCode }) => [address, checked, reasonCode]),
  notices: notices.map(({ kind, file, line }) => [kind, file, line]),
});

describe.each([
  ["failure", FAILING],
  ["neutral", [...WARNED, ...UNCHECKED]],
  ["success", [["the removal of all Terraform", root("[]"), { "infra/web/main.tf": null }]]],
  ["success", UNREAD],
])("the App, the Action and `check --base` agree on %s", (conclusion, cases) => {
  test.each(cases)("for %s", async (_what, own, change) => {
    const base = { ...CHART, ...own };
    const pull = world.repository(base).openPull(change);
    const app = await world.review(pull, analyse);
    const [{ title }] = pull.checks;
    expect(pull.checks, title).toMatchObject([{ conclusion }]);
    expect(title === "No Terraform near this change").toBe(cases === UNREAD);

    const [action, cli] = await Promise.all([runAction(pull), checkAgainstBase(base, change)]);
    const code = Number(conclusion === "failure");
    expect(action).toMatchObject({ code, output: `conclusion=${conclusion}\n` });
    expect(action.summary.split("\n")[0]).toBe(`## helmproof: ${title}`);
    expect([cli.status, conclusionOf(cli, DEFAULT_CONFIG)]).toEqual([code, conclusion]);
    expect(verdictOf(cli)).toEqual(verdictOf(app.report));
  });
});

test("a merge group fails on a file that only the branch's newer Terraform reads", async () => {
  const repository = world.repository({ ...CHART, ...root("[]"), "NOTES.md": GOOD });
  const pull = repository.openPull({ "NOTES.md": BAD });
  expect(await world.review(pull, analyse)).toMatchObject({ conclusion: "success" });
  repository.commit(reading("../../NOTES.md"));
  const { head, base } = repository.enqueue(pull);
  const { owner, repo } = world.target(pull);
  await reviewTarget({ owner, repo, headSha: head.sha, baseSha: base.sha }, world.context(repository, analyse));
  expect(repository.checksOf(head)).toMatchObject([{ conclusion: "failure" }]);
  const event = { merge_group: { head_sha: head.sha, base_sha: base.sha } };
  expect(await runAction(pull, { event })).toMatchObject({ code: 1 });
});

test("the comment on a cluster's upgrade stands at the version's line", async () => {
  const pull = world.repository({ ...CHART, ...BEFORE_1_32, ...cluster("1.31.0") }).openPull(cluster("1.32.0"));
  await world.review(pull, analyse);
  expect(pull.comments).toMatchObject([{ path: "infra/cluster/main.tf", lastLine: 3 }]);
});

test("a version that a pull request writes into the settings hides none of its findings", async () => {
  const { "infra/web/main.tf": added, ...chart } = BEFORE_1_32;
  const base = { ...CHART, ...chart, ...settings("1.32") };
  const pull = world.repository(base).openPull({ "infra/web/main.tf": added, ...settings("1.31") });
  expect(await world.review(pull, analyse)).toMatchObject({ conclusion: "failure" });
});

test("the App and the Action read no module from a .terraform that a pull request commits", async () => {
  const source = "git::https://git.test/web.git";
  const pull = world.repository(CHART).openPull({
    "main.tf": call(source),
    ".terraform/modules/web/main.tf": "",
    ".terraform/modules/modules.json": JSON.stringify({
      Modules: [{ Key: "web", Source: source, Dir: ".terraform/modules/web" }],
    }),
  });
  const { conclusion, report } = await world.review(pull, analyse);
  expect([conclusion, report.notices]).toMatchObject(["neutral", [{ kind: "module", file: "main.tf" }]]);
  expect(await runAction(pull)).toMatchObject({ output: "conclusion=neutral\n" });
});
