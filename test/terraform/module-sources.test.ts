import { describe, expect, it } from "vitest";
import { memoryWorkspace } from "../../src/workspace/memory.ts";
import { argumentsByAddress, evaluateAll, release, rootsOf } from "../support/terraform.ts";

const call = (body: string, name = "m") => `module "${name}" {\n${body}\n}\n`;
const MODULES = { "modules/a/main.tf": release('x = "a"'), "modules/b/main.tf": release('x = "b"') };

/** What is asked of a registry or git host, and what is said. */
async function fetchesOf(files) {
  const asked = [];
  const fetchModule = async (source, version) => {
    asked.push([source, version].filter(Boolean).join(" "));
    return { ok: true, name: "kit", files: memoryWorkspace({ "main.tf": release() }), folder: "." };
  };
  const evaluations = await evaluateAll(files, { fetchModule });
  return { asked, said: evaluations.flatMap(({ notices }) => notices.map(({ message }) => message)) };
}

describe("a remote module", () => {
  const DECLARED = 'locals { pinned = "1.0.0" }\nvariable "open" {}\nvariable "ref" { default = "v2" }\n';

  it.each([
    ['source = "acme/web/helm"\nversion = local.pinned', "acme/web/helm 1.0.0"],
    ['source = "acme/web/helm"\nversion = "~> ${local.pinned}"', "acme/web/helm ~> 1.0.0"],
    ['source = "acme/web/helm"\nversion = 2', "acme/web/helm 2"],
    ['source = "acme/web/helm"\nversion = null', "acme/web/helm"],
    ['source = "git::https://example.com/m?ref=${var.ref}"', "git::https://example.com/m?ref=v2"],
  ])("%j is fetched as %s", async (body, request) => {
    expect(await fetchesOf({ "main.tf": DECLARED + call(body) })).toEqual({ asked: [request], said: [] });
  });

  it.each([
    ['source = "acme/web/helm"\nversion = var.open', "Its version could not be worked out"],
    ['source = "acme/web/helm"\nversion = local.absent', "Its version could not be worked out"],
    ['source = "acme/web/helm"\nversion = ["1"]', "Its version is not a string"],
    ['source = "git::https://example.com/m?ref=${var.open}"', "Its source could not be worked out"],
    ['source = "git::https://${sensitive("token")}@example.com/m"', "Its source is sensitive"],
  ])("%j is not fetched", async (body, reason) => {
    const said = [expect.stringContaining(reason)];
    expect(await fetchesOf({ "main.tf": DECLARED + call(body) })).toEqual({ asked: [], said });
  });

  it("has the version of each environment, and of each caller", async () => {
    const { asked } = await fetchesOf({
      "main.tf": `variable "v" {}\n${call('source = "./w"\nv = var.v')}${call('source = "./w"\nv = "9"', "n")}`,
      "w/main.tf": `variable "v" { const = true }\n${call('source = "acme/web/helm"\nversion = var.v')}`,
      "dev.tfvars": 'v = "2"',
      "prod.tfvars": 'v = "1"',
    });
    expect(asked.map((request) => request.at(-1))).toEqual(["2", "9", "1", "9"]);
  });
});

describe("a local module", () => {
  const LIVE = `provider "aws" {}\nvariable "kind" {}\n${call('source = "../modules/${var.kind}"')}`;

  it("is chosen by each environment, and is then no root", async () => {
    const files = {
      ...MODULES,
      "live/main.tf": LIVE,
      "live/dev.tfvars": 'kind = "a"',
      "live/prod.tfvars": 'kind = "b"',
    };
    const found = (await evaluateAll(files)).map((each) => [each.environment.name, argumentsByAddress(each)]);
    expect(found).toEqual([
      ["dev", { "module.m.helm_release.r": "a" }],
      ["prod", { "module.m.helm_release.r": "b" }],
    ]);
  });

  it("is checked through its caller, which reads its files", async () => {
    const files = { ...MODULES, "live/main.tf": `locals { s = "../modules/a" }\n${call("source = local.s")}` };
    expect((await rootsOf(files)).map(({ folder }) => folder)).toEqual(["live", "modules/b"]);
    const [{ root, reads }] = await evaluateAll(files, { paths: ["modules/a"] });
    expect([root.folder, reads.has("modules/a/main.tf")]).toEqual(["live", true]);
  });

  it("is chosen by each caller, through a module that only passes the choice on", async () => {
    const [evaluation, ...others] = await evaluateAll({
      ...MODULES,
      "main.tf": call('source = "./pass"\nkind = "a"', "one") + call('source = "./pass"\nkind = "b"', "two"),
      "pass/main.tf": `variable "kind" {}\n${call('source = "../live"\nkind = var.kind')}`,
      "live/main.tf": LIVE,
    });
    expect([Object.values(argumentsByAddress(evaluation)), others]).toEqual([["a", "b"], []]);
  });

  it("is reported if it is unknown, though its root has no word of Kubernetes", async () => {
    expect((await fetchesOf({ "live/main.tf": LIVE })).said).toEqual([expect.stringContaining("Its source could not")]);
  });

  it("that calls itself twice ends at a limit", async () => {
    const twice = call('source = "${"./"}"', "a") + call('source = "${"./"}"', "b");
    const { said } = await fetchesOf({ "main.tf": call('source = "./m"'), "m/main.tf": twice + release() });
    expect(said).toContain("A root module calls more than the limit of 1000 modules");
  });
});

describe("a Terragrunt unit's source", () => {
  const unit = (source: string) => ({ "u/terragrunt.hcl": `locals { v = "1.2" }\nterraform { source = "${source}" }` });

  it("takes its version from a local", async () => {
    expect((await fetchesOf(unit("tfr:///acme/web/helm?version=${local.v}"))).asked).toEqual(["acme/web/helm 1.2"]);
  });

  it.each([
    [unit('tfr:///acme/web/helm?version=${get_env("V")}'), "known only when Terragrunt runs"],
    [unit('git::https://example.com/m?ref=${get_env("V")}'), "known only when Terragrunt runs"],
    [unit('../modules/${get_env("V")}'), "known only when Terragrunt runs"],
    [{ "u/terragrunt.hcl": 'include { path = get_env("ROOT") }' }, "known only when Terragrunt runs"],
    [unit("../absent"), "does not exist"],
  ])("in %j is reported", async (files, reason) => {
    expect(await fetchesOf(files)).toEqual({ asked: [], said: [expect.stringContaining(reason)] });
  });
});
