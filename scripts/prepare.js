// npm runs this after `npm ci`, before `npm pack`, and in its own clone when it installs from a git URL.
import { execSync } from "node:child_process";

// For a global install, which is how pre-commit installs a hook, npm leaves that clone without its dependencies.
try {
  import.meta.resolve("esbuild");
} catch {
  execSync("npm ci --global=false --omit=dev --ignore-scripts --no-audit --no-fund", { stdio: "inherit" });
}
// A new process, since this one remembers that esbuild was missing.
execSync("npm run build", { stdio: "inherit" });
