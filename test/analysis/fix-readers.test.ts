import { describe, expect, test } from "vitest";
import { CHARTS, checker } from "../support/analysis.ts";

const check = checker();

const release = (body, chart = "../app", name = "app") =>
  `resource "helm_release" "${name}" {\n  name  = "${name}"\n  chart = "${chart}"\n  ${body}\n}\n`;

/** The fix of the one finding, which must be there. */
async function fixOf(files, options) {
  const { findings } = await check(files, options);
  expect(findings).toHaveLength(1);
  return findings[0].fix;
}

// Below `podLabels` the switch must be quoted. Below `metrics`, the text "false" would switch them on.
const TEMPLATE = { "shared/values.tftpl": "${section}:\n  enabled: false\n" };
const reader = (section) => release(`values = [templatefile("../shared/values.tftpl", { section = ${section} })]`);
const BY_VARIABLE = `variable "section" {}\n${reader("var.section")}`;
const unit = (section) => `terraform {\n  source = "../module"\n}\ninputs = { section = "${section}" }\n`;

const twoRoots = (section) => ({ "dev/main.tf": reader('"podLabels"'), "prod/main.tf": reader(`"${section}"`) });
const twoVarFiles = (section) => ({
  "app-root/main.tf": BY_VARIABLE,
  "app-root/dev.tfvars": 'section = "podLabels"\n',
  "app-root/prod.tfvars": `section = "${section}"\n`,
});

describe.each([
  ["a root outside the paths", twoRoots, () => ({ paths: ["dev"] })],
  ["a root that the settings skip", twoRoots, () => ({ config: { skip: ["prod/**"] } })],
  ["a root that the change does not reach", twoRoots, ({ "dev/main.tf": _, ...base }) => ({ base })],
  ["an environment that --var-file leaves out", twoVarFiles, () => ({ varFiles: ["app-root/dev.tfvars"] })],
  ["an environment that --var leaves out", twoVarFiles, () => ({ variables: { section: "podLabels" } })],
  [
    "another Terragrunt unit",
    (section) => ({
      "module/main.tf": BY_VARIABLE,
      "dev/terragrunt.hcl": unit("podLabels"),
      "prod/terragrunt.hcl": unit(section),
    }),
    () => ({ paths: ["dev/terragrunt.hcl"] }),
  ],
  [
    "a root that reads the file through a link",
    (section) => ({
      ...twoRoots(section),
      "prod/main.tf": reader(`"${section}"`).replace("../shared/", ""),
      "prod/values.tftpl": { link: "../shared/values.tftpl" },
    }),
    () => ({ paths: ["dev"] }),
  ],
])("with %s", (_, filesWith, optionsFor) => {
  const fixWith = (section) => {
    const files = { ...TEMPLATE, ...filesWith(section) };
    return fixOf(files, optionsFor(files));
  };

  test("refuses a fix that changes what that deploys", async () => {
    expect(await fixWith("metrics")).toBeNull();
  });

  test("offers a fix that mends that too", async () => {
    expect(await fixWith("selectorLabels")).toMatchObject({ edits: [{ after: ['  enabled: "false"'] }] });
  });
});

test("refuses a fix that changes a release whose values are known only in part", async () => {
  const prod = reader('"metrics"').replace("})]", '}), file("generated.yaml")]');
  expect(await fixOf({ ...TEMPLATE, ...twoRoots("metrics"), "prod/main.tf": prod }, { paths: ["dev"] })).toBeNull();
});

test.each([
  ["refuses", "selectorLabels", null],
  ["offers", "podLabels", expect.anything()],
])("%s a fix that changes the %s of a root that was not asked about", async (_, section, fix) => {
  const call = (name) => `module "app" {\n  source = "../module"\n  name   = "${name}.release"\n}\n`;
  const files = {
    "module/main.tf": `variable "name" {}\n${release('set = [{ name = var.name, value = 1.10, type = "string" }]')}`,
    "dev/main.tf": call("podLabels"),
    "prod/main.tf": call(section),
  };
  expect(await fixOf(files, { paths: ["dev"] })).toEqual(fix);
});

test.each([
  ["refuses", "description = var.tag", null],
  ["offers", 'description = "web"', expect.anything()],
])("%s a fix to a variable, in a release with %s", async (_, argument, fix) => {
  const body = `${argument}\n  values = [yamlencode({ image = { tag = var.tag } })]`;
  const files = { "dev/main.tf": `variable "tag" {}\n${release(body)}`, "dev/terraform.tfvars": "tag = 1.10\n" };
  expect(await fixOf(files)).toEqual(fix);
});

describe("a values file in a chart's folder", () => {
  const defaults = CHARTS["app/values.yaml"].replace('"1.0.0"', "1.10");
  const filesWith = (name) => ({
    [`app/${name}`]: defaults,
    "dev/main.tf": release(`values = [file("../app/${name}")]`),
    "prod/main.tf": release("wait = true"),
  });

  test("is left alone if it is the defaults of another release", async () => {
    expect(await fixOf(filesWith("values.yaml"))).toBeNull();
  });

  test("is mended if the chart does not read it", async () => {
    expect(await fixOf(filesWith("values-dev.yaml"))).not.toBeNull();
  });
});
