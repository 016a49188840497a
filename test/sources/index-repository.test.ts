import { readFile } from "node:fs/promises";
import { gzipSync } from "node:zlib";
import { dump } from "js-yaml";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { sha256 } from "../../src/digest.ts";
import { packaged, repository, tarball } from "../support/sources/charts.ts";
import { type Routes, redirect, serve } from "../support/sources/http.ts";
import { helm, review, scratch } from "../support/sources/setup.ts";

const CHARTS = { app: ["2.0.0-rc.1", "v1.1.0", "1.0.0"], db: ["3.0.0"] };

test("reads an index that helm wrote, and helm renders the chart", async () => {
  const home = scratch({ "app-1.0.0.tgz": packaged("app") });
  await helm(home, "repo", "index", ".");
  const index = await readFile(`${home}/index.yaml`);
  const server = await serve({ "/stable/index.yaml": index, "/stable/app-1.0.0.tgz": packaged("app") });
  const { path } = await review().files({ repository: `${server.url}/stable`, version: "1.0.0" });
  expect(await helm(home, "template", path)).toContain("kind: ConfigMap");
});

test("gets the index once for all its charts and versions", async () => {
  const server = await serve(repository(CHARTS));
  const { chart } = review();
  const requests = [{}, { devel: true }, { version: "1.0.0" }, { chart: "db" }, { chart: "x" }, { version: "4.0.0" }];
  expect(await Promise.all(requests.map((request) => chart({ repository: server.url, ...request })))).toEqual([
    "app v1.1.0",
    "app 2.0.0-rc.1",
    "app 1.0.0",
    "db 3.0.0",
    `The chart x could not be read: ${server.url}/ has no chart of that name.`,
    "The chart app 4.0.0 could not be read: its repository has no version that matches.",
  ]);
  expect(server.requests.filter(({ url }) => url === "/index.yaml")).toHaveLength(1);
});

test("takes a compressed index, and leaves an archive that is labelled as compressed alone", async () => {
  const routes = repository({ app: ["1.0.0"] });
  const index = gzipSync(String(routes["/index.yaml"]));
  const headers = { "content-encoding": "gzip" };
  routes["/index.yaml"] = (_, response) => response.writeHead(200, headers).end(index);
  routes["/app-1.0.0.tgz"] = (_, response) => response.writeHead(200, headers).end(packaged("app"));
  expect(await review().chart({ repository: (await serve(routes)).url })).toBe("app 1.0.0");
});

test("refuses an index that unpacks past the limit, and one that breaks off", async () => {
  const bomb = Buffer.concat(Array(101).fill(gzipSync(Buffer.alloc(2 ** 20))));
  const headers = { "content-encoding": "gzip" };
  const server = await serve({
    "/bomb/index.yaml": (_, response) => response.writeHead(200, headers).end(bomb),
    "/cut/index.yaml": (_, response) =>
      response.writeHead(200, headers).write(bomb.subarray(0, 20), () => response.destroy()),
  });
  expect(await review().chart({ repository: `${server.url}/bomb` })).toContain("larger than the limit of 100 MiB");
  expect(await review().chart({ repository: `${server.url}/cut` })).toContain("the connection to");
});

test("passes the repository's query on to relative URLs, and keeps it out of reasons", async () => {
  const server = await serve(repository(CHARTS));
  const { chart } = review();
  expect(await chart({ repository: `${server.url}?sig=secret`, chart: "db" })).toBe("db 3.0.0");
  expect(server.requests.map(({ url }) => url)).toEqual(["/index.yaml?sig=secret", "/db-3.0.0.tgz?sig=secret"]);
  expect(await chart({ repository: `${server.url}/gone?sig=secret` })).toBe(
    `The chart app could not be read: ${server.url}/gone/index.yaml answered 404 Not Found.`,
  );
});

