// Bundles the sources into dist/. Few files start faster, and dynamic imports stay separate, so they load on demand.
import { readdirSync, rmSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";

const root = fileURLToPath(new URL("..", import.meta.url));
const entryPoints = readdirSync(`${root}/src`, { recursive: true })
  .filter((file) => file.endsWith(".entry.ts"))
  .map((file) => ({ in: `src/${file}`, out: file.replace(/^.*[\\/]|\.entry\.ts$/g, "") }));

rmSync(`${root}/dist`, { recursive: true, force: true });
await build({
  absWorkingDir: root,
  entryPoints,
  outdir: "dist",
  bundle: true,
  splitting: true,
  packages: "external",
  platform: "node",
  format: "esm",
  target: "node20",
  sourcemap: "linked",
  sourcesContent: false,
  logLevel: "warning",
});
