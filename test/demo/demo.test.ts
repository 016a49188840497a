import { execFile } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { describe, expect, it } from "vitest";
import { packageFile } from "../../src/package-root.ts";
import { faulty, PLATFORM } from "../support/releases.ts";
import { scratchFolder } from "../support/scratch-folder.ts";

function demo(from, ...args) {
  const options = { cwd: from, env: { ...process.env, NO_COLOR: "1", HELMPROOF_OFFLINE: "true" } };
  return promisify(execFile)("npm", ["--prefix", packageFile("."), "run", "--silent", "demo", "--", ...args], options);
}

describe("the demo", () => {
  it("finds the example's five faults, commits the suggestions, and turns the check green", async () => {
    const folder = scratchFolder();
    const { stdout } = await demo(folder, "--html", "review.html");
    expect(stdout).toMatch(
      /The check fails: 5 errors.*Committing \d+ suggestions.*The check passes: No faults in 5 res/s,
    );
    for (const name of ["backup", "gateway", "payments", "reports", "shop"]) expect(stdout).toContain(`┌ ${name}.tf:`);
    expect(readFileSync(join(folder, "review.html"), "utf8")).toContain("<header>Suggested change</header>");
  });

  it("takes the user's own folder, and leaves it as it is", async () => {
    const folder = scratchFolder({ ...PLATFORM, ...faulty(), ".terraform/modules/broken/main.tf": "{" });
    expect((await demo(folder, ".")).stdout).toMatch(/┌ web\.tf:7.*The check fails: 1 error ·.*The check passes/s);
    expect(readFileSync(join(folder, "web.tf"), "utf8")).toBe(faulty()["web.tf"]);
  });

  it.each([
    ["missing", "is not a folder."],
    [".", "holds no Terraform."],
  ])("says what is wrong with the folder %s", async (name, message) => {
    await expect(demo(scratchFolder(), name)).rejects.toMatchObject({
      code: 2,
      stderr: expect.stringContaining(message),
    });
  });
});
