// A hook runs `check` on every commit, so the build also makes it one script, and saves V8's bytecode for that.
// Node 20 keeps no bytecode for a module.
import { existsSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { fileURLToPath } from "node:url";
import { Script } from "node:vm";

const url = new URL("../dist/check.script", import.meta.url);

export const SCRIPT = fileURLToPath(url);
/** Bytecode fits only the Node that made it. Under any other, the script is compiled as it runs. */
export const BYTECODE = `${SCRIPT}.${process.version}-${process.platform}-${process.arch}`;

export function compileCheck() {
  const cachedData = existsSync(BYTECODE) ? readFileSync(BYTECODE) : undefined;
  return new Script(readFileSync(SCRIPT, "latin1"), { filename: SCRIPT, cachedData });
}

export function runCheck() {
  compileCheck().runInThisContext()(createRequire(url), url.href);
}
