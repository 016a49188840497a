import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { scratchFolder } from "./support/scratch-folder.ts";

test("with the project's npm settings, `npm pack` prints only the file's name, which pre-commit then installs", () => {
  const manifest = { name: "hook", version: "1.0.0", scripts: { prepare: "echo built" } };
  const cwd = scratchFolder({ "package.json": JSON.stringify(manifest), ".npmrc": readFileSync(".npmrc", "utf8") });
  // `npm test` hands its own settings down in the environment.
  const env = { PATH: process.env.PATH, HOME: scratchFolder({}), npm_config_update_notifier: "false" };
  expect(execFileSync("npm", ["pack"], { cwd, env, encoding: "utf8", stdio: "pipe" })).toBe("hook-1.0.0.tgz\n");
});
