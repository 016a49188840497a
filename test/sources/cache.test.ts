import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { Store } from "../../src/sources/store.ts";
import { memoryWorkspace } from "../../src/workspace/memory.ts";
import { chartFiles, repository, tarball } from "../support/sources/charts.ts";
import { gitBackend, gitRepository } from "../support/sources/git.ts";
import { serve } from "../support/sources/http.ts";
import { lacks, review, run, scratch } from "../support/sources/setup.ts";

async function setUp() {
  const routes = repository({ app: ["1.0.0"] });
  const [server, cacheFolder] = [await serve(routes), scratch()];
  const chart = (version: string, offline = false) =>
    review({ cacheFolder, offline }).chart({ repository: server.url, version });
  return { routes, server, cacheFolder, chart };
}

function later(hours: number) {
  vi.setSystemTime(Date.now() + hours * 3_600_000);
  onTestFinished(() => void vi.useRealTimers());
}

test.each(["1.0.0", "^1", ""])("a second run for version %j downloads only what has changed", async (version) => {
  const routes = repository({ app: ["1.0.0"] });
  const statuses: number[] = [];
  const server = await serve(({ url = "", headers }, response) => {
    const etag = `"${createHash("sha1").update(routes[url]).digest("hex")}"`;
    const status = headers["if-none-match"] === etag ? 304 : 200;
    statuses.push(status);
    response.writeHead(status, { etag }).end(status === 200 ? routes[url] : undefined);
  });
  const cacheFolder = scratch();
  const chart = () => review({ cacheFolder }).chart({ repository: server.url, version });
  expect([await chart(), await chart()]).toEqual(["app 1.0.0", "app 1.0.0"]);
  routes["/app-1.0.0.tgz"] = repository({ other: ["1.0.0"] })["/other-1.0.0.tgz"];
  expect(await chart()).toBe("other 1.0.0");
  expect(statuses).toEqual([200, 200, 304, 304, 304, 200]);
});

test("offline opens no connection, and uses the cache however old", async () => {
  const { server, chart } = await setUp();
  expect(await chart("^1", true)).toContain("helmproof is offline");
  expect(server.requests).toEqual([]);
  await chart("^1");
  later(1000);
  expect(await chart("^1", true)).toBe("app 1.0.0");
  expect(server.requests).toHaveLength(2);
});

test("a range that has moved, and a version that was withdrawn, show at once", async () => {
  const { routes, chart } = await setUp();
  expect([await chart("^1"), await chart("1.0.0")]).toEqual(["app 1.0.0", "app 1.0.0"]);
  Object.assign(routes, repository({ app: ["1.1.0"] }));
  expect([await chart("^1"), await chart("1.0.0")]).toEqual(["app 1.1.0", expect.stringContaining("no version")]);
});

test("a version's archive that was replaced shows at once", async () => {
  const routes = { "/module-1.0.0.tgz": tarball({ "main.tf": "first" }) };
  const [{ url }, cacheFolder] = [await serve(routes), scratch()];
  const module = () => review({ cacheFolder }).module(`${url}/module-1.0.0.tgz`);
  expect(await module()).toBe("first");
  routes["/module-1.0.0.tgz"] = tarball({ "main.tf": "second" });
  expect(await module()).toBe("second");
});

test.each([
  [503, "app 1.0.0"],
  [401, "answered 401"],
])("with an old copy, a host that answers %i gives %s", async (status, expected) => {
  const { routes, chart } = await setUp();
  await chart("^1");
  routes["/index.yaml"] = (_, response) => response.writeHead(status).end();
  later(1);
  expect(await chart("^1")).toContain(expected);
});

test("a damaged copy is fetched again", async () => {
  const { server, cacheFolder } = await setUp();
  const files = () => review({ cacheFolder }).files({ repository: server.url });
  const first = await files();
  writeFileSync(first.path, "damaged");
  expect(await files()).toEqual(first);
  expect(server.requests.filter(({ url }) => url.endsWith(".tgz"))).toHaveLength(2);
});

test("another repository cannot claim a cached chart by its digest", async () => {
  const { routes, cacheFolder, chart } = await setUp();
  await chart("");
  const other = await serve({ "/index.yaml": String(routes["/index.yaml"]) });
  expect(await review({ cacheFolder }).chart({ repository: other.url })).toContain("404");
});

test("several processes fill one cache at once", async () => {
  const versions = Array.from({ length: 20 }, (_, minor) => `1.${minor}.0`);
  const [server, cacheFolder] = [await serve(repository({ app: versions })), scratch()];
  const args = ["--import", "tsx", "test/support/sources/fetch-charts.ts", server.url, ...versions];
  const fetch = async () =>
    (await run(process.execPath, args, { env: { HOME: cacheFolder, HELMPROOF_CACHE: cacheFolder } })).stdout;
  const [first, ...others] = await Promise.all([fetch(), fetch(), fetch()]);
  expect(first.match(/"ok":true/g)).toHaveLength(20);
  expect(others).toEqual([first, first]);
  expect(readdirSync(join(cacheFolder, "sources")).filter((name) => name.endsWith(".draft"))).toEqual([]);
});

