// The runner gives an Action a bare checkout of its repository, so the first run installs and builds it there.
import { execSync } from "node:child_process";
import { existsSync } from "node:fs";

const root = new URL("..", import.meta.url);
const program = new URL("dist/action.js", root);

if (!existsSync(program)) {
  const { INPUT_TOKEN: _token, ...env } = process.env;
  console.log("::group::Installing helmproof");
  execSync("npm ci --omit=dev --ignore-scripts --no-audit --no-fund", { cwd: root, env, stdio: "inherit" });
  await import("../scripts/build.js");
  console.log("::endgroup::");
}
await import(program.href);
