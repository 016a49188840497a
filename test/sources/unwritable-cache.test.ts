import { readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { ChartError } from "../../src/helm/chart-tree.ts";
import { memoryWorkspace } from "../../src/workspace/memory.ts";
import { chartFiles, repository, tarball } from "../support/sources/charts.ts";
import { serve } from "../support/sources/http.ts";
import { review, scratch } from "../support/sources/setup.ts";

// Permissions do not bind root, so the file system itself is made to refuse.
const disk = vi.hoisted(() => ({ folder: "", code: "", calls: [] }));
vi.mock("node:fs", async (original) => {
  const fs = await original();
  const refusing = ["mkdirSync", "writeFileSync", "renameSync", "utimesSync"].map((syscall) => [
    syscall,
    (path, ...rest) => {
      if (!disk.calls.includes(syscall) || !path.startsWith(disk.folder)) return fs[syscall](path, ...rest);
      throw Object.assign(new Error(disk.code), { code: disk.code, syscall });
    },
  ]);
  return { ...fs, ...Object.fromEntries(refusing) };
});

function refuse(folder, code, calls) {
  Object.assign(disk, { folder, code, calls });
  onTestFinished(() => Object.assign(disk, { calls: [] }));
}
const readOnly = (folder) => refuse(folder, "EROFS", ["mkdirSync", "writeFileSync", "renameSync", "utimesSync"]);
const full = (folder) => refuse(folder, "ENOSPC", ["writeFileSync"]);

function useTemporary(folder) {
  vi.stubEnv("TMPDIR", folder);
  onTestFinished(() => vi.unstubAllEnvs());
  return folder;
}

const workspace = memoryWorkspace(chartFiles("local", "local"));

describe.each([
  ["no folder", (folder) => writeFileSync(folder, "")],
  ["read-only", readOnly],
  ["full", full],
])("a cache that is %s", (_name, spoil) => {
  test("still gives charts and modules, and leaves nothing behind", async () => {
    const server = await serve({ ...repository({ app: ["1.0.0"] }), "/module.tgz": tarball({ "main.tf": "# it" }) });
    const cacheFolder = join(scratch(), "cache");
    const temporary = useTemporary(scratch());
    spoil(cacheFolder);
    const { chart, module, sources } = review({ cacheFolder });
    expect(await chart({ chart: "./local", workspace })).toBe("local 1.0.0");
    expect(await chart({ repository: server.url })).toBe("app 1.0.0");
    expect(await module(`${server.url}/module.tgz`)).toBe("# it");
    expect(readdirSync(temporary)).toHaveLength(1);
    await sources.close();
    expect(readdirSync(temporary)).toEqual([]);
  });
});

test("a read-only cache still serves what it has, and a damaged entry is fetched again", async () => {
  const [server, cacheFolder] = [await serve(repository({ app: ["1.0.0"] })), scratch()];
  const request = { repository: server.url, version: "1.0.0" };
  const { path } = await review({ cacheFolder }).files(request);
  readOnly(cacheFolder);
  expect(await review({ cacheFolder, offline: true }).chart(request)).toBe("app 1.0.0");
  disk.calls = [];
  writeFileSync(path, "damaged");
  readOnly(cacheFolder);
  expect(await review({ cacheFolder }).chart(request)).toBe("app 1.0.0");
});

test("a chart with a name that no disk takes is refused", async () => {
  const long = memoryWorkspace({ ...chartFiles("app", "app"), [`app/${"x".repeat(300)}`]: "" });
  await expect(review().chart({ workspace: long })).rejects.toThrow(ChartError);
  await expect(review().chart({ workspace: long })).rejects.toThrow("a name that cannot be written");
});

test("with no temporary folder either, the failure is helmproof's own and not the source's", async () => {
  const server = await serve({ "/module.tgz": tarball({ "main.tf": "# it" }) });
  const folder = useTemporary(scratch());
  full(folder);
  const { chart, module } = review({ cacheFolder: join(folder, "cache") });
  await expect(chart({ chart: "./local", workspace })).rejects.toThrow("ENOSPC");
  await expect(module(`${server.url}/module.tgz`)).rejects.toThrow("ENOSPC");
});
