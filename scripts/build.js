// Bundles the sources into dist/. Few files start faster, and dynamic imports stay separate, so they load on demand.
import { readdirSync, readFileSync, rmSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";

const root = fileURLToPath(new URL("..", import.meta.url));
const entryPoints = readdirSync(`${root}/src`, { recursive: true })
  .filter((file) => file.endsWith(".entry.ts"))
  .map((file) => ({ in: `src/${file}`, out: file.replace(/^.*[\\/]|\.entry\.ts$/g, "") }));

// Every check loads these, and finding their many small files takes longer than running them.
const BUNDLED =
  /^(yaml|js-yaml|ajv.*|commander|decimal\.js|diff|lru-cache|p-limit|pico.*|ipaddr\.js|fastest-levenshtein)$/;
const { dependencies } = JSON.parse(readFileSync(`${root}/package.json`, "utf8"));

rmSync(`${root}/dist`, { recursive: true, force: true });
await build({
  absWorkingDir: root,
  entryPoints,
  outdir: "dist",
  bundle: true,
  splitting: true,
  external: Object.keys(dependencies).filter((name) => !BUNDLED.test(name)),
  // Bundled CommonJS packages call `require` for Node's own modules.
  banner: { js: 'const require = process.getBuiltinModule("module").createRequire(import.meta.url);' },
  platform: "node",
  format: "esm",
  target: "node20",
  sourcemap: "linked",
  sourcesContent: false,
  logLevel: "warning",
});
