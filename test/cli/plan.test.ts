import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { RECORDED } from "../support/plans.ts";
import { scratchFolder, scratchRepository } from "../support/scratch-folder.ts";
import { helmproof } from "./run.ts";

describe("--plan", () => {
  it("mends over several rounds, from any folder and with the file outside, and caches nothing", async () => {
    const [root, cache] = [scratchRepository(RECORDED), scratchFolder()];
    const plan = join(scratchFolder({ "plan.json": RECORDED["values/plan.json"] }), "plan.json");
    const args = ["check", "--plan", plan, "--fix"];
    const { status, stdout, stderr } = await helmproof(join(root, "chart"), args, { HELMPROOF_CACHE: cache });
    expect(status).toBe(1);
    expect(stdout).toContain("Fixed 4 findings. 1 error left.");
    expect(stderr).toContain("plan again");
    expect(readFileSync(join(root, "values/main.tf"), "utf8")).toContain('value = var.build, type = "string"');
    expect(readdirSync(cache)).toEqual([]);
    expect(await helmproof(root, ["check", "--plan", plan])).toMatchObject({
      status: 2,
      stderr: expect.stringMatching(/^helmproof: The plan was made of other code: .* values\/main.tf:23, .*\.\n$/),
    });
  });

  it.each([
    ...["text", "json", "sarif", "github", "rdjson"].map((format) => ["values", "check", "--format", format]),
    ["update3", "values", "helm_release.web"],
    ["update3", "render", "kubectl_manifest.worker"],
    ["update3", "diff"],
  ])("shows no secret of %s in %s %s %s", async (folder, ...args) => {
    const { stdout, stderr } = await helmproof(scratchFolder(RECORDED), [...args, "--plan", `${folder}/plan.json`]);
    expect(stdout).toContain("sensitive");
    expect(stdout + stderr).not.toMatch(/canary-|Q0FOQVJZ/i);
  });

  it.each([
    [["--plan", "none.json"], 'there is none named "none.json"'],
    [["--plan", "values/main.tf"], '"values/main.tf" is not JSON'],
    [["--plan", "values/plan.json", "--var", "a=b"], "cannot be used with"],
    [["--plan", "errored/plan.json"], "Terraform stopped while it made the plan"],
  ])("exits with 2 for %j", async (args, words) => {
    expect(await helmproof(scratchFolder(RECORDED), ["check", ...args])).toMatchObject({
      status: 2,
      stderr: expect.stringContaining(words),
    });
  });

  it.skipIf(spawnSync("actionlint", ["-version"]).status !== 0)("is used rightly by the documented workflow", () => {
    const workflow = /```yaml\n(.*?)```/s.exec(readFileSync("docs/plan.md", "utf8"))[1];
    const cwd = scratchFolder({ ".github/workflows/plan.yml": workflow, ".git/HEAD": "" });
    expect(spawnSync("actionlint", { cwd, encoding: "utf8" })).toMatchObject({ status: 0, stdout: "" });
  });
});
