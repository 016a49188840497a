import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll } from "vitest";
import { readPlan } from "../../src/terraform/plan/read.ts";
import { newEngine, readFolder, requestFor } from "./analysis.ts";

/**
 * Root modules, each with the plans that Terraform 1.15 or OpenTofu 1.11 made of it. Those of `update2` and `update3`
 * follow a real apply. Every secret in them starts with CANARY.
 */
export const RECORDED = readFolder("test/fixtures/plans");

export function without(files, folder) {
  return Object.fromEntries(Object.entries(files).filter(([path]) => !path.startsWith(`${folder}/`)));
}

export function edited(files, path, from, to) {
  if (!files[path].includes(from)) throw new Error(`${path} has no ${from}`);
  return { ...files, [path]: files[path].replace(from, to) };
}

/** The files with one plan's JSON changed in place. */
export function replanned(files, path, change) {
  const plan = JSON.parse(files[path]);
  change(plan, (address) => plan.resource_changes.find((each) => each.address === address));
  // `JSON.parse` has rounded this one.
  return { ...files, [path]: JSON.stringify(plan).replaceAll("1.2345678901234568e+22", "12345678901234567890123") };
}

/** A function from a plan's path and the files to their report. */
export function planChecker() {
  const cacheFolder = mkdtempSync(join(tmpdir(), "helmproof-cache-"));
  const engine = newEngine(cacheFolder);
  afterAll(async () => {
    await engine.close();
    rmSync(cacheFolder, { recursive: true, force: true });
  });
  const locate = (path, files = RECORDED, { workspace, home, ...options } = {}) =>
    engine.locate(requestFor(files, options), {
      file: readPlan(Buffer.from(files[path]), path),
      home,
      display: (each) => each,
      workspaceAt: () => workspace,
    });
  const requestOf = async (path, files = RECORDED, options = {}) => {
    const { workspace, home, paths, ...rest } = options;
    return { ...requestFor(files, rest), plan: await locate(path, files, options) };
  };
  return {
    locate,
    check: async (path, files, options) => engine.analyse(await requestOf(path, files, options)),
    valuesOf: async (address, path, files, options) => {
      const [{ values }] = await engine.inspect(await requestOf(path, files, options), address);
      return Object.fromEntries(values.map((value) => [value.path, value.text]));
    },
  };
}
