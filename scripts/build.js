// Bundles the sources into dist/. Few files start faster, and dynamic imports stay separate, so they load on demand.
import { readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { setFlagsFromString } from "node:v8";
import { build } from "esbuild";
import { BYTECODE, compileCheck, SCRIPT } from "../bin/check-script.js";

const root = fileURLToPath(new URL("..", import.meta.url));
const entryPoints = readdirSync(`${root}/src`, { recursive: true })
  .filter((file) => file.endsWith(".entry.ts"))
  .map((file) => ({ in: `src/${file}`, out: file.replace(/^.*[\\/]|\.entry\.ts$/g, "") }));

// Most checks load these, and finding their many small files takes longer than running them.
const BUNDLED =
  /^(yaml|js-yaml|ajv.*|commander|decimal\.js|diff|lru-cache|p-limit|pico.*|ipaddr\.js|fastest-levenshtein)$/;
const OTHER_COMMANDS = /\/server\/|^\.\/commands\/(?!check\.ts)/;

const { dependencies } = JSON.parse(readFileSync(`${root}/package.json`, "utf8"));
const external = Object.keys(dependencies).filter((name) => !BUNDLED.test(name));
const common = { absWorkingDir: root, bundle: true, external, platform: "node", target: "node20", logLevel: "warning" };

// The CEL library is required on first use, which esbuild does not follow. It gets a file of its own.
const CEL = 'export * from "@bufbuild/cel"; export * from "@bufbuild/cel/ext";';
const bundledCel = {
  name: "bundled-cel",
  setup({ onLoad }) {
    onLoad({ filter: /cel.library\.ts$/ }, ({ path }) => ({
      contents: readFileSync(path, "utf8").replace(/\)\("@bufbuild\/cel[^"]*"\)/g, ')("./cel.cjs")'),
      loader: "ts",
    }));
  },
};

const checkAlone = {
  name: "check-alone",
  setup({ onResolve }) {
    onResolve({ filter: /\.ts$/ }, ({ path, kind }) =>
      kind === "dynamic-import" && OTHER_COMMANDS.test(path) ? { external: true } : undefined,
    );
  },
};

rmSync(`${root}/dist`, { recursive: true, force: true });
await Promise.all([
  build({ ...common, stdin: { contents: CEL, resolveDir: root }, outfile: "dist/cel.cjs", external: [] }),
  build({
    ...common,
    entryPoints,
    outdir: "dist",
    splitting: true,
    plugins: [bundledCel],
    // Bundled CommonJS packages call `require` for Node's own modules.
    banner: { js: 'const require = process.getBuiltinModule("module").createRequire(import.meta.url);' },
    format: "esm",
    sourcemap: "linked",
    sourcesContent: false,
  }),
  build({
    ...common,
    entryPoints: ["src/cli/cli.entry.ts"],
    outfile: SCRIPT,
    plugins: [bundledCel, checkAlone],
    format: "cjs",
    supported: { "dynamic-import": false },
    define: { "import.meta.url": "scriptUrl" },
    banner: { js: '(function (require, scriptUrl) {\n"use strict";' },
    footer: { js: "})" },
  }),
]);

// V8 takes text that is all ASCII as it is, and in half the memory.
const escaped = (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
writeFileSync(SCRIPT, readFileSync(SCRIPT, "utf8").replace(/[\x80-\uffff]/g, escaped));

// V8 otherwise compiles a function at its first call. It takes bytecode only under the flags that it was saved with.
setFlagsFromString("--no-lazy");
const script = compileCheck();
setFlagsFromString("--lazy");
writeFileSync(BYTECODE, script.createCachedData());
