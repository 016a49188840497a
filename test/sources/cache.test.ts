import { existsSync, readdirSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { Store } from "../../src/sources/store.ts";
import { repository } from "../support/sources/charts.ts";
import { serve } from "../support/sources/http.ts";
import { review, run, scratch } from "../support/sources/setup.ts";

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

test.each(["1.0.0", "^1", ""])("a second run for version %j fetches nothing", async (version) => {
  const { server, chart } = await setUp();
  expect([await chart(version), await chart(version)]).toEqual(["app 1.0.0", "app 1.0.0"]);
  expect(server.requests.map(({ url }) => url)).toEqual(["/index.yaml", "/app-1.0.0.tgz"]);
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

test("a range is looked up again sooner than a version, and an unchanged archive is not fetched again", async () => {
  const { routes, server, chart } = await setUp();
  await chart("^1");
  await chart("1.0.0");
  Object.assign(routes, repository({ app: ["1.1.0", "1.0.0"] }));
  server.requests.length = 0;
  later(1);
  expect([await chart("1.0.0"), await chart("^1")]).toEqual(["app 1.0.0", "app 1.1.0"]);
  later(24);
  await chart("1.0.0");
  expect(server.requests.map(({ url }) => url)).toEqual(["/index.yaml", "/app-1.1.0.tgz", "/index.yaml"]);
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