test("the store drops what was used longest ago, but nothing that is in use", async () => {
  const fill = async (maxBytes: number) => {
    const store = new Store(scratch(), maxBytes);
    const folders = [4, 3, 2, 1, 0].map((hours) => {
      const folder = store.addFolder([String(hours)], new Map([["file", Buffer.alloc(100_000)]]));
      const usedAt = new Date(Date.now() - hours * 3_600_000);
      utimesSync(join(folder, ".."), usedAt, usedAt);
      return folder;
    });
    store.folder(["4"]);
    await store.close();
    return folders.map((folder) => existsSync(folder));
  };
  expect(await fill(350_000)).toEqual([true, false, false, true, true]);
  expect(await fill(1)).toEqual([true, false, false, false, true]);
});

test("the store writes no file outside its folder", () => {
  expect(() => new Store(scratch()).addFolder(["a"], new Map([["../x", Buffer.alloc(1)]]))).toThrow("leads out");
});

test("one review cannot fill the disk", () => {
  const content = Buffer.alloc(2 ** 20);
  const files = new Map(Array.from({ length: 513 }, (_, index) => [String(index), content]));
  expect(() => new Store(scratch()).addFolder(["a"], files)).toThrow("passed the limit of 512 MiB");
});

const filesIn = (folder: string) =>
  readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name));
const downloadsIn = (folder: string) => filesIn(folder).filter((file) => file.endsWith("content.tgz"));

test("a local chart is written only when its path is asked for, to a folder that ends with the review", async () => {
  const [cacheFolder, temporary] = [scratch(), scratch()];
  vi.stubEnv("TMPDIR", temporary);
  onTestFinished(() => void vi.unstubAllEnvs());
  const { files, sources } = review({ cacheFolder });
  const chart = await files({ workspace: memoryWorkspace(chartFiles("app", "app")) });
  expect(readdirSync(temporary)).toEqual([]);
  expect(chart.path.startsWith(temporary) && readFileSync(join(chart.path, "Chart.yaml"), "utf8")).toContain("app");
  await sources.close();
  expect([...readdirSync(temporary), ...readdirSync(cacheFolder)]).toEqual([]);
});

const keptIn = (cacheFolder) =>
  downloadsIn(cacheFolder)
    .map((path) => gunzipSync(readFileSync(path)).toString())
    .join();

test.each([
  ["variables.tf", true],
  ["prod.tfvars", false],
  ["env/prod.auto.tfvars.json", false],
  ["terraform.tfstate.backup", false],
])("a chart and a module with %s are read, and that file is kept: %s", async (name, isKept) => {
  const archive = tarball({ ...chartFiles("app", "app"), "main.tf": "# it", [`app/${name}`]: "canary" });
  const [{ url }, cacheFolder] = [await serve({ "/app.tgz": archive }), scratch()];
  const { chart, module } = review({ cacheFolder });
  expect([await chart({ chart: `${url}/app.tgz` }), await module(`${url}/app.tgz`)]).toEqual(["app 1.0.0", "# it"]);
  expect(keptIn(cacheFolder).includes("canary")).toBe(isKept);
  expect(await review({ cacheFolder, offline: true }).module(`${url}/app.tgz`)).toBe("# it");
});

describe.skipIf(lacks("git"))("a git module", () => {
  async function gitHost() {
    const [root, cacheFolder] = [scratch(), scratch()];
    const server = await serve(gitBackend(root));
    const module = (ref: string) => review({ cacheFolder }).module(`git::${server.url}/infra.git?ref=${ref}`);
    return { ...gitRepository(`${root}/infra.git`), server, cacheFolder, module };
  }

  test("follows a tag that was moved, and asks nothing about a commit that it has", async () => {
    const { git, commit, module, server } = await gitHost();
    const first = commit({ "main.tf": "first" });
    git("tag", "v1.0.0");
    expect([await module("v1.0.0"), await module(first)]).toEqual(["first", "first"]);
    commit({ "main.tf": "second" });
    git("tag", "--force", "v1.0.0");
    expect(await module("v1.0.0")).toBe("second");
    server.requests.length = 0;
    expect([await module(first), server.requests]).toEqual(["first", []]);
  });

  test("is kept without a state file that came with it, be it only in the history", async () => {
    const { git, commit, module, cacheFolder } = await gitHost();
    const withState = commit({ "main.tf": "first", "live/terraform.tfstate": "canary" });
    git("rm", "live/terraform.tfstate");
    const without = commit({ "main.tf": "second" });
    commit({ "main.tf": "third" });
    expect([await module(withState), await module(without.slice(0, 7))]).toEqual(["first", "second"]);
    expect(keptIn(cacheFolder)).toContain("second");
    expect(keptIn(cacheFolder)).not.toContain("canary");
  });
});

test("the store drops the entries of an earlier layout, and nothing that is not its own", async () => {
  const [entry, other] = ["a".repeat(64), "notes"];
  const folder = scratch({ [`sources/${entry}/files/chart/values.yaml`]: "", [`sources/${other}`]: "" });
  later(1);
  await new Store(folder, 1).close();
  expect(readdirSync(join(folder, "sources"))).toEqual([other]);
});
