import { renameSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { scratchFolder, writeFiles } from "../support/scratch-folder.ts";
import { CLEAN, checkJson, FAULTY, helmproof, project, release, setBlock } from "./run.ts";

const PRIVATE = CLEAN.replace(
  'chart = "../chart"',
  'chart = "web"\n  version = "1.0.0"\n  repository = "https://charts.invalid"',
);

describe("helmproof check", () => {
  it("passes a clean release", async () => {
    expect(await helmproof(project({ "infra/main.tf": CLEAN }), ["check"])).toEqual({
      status: 0,
      stdout: "No findings.\nChecked 1 of 1 resource in full.\n",
      stderr: "",
    });
  });

  it.each(["draft-04", "draft-07", "draft/2019-09", "draft/2020-12"])(
    "checks a chart's schema of %s",
    async (draft) => {
      const root = project({ "infra/main.tf": release(setBlock("replicas", '"two"')) });
      const properties = { replicas: { type: "integer" }, host: { format: "hostname", pattern: "^a" } };
      writeFiles(root, {
        "chart/values.schema.json": JSON.stringify({ $schema: `https://json-schema.org/${draft}/schema`, properties }),
      });
      expect((await checkJson(root)).findings).toMatchObject([{ rule: "wrong-type", severity: "error", line: 7 }]);
    },
  );

  it("reports a fault as JSON, with paths from the current folder", async () => {
    const root = project({ "infra/main.tf": FAULTY, "other/main.tf": FAULTY });
    expect(await checkJson(join(root, "other"), "../infra")).toMatchObject({
      status: 1,
      findings: [
        {
          rule: "set-type-coercion",
          severity: "error",
          file: "../infra/main.tf",
          line: 7,
          endLine: 7,
          resource: "helm_release.web",
          fix: { edits: [{ file: "../infra/main.tf" }] },
        },
      ],
      resources: [
        {
          address: "helm_release.web",
          type: "helm_release",
          file: "../infra/main.tf",
          line: 1,
          checked: "full",
          reason: null,
        },
      ],
    });
  });

  it("marks the fault and shows the fix, in colour only where that is wanted", async () => {
    const root = project({ "infra/main.tf": FAULTY });
    const plain = await helmproof(root, ["check"], { CI: "true" });
    expect(plain.stdout).toContain('  7 |     value = "true"\n    |             ^^^^^^\n');
    expect(plain.stdout).toContain('  +    type  = "string"\n');
    expect((await helmproof(root, ["check"], { FORCE_COLOR: "1" })).stdout).toContain("\x1b[31m");
    expect((await helmproof(root, ["check"], { FORCE_COLOR: "1", NO_COLOR: "1" })).stdout).toBe(plain.stdout);
  });

  it("checks a release only in part without its chart, and in full with --charts", async () => {
    const root = project({ "infra/main.tf": PRIVATE });
    expect(await checkJson(root)).toMatchObject({
      status: 0,
      resources: [{ checked: "partial", reason: expect.any(String) }],
    });
    const charts = scratchFolder();
    renameSync(join(root, "chart"), join(charts, "web-1.0.0"));
    expect(await checkJson(root, "--charts", charts)).toMatchObject({ status: 0, resources: [{ checked: "full" }] });
  });

  it("takes variables from --var-file, and from --var over that", async () => {
    const main = `${release(setBlock("podAnnotations.scrape", "var.scrape"))}\nvariable "scrape" {\n  default = "often"\n}\n`;
    const root = project({ "infra/main.tf": main });
    const file = join(scratchFolder({ "prod.tfvars": 'scrape = "true"\n' }), "prod.tfvars");
    expect((await checkJson(root)).status).toBe(0);
    expect((await checkJson(root, "--var-file", file)).status).toBe(1);
    expect((await checkJson(root, "--var", "scrape=a=b", "--var-file", file)).status).toBe(0);
  });

  it("prints no sensitive value in any format", async () => {
    const root = project({ "infra/main.tf": release(setBlock("password", '"hunter2,swordfish"', "set_sensitive")) });
    for (const flags of [
      ...["text", "json", "sarif", "github", "rdjson"].map((name) => ["--format", name]),
      ["--fix"],
    ]) {
      const { stdout, stderr } = await helmproof(root, ["check", ...flags]);
      expect(stdout).toContain("set-value-escaping");
      expect(stdout + stderr).not.toMatch(/hunter2|swordfish/);
    }
  });
});

describe("--base", () => {
  it("reports what an untracked file brings, and not the faults that were there", async () => {
    const root = project({ "infra/main.tf": FAULTY });
    renameSync(join(root, "infra/main.tf"), join(root, "infra/moved.tf"));
    expect(await checkJson(root, "--base", "main")).toMatchObject({ status: 0, findings: [] });
    writeFiles(root, { "infra/new.tf": release(setBlock("podAnnotations.port", '"80"'), "api") });
    expect(await checkJson(root, "--base", "main")).toMatchObject({ status: 1, findings: [{ file: "infra/new.tf" }] });
  });
});

describe("the settings file", () => {
  it.each([
    ["failOn: []", FAULTY, 0],
    ["failOn: [unchecked]", PRIVATE, 1],
    ["rules: { set-type-coercion: warning }", FAULTY, 0],
    ["skip: [infra]", FAULTY, 0],
    ["advisory: true", FAULTY, 1],
  ])("%s decides the exit code, also from a folder below", async (settings, main, status) => {
    const root = project({ "infra/main.tf": main, ".github/helmproof.yml": settings });
    expect((await checkJson(join(root, "infra"))).status).toBe(status);
  });

  it("is shown with the line of its mistake, and the defaults apply", async () => {
    const root = project({ "infra/main.tf": FAULTY, ".github/helmproof.yml": "failOn: []\nskpi: [a]\n" });
    expect(await checkJson(root)).toMatchObject({
      status: 1,
      notices: [{ kind: "config", file: ".github/helmproof.yml", line: 2 }],
    });
  });
});

it("obeys an ignore comment, and counts it", async () => {
  const root = project({
    "infra/main.tf": FAULTY.replace('"true"', '"true" # helmproof:ignore set-type-coercion a test'),
  });
  expect(await checkJson(root)).toMatchObject({ status: 0, findings: [], ignoredFindings: 1 });
});