describe("a digest that is out of date", () => {
  const stale = sha256(packaged("app"));
  const index = (...versions: string[]) =>
    dump({ entries: { app: versions.map((version) => ({ version, digest: stale, urls: [`${version}.tgz`] })) } });

  test("does not stop Helm, nor the check", async () => {
    const server = await serve({ ...repository({ app: ["1.0.0"] }), "/app-1.0.0.tgz": packaged("other") });
    expect(await helm(scratch(), "show", "chart", "app", "--repo", server.url)).toContain("name: other");
    expect(await review().chart({ repository: server.url, version: "1.0.0" })).toBe("other 1.0.0");
  });

  test("does not make one version, or one repository, stand for another", async () => {
    const cacheFolder = scratch();
    const server = await serve({
      "/a/index.yaml": index("1.0.0", "2.0.0"),
      "/a/1.0.0.tgz": packaged("app"),
      "/a/2.0.0.tgz": packaged("app", "2.0.0"),
      "/b/index.yaml": index("1.0.0"),
      "/b/1.0.0.tgz": packaged("planted"),
    });
    for (const offline of [false, true]) {
      const chart = (path: string, version: string) =>
        review({ cacheFolder, offline }).chart({ repository: `${server.url}/${path}`, version });
      expect([await chart("b", "1.0.0"), await chart("a", "1.0.0"), await chart("a", "2.0.0")]).toEqual([
        "planted 1.0.0",
        "app 1.0.0",
        "app 2.0.0",
      ]);
    }
  });

  test("does not keep the copy that it was once right about", async () => {
    const routes: Routes = { "/index.yaml": index("1.0.0"), "/1.0.0.tgz": packaged("app") };
    const [server, cacheFolder] = [await serve(routes), scratch()];
    const chart = () => review({ cacheFolder }).chart({ repository: server.url, version: "1.0.0" });
    expect(await chart()).toBe("app 1.0.0");
    routes["/1.0.0.tgz"] = packaged("replaced");
    vi.setSystemTime(Date.now() + 25 * 3_600_000);
    onTestFinished(() => void vi.useRealTimers());
    expect(await chart()).toBe("replaced 1.0.0");
  });
});

test("does not pass over a version that has no URL, since Helm does not", async () => {
  const entry = (version: string, urls: string[]) => ({ apiVersion: "v2", name: "app", version, urls });
  const index = dump({ apiVersion: "v1", entries: { app: [entry("2.0.0", []), entry("1.0.0", ["app.tgz"])] } });
  const { url } = await serve({ "/index.yaml": index, "/app.tgz": packaged("app") });
  await expect(helm(scratch(), "show", "chart", "app", "--repo", url)).rejects.toThrow("no downloadable URLs");
  expect(await review().chart({ repository: url })).toContain("lists that version with no URL");
});

test("asks for an archive as Helm does", async () => {
  const accepted: unknown[] = [];
  const routes = repository({ app: ["1.0.0"] });
  routes["/app-1.0.0.tgz"] = ({ headers }, response) => {
    accepted.push(headers.accept);
    response.end(packaged("app"));
  };
  const { url } = await serve(routes);
  await review().chart({ repository: url });
  await review().chart({ chart: `${url}/app-1.0.0.tgz` });
  await helm(scratch(), "show", "chart", "app", "--repo", url);
  expect(accepted).toEqual(Array(3).fill("application/gzip,application/octet-stream"));
});

test("takes an archive's URL as the chart", async () => {
  const server = await serve({
    "/latest": redirect("/app.tgz"),
    "/app.tgz": packaged("app"),
    "/other.tgz": tarball({ "a/b": "" }),
    "/loop": redirect("/loop"),
    "/file": redirect("file:///app.tgz"),
  });
  const { chart } = review();
  expect(await chart({ chart: `${server.url}/latest` })).toBe("app 1.0.0");
  expect(await chart({ chart: `${server.url}/other.tgz` })).toContain("its archive has no Chart.yaml");
  expect(await chart({ chart: `${server.url}/loop` })).toContain("redirects more than the limit of 10 times");
  expect(await chart({ chart: `${server.url}/file` })).toContain("file:// sources are not supported");
  expect(await chart({ repository: "s3://bucket/charts" })).toContain("s3:// sources are not supported");
});

test("looks up a repository's alias in Helm's own list", async () => {
  const [server, home] = [await serve(repository(CHARTS)), scratch()];
  await helm(home, "repo", "add", "team", server.url, "--repository-config=repositories.yaml");
  const { chart } = review({ credentials: { repositoriesFile: `${home}/repositories.yaml` } });
  expect(await chart({ chart: "team/db" })).toBe("db 3.0.0");
  expect(await chart({ chart: "db", repository: "team" })).toBe("db 3.0.0");
  expect(await chart({ chart: "other/db" })).toContain("other is neither a folder nor a name from `helm repo add`");
});
