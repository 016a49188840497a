import { join } from "node:path";
import { loadAll } from "js-yaml";
import { describe, expect, it } from "vitest";
import { writeFiles } from "../support/scratch-folder.ts";
import { CLEAN, helmproof, project, release, setBlock } from "./run.ts";

const SETS = setBlock("replicas", '"2"') + setBlock("password", '"hunter2"', "set_sensitive");
const FILES = {
  "infra/main.tf": release(`\n  values = [file("values.yaml")]\n${SETS}`),
  "infra/values.yaml": '# The image.\ntag: "1.10"\n',
};
const SECRET = new RegExp(`hunter2|${btoa("hunter2").slice(0, 8)}`);

describe("helmproof diff", () => {
  it("shows the changed field, and folds the generated password away", async () => {
    const root = project({ "infra/main.tf": CLEAN });
    writeFiles(root, { "infra/main.tf": CLEAN.replace('"2"', '"3"') });
    const { status, stdout } = await helmproof(root, ["diff"]);
    expect(stdout).toMatch(/^1 object changed.\n\nhelm_release.web in infra\n@@ Deployment \S*web @@\n/);
    expect(stdout).toContain("- spec.replicas: 2\n+ spec.replicas: 3\n# Folded away: 1 random value\n");
    expect(status).toBe(0);
  });

  it("is empty for a change that deploys the same", async () => {
    const root = project({ "infra/main.tf": CLEAN });
    writeFiles(root, { "infra/main.tf": `# A comment.\n${CLEAN}` });
    const { changes } = JSON.parse((await helmproof(root, ["diff", "--format", "json"])).stdout);
    expect(changes.flatMap(({ objects }) => objects)).toEqual([]);
  });

  it("says that a secret changed, and not to what", async () => {
    const root = project(FILES);
    writeFiles(root, { "infra/main.tf": FILES["infra/main.tf"].replace("hunter2", "hunter22") });
    const { stdout } = await helmproof(root, ["diff"]);
    expect(stdout).toContain("data.password");
    expect(stdout).not.toMatch(SECRET);
  });
});

it("helmproof values gives each value with its type and line", async () => {
  const folder = join(project(FILES), "infra");
  const { status, stdout } = await helmproof(folder, ["values", "helm_release.web"]);
  expect(stdout).toMatch(/^ {2}tag +string +"1.10" +values.yaml:2$/m);
  expect(stdout).toMatch(/^ {2}replicas +int64 +2 +main.tf:[79]$/m);
  expect(stdout).toMatch(/^ {2}password /m);
  expect(stdout).not.toMatch(SECRET);
  expect(status).toBe(0);
  const [instance] = JSON.parse((await helmproof(folder, ["values", "helm_release.web", "--format", "json"])).stdout);
  expect(instance.values).toContainEqual(expect.objectContaining({ path: "tag", file: "values.yaml", line: 2 }));
});

describe("helmproof render", () => {
  it("prints the objects as one YAML stream, without secrets", async () => {
    const { status, stdout } = await helmproof(project(FILES), ["render", "helm_release.web"]);
    expect(loadAll(stdout)).toMatchObject([{ kind: "Secret" }, { kind: "Deployment", spec: { replicas: 2 } }]);
    expect(stdout).not.toMatch(SECRET);
    expect(status).toBe(0);
  });

  it("says why it has nothing to print", async () => {
    const root = project({ "infra/main.tf": CLEAN.replace("../chart", "../nowhere") });
    expect(await helmproof(root, ["render", "helm_release.web"])).toEqual({
      status: 2,
      stdout: "",
      stderr: expect.stringMatching(/has no objects to show. .*nowhere/),
    });
  });
});
