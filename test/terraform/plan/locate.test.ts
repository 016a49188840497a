import { describe, expect, it } from "vitest";
import { edited, planChecker, RECORDED, replanned } from "../../support/plans.ts";

const { locate } = planChecker();
const PLAN = "values/plan.json";

function withCopy(from, to, files = RECORDED) {
  const own = Object.entries(files).filter(([path]) => path.startsWith(`${from}/`));
  return { ...files, ...Object.fromEntries(own.map(([path, text]) => [path.replace(from, to), text])) };
}

describe("the root module of a plan", () => {
  it.each(["values", "unread", "blocks", "update2", "update3", "errored", "tofu"])(
    "is %s among all",
    async (folder) => {
      expect((await locate(`${folder}/plan.json`)).folder).toBe(folder);
    },
  );

  it("has the var file that agrees with the plan, and none that does not", async () => {
    expect((await locate(PLAN)).environments).toMatchObject([{ name: "prod", varFiles: ["values/envs/prod.tfvars"] }]);
    const files = { ...RECORDED, "tofu/dev.tfvars": 'stage = "dev"\n' };
    expect((await locate("tofu/plan.json", files)).environments).toMatchObject([{ name: "", varFiles: [] }]);
  });

  it("is the named one of two with the same code, or the one beside the file, or the one whose inputs agree", async () => {
    const files = withCopy("values", "twin");
    await expect(locate(PLAN, files)).rejects.toThrow('fits several root modules, such as "twin" and "values"');
    expect((await locate(PLAN, files, { paths: ["twin"] })).folder).toBe("twin");
    expect((await locate(PLAN, files, { home: "twin" })).folder).toBe("twin");
    expect((await locate(PLAN, edited(files, "values/envs/prod.tfvars", "true", "no"))).folder).toBe("twin");
  });

  it("is found from a module that it calls", async () => {
    expect((await locate(PLAN, RECORDED, { paths: ["values/app"] })).folder).toBe("values");
  });

  it("is a Terragrunt unit's module, and one that is out of reach only if the unit is named", async () => {
    const unit = (source, stage) => `terraform {\n  source = "${source}"\n}\ninputs = { stage = "${stage}" }\n`;
    const files = {
      ...RECORDED,
      "live/dev/terragrunt.hcl": unit("../../tofu", "dev"),
      "live/prod/terragrunt.hcl": unit("../../tofu", "prod"),
      "live/other/terragrunt.hcl": unit("git::https://example.com/a.git?ref=v1", "prod"),
    };
    const unitOf = async (options) => (await locate("tofu/plan.json", files, options)).environments[0].terragrunt;
    expect(await unitOf()).toBe("live/prod/terragrunt.hcl");
    expect(await unitOf({ paths: ["live/other"] })).toBe("live/other/terragrunt.hcl");
  });

  it("is not another that was named", async () => {
    await expect(locate(PLAN, RECORDED, { paths: ["update3"] })).rejects.toThrow("made of other code");
  });
});

describe("a plan of the code before an edit", () => {
  it.each([
    ["a constant", "values/main.tf", 'name  = "web"', 'name  = "www"', "values/main.tf:21"],
    ["a reference", "values/main.tf", "input = var.pin", "input = var.build", "values/main.tf:17"],
    ["an entry's type", "values/main.tf", "var.build }", 'var.build, type = "string" }', "values/main.tf:23"],
    ["a new argument", "values/main.tf", 'name  = "web"', 'name  = "web"\n  lint = true', "values/main.tf:22"],
    ["a new block", "values/main.tf", "locals {", 'resource "a" "b" {}\nlocals {', "values/main.tf:12"],
    ["a module's text", "values/app/main.tf", "{ podAnnotations", "{ labels", "values/app/main.tf:7"],
    ["a switch", "values/main.tf", '== ""', '!= ""', "values/main.tf:50"],
    ["a default", "update2/main.tf", "default = 1", "default = 3", "update2/main.tf:2"],
    ["a block's value", "update2/main.tf", '"new"', '"newer"', "update2/main.tf:10"],
    ["a manifest", "update3/main.tf", 'image = "nginx"', 'image = "httpd"', "update3/main.tf:27"],
  ])("is refused for %s", async (_, file, from, to, place) => {
    const plan = `${file.split("/")[0]}/plan.json`;
    await expect(locate(plan, edited(RECORDED, file, from, to))).rejects.toThrow(`does not agree with ${place},`);
  });

  it("is refused for a block that is gone, which is not named", async () => {
    const files = edited(
      RECORDED,
      "values/main.tf",
      /resource "helm_release" "off".*/s.exec(RECORDED["values/main.tf"])[0],
      "",
    );
    await expect(locate(PLAN, files)).rejects.toThrow('it has a block that "values" lacks');
  });

  it("is taken if only comments, layout and line endings differ", async () => {
    const text = `# Web\n${RECORDED["values/main.tf"].replaceAll("  = ", " = ")}`.replaceAll("\n", "\r\n");
    expect((await locate(PLAN, { ...RECORDED, "values/main.tf": text })).folder).toBe("values");
  });
});

describe("a plan of this very code", () => {
  /** With more arguments in the first release, as the code writes them and as a plan repeats them. */
  const withArguments = (code, expressions) =>
    replanned(edited(RECORDED, "update2/main.tf", "wait  = false", code), "update2/plan.json", (plan) => {
      const block = plan.configuration.root_module.resources.find(({ name }) => name === "web");
      Object.assign(block.expressions, expressions);
    });

  it("may have another version of a chart in a folder, though not of one that is fetched", async () => {
    const version = 'version = lower("2.0.0")';
    const local = withArguments(version, { version: {} });
    expect((await locate("update2/plan.json", local)).folder).toBe("update2");
    const fetched = withArguments(`${version}\nrepository = lower("oci://charts.test")`, {
      version: {},
      repository: {},
    });
    await expect(locate("update2/plan.json", fetched)).rejects.toThrow("does not agree with update2/main.tf:8,");
  });

  it("has no reference where a loop calls its item `var`", async () => {
    const files = withArguments("max_history = [for var in [{ copies = 0 }] : var.copies][0]", { max_history: {} });
    expect((await locate("update2/plan.json", files)).folder).toBe("update2");
  });

  it.each([
    ["path.module", ".terraform/modules/addon"],
    ["basename(path.module)", "addon"],
  ])("has Terraform's own %s of a fetched module", async (expression, value) => {
    const [source, Dir] = ["git::https://git.test/addon.git", ".terraform/modules/addon"];
    const code = {
      ...edited(RECORDED, "unread/main.tf", "../addon", source),
      [`unread/${Dir}/main.tf`]: RECORDED["addon/main.tf"].replace('value = "true"', `value = ${expression}`),
      "unread/.terraform/modules/modules.json": JSON.stringify({ Modules: [{ Key: "addon", Source: source, Dir }] }),
    };
    const files = replanned(code, "unread/plan.json", (plan, changeOf) => {
      plan.configuration.root_module.module_calls.addon.module.resources[0].expressions.set = {
        references: ["path.module"],
      };
      changeOf("module.addon.helm_release.this").change.after.set[0].value = value;
    });
    expect((await locate("unread/plan.json", files, { dataFolder: ".terraform" })).folder).toBe("unread");
  });
});
