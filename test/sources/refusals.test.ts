import { describe, expect, test, vi } from "vitest";
import { memoryWorkspace } from "../../src/workspace/memory.ts";
import { chartFiles, packaged, repository, tarball } from "../support/sources/charts.ts";
import { redirect, serve } from "../support/sources/http.ts";
import { chartRequest, review, scratch } from "../support/sources/setup.ts";

const ask = (request, settings) => review(settings).sources.chart(chartRequest(request));

/** The refusal, or which of the other two ends it came to. */
async function outcome(request, settings) {
  const result = await ask(request, settings);
  return result.ok ? "found" : (result.refusal ?? "out of reach");
}

const noVersion = (...nearest) => ({ kind: "no-version", nearest });
const noChart = (...nearest) => ({ kind: "no-chart", nearest });

describe("an index", () => {
  const CHARTS = { app: ["3.0.0-rc.1", "2.0.0", "1.2.0", "1.0.2", "1.0.0", "0.9.0"], redis: ["1.0.0-a"] };

  test.each([
    [{ version: "1.0.1" }, noVersion("1.0.0", "1.0.2", "1.2.0")],
    [{ version: "^4" }, noVersion("2.0.0", "1.2.0", "1.0.2")],
    [{ version: "3.0.0-rc.2" }, noVersion("3.0.0-rc.1", "2.0.0", "1.2.0")],
    [{ chart: "redis" }, noVersion("1.0.0-a")],
    [{ chart: "redis", devel: true }, "found"],
    [{ version: "v1.0.2" }, "found"],
    [{ version: "latest" }, "out of reach"],
    [{ chart: "reddis" }, noChart("redis")],
    [{ chart: "stable/redis" }, noChart("redis")],
    [{ chart: "postgresql" }, noChart()],
  ])("answers %j with %j", async (request, expected) => {
    expect(await outcome({ repository: (await serve(repository(CHARTS))).url, ...request })).toEqual(expected);
  });

  test.each([
    ['{"entries": {"apps": []}}', noChart("apps")],
    ["entries:\r\n  'apps':\r\n  - name: x\r\nserverInfo:\r\n  app2: x\r\n", noChart("apps")],
    ["entries: {}", "out of reach"],
    ["entries:\n  app :\n  - {version: 1.0.0, urls: [a.tgz]}", "out of reach"],
    ["<html>Log in</html>", "out of reach"],
    [undefined, "out of reach"],
  ])("that reads %j gives %j", async (index, expected) => {
    expect(await outcome({ repository: (await serve({ "/index.yaml": index })).url })).toEqual(expected);
  });

  test("refuses nothing through a mirror, an alias or a login that was not sent", async () => {
    const [server, original] = [await serve(repository(CHARTS)), await serve({})];
    const moved = await serve({ ...repository(CHARTS), "/index.yaml": redirect(`${original.url}/index.yaml`) });
    const home = scratch({ "list.yaml": `repositories: [{name: team, url: "${server.url}"}]` });
    const settings = { mirrors: [[original.url, server.url]], credentials: { repositoriesFile: `${home}/list.yaml` } };
    for (const repository of [original.url, moved.url, "team", `http://me:secret@${server.host}`]) {
      expect(await outcome({ repository, version: "1.0.0" }, settings)).toBe("found");
      expect(await outcome({ repository, version: "1.0.1" }, settings)).toBe("out of reach");
      expect(await outcome({ repository, chart: "other" }, settings)).toBe("out of reach");
    }
    expect(await outcome({ repository: server.url, chart: "other" }, settings)).toEqual(noChart());
  });

  test("refuses nothing offline or while it is down, whatever the cache and the charts folder have", async () => {
    const server = await serve(repository(CHARTS));
    const settings = { cacheFolder: scratch(), chartsFolder: scratch(chartFiles("app-1.0.0", "app")) };
    const request = { repository: server.url, version: "1.0.1" };
    expect(await outcome({ ...request, version: "1.0.2" }, settings)).toBe("found");
    expect(await outcome(request, settings)).toMatchObject({ kind: "no-version" });
    expect(await outcome(request, { ...settings, offline: true })).toBe("out of reach");
    server.close();
    expect(await outcome(request, settings)).toBe("out of reach");
  });
});

describe("a registry", () => {
  const status = (code) => (_, response) => response.writeHead(code).end();
  const tags = (...list) => JSON.stringify({ tags: list });

  test.each([
    ["1.0.1", 404, tags("1.0.0", "latest"), noVersion("1.0.0")],
    ["1.0.1", 403, tags("1.0.0"), noVersion("1.0.0")],
    ["^2", 404, tags("1.0.0"), noVersion("1.0.0")],
    ["1.0.1", 403, tags("1.0.1"), "out of reach"],
    ["1.0.1", 503, tags("1.0.0"), "out of reach"],
    ["1.0.1", 404, tags(), "out of reach"],
    ["^2", 404, tags(), "out of reach"],
    ["1.0.1", 404, status(401), "out of reach"],
  ])("asked for %s, with %i and the list %s, gives %j", async (version, code, list, expected) => {
    const server = await serve({ "/v2/team/app/manifests/1.0.1": status(code), "/v2/team/app/tags/list": list });
    expect(await outcome({ repository: `oci://${server.host}/team`, version })).toEqual(expected);
  });

  test("refuses nothing as a mirror, or behind an index that lists the version", async () => {
    const [server, original] = [await serve({ "/v2/team/app/tags/list": tags("1.0.0") }), await serve({})];
    const mirrors = [[`oci://${original.host}`, `oci://${server.host}`]];
    expect(await outcome({ repository: `oci://${original.host}/team`, version: "1.0.1" }, { mirrors })).toBe(
      "out of reach",
    );
    const index = `entries:\n  app:\n  - {version: 1.0.1, urls: ["oci://${server.host}/team/app"]}`;
    expect(await outcome({ repository: (await serve({ "/index.yaml": index })).url })).toBe("out of reach");
  });
});

describe("a path", () => {
  const workspace = memoryWorkspace({
    ...chartFiles("live/app", "app"),
    "live/kured/prod.yaml": "",
    "live/text.tgz": "text",
    "live/other.tgz": tarball({ "a/b": "" }),
    "live/packed.tgz": packaged("packed"),
    "live/pointer.tgz": "version https://git-lfs.github.com/spec/v1\n",
    "live/broken/Chart.yaml": "dependencies: [",
    ".gitmodules": '[submodule "vendor"]\n\tpath = vendor\n',
  });
  const at = (kind, path) => ({ kind, path });

  test.each([
    [{ chart: "kured", repository: "https://charts.invalid" }, at("not-a-chart", "live/kured")],
    [{ chart: "kured", repository: "oci://charts.invalid" }, "out of reach"],
    [{ chart: "text.tgz" }, at("not-a-chart", "live/text.tgz")],
    [{ chart: "other.tgz" }, at("not-a-chart", "live/other.tgz")],
    [{ chart: "packed.tgz" }, "found"],
    [{ chart: "pointer.tgz" }, "out of reach"],
    [{ chart: "broken" }, "out of reach"],
    [{ chart: "./charts/x/" }, at("no-path", "live/charts/x")],
    [{ chart: "x", repository: "../charts" }, at("no-path", "charts/x")],
    [{ chart: "modules/a/chart" }, at("no-path", "live/modules/a/chart")],
    [{ chart: "modules/a/chart", repository: "https://charts.invalid" }, "out of reach"],
    [{ chart: "charts/x" }, "out of reach"],
    [{ chart: "../../x" }, "out of reach"],
    [{ chart: "/x" }, "out of reach"],
    [{ chart: "../vendor/x" }, "out of reach"],
    [{ chart: ".terraform/modules/a/chart" }, "out of reach"],
  ])("%j gives %j", async (request, expected) => {
    expect(await outcome({ ...request, workspace, rootFolder: "live" }, { offline: true })).toEqual(expected);
  });

  test("is told if the chart is a folder", async () => {
    const folderOf = async (chart) => (await ask({ chart, workspace, rootFolder: "live" })).folder;
    expect([await folderOf("./app/"), await folderOf("packed.tgz")]).toEqual(["live/app", undefined]);
  });
});

describe("a dependency that charts/ lacks", () => {
  const linked = { name: "base", version: "1.0.0", repository: "file://../base" };
  const needing = (dependencies, more) =>
    memoryWorkspace({ ...chartFiles("app", "app", "1.0.0", dependencies), ...chartFiles("base", "base"), ...more });

  test("is refused without dependency_update, and is never taken for the chart itself", async () => {
    const server = await serve(repository({ db: ["1.0.0"] }));
    const workspace = (version) => needing([linked, { name: "db", version, repository: server.url }]);
    expect(await outcome({ workspace: workspace("1.0.0") })).toEqual({ kind: "no-dependency", names: ["base", "db"] });
    expect(await outcome({ workspace: workspace("1.0.0"), dependencyUpdate: true })).toBe("found");
    expect(await outcome({ workspace: workspace("2.0.0"), dependencyUpdate: true })).toBe("out of reach");
  });

  test("at file:// is read, and named if the provider would miss it", async () => {
    const workspace = needing([linked, { ...linked, alias: "second" }]);
    const plain = { ok: true, files: expect.anything(), folder: "app" };
    expect(await ask({ workspace })).toEqual({ ...plain, unfetched: ["base"] });
    expect(await ask({ workspace, dependencyUpdate: true })).toEqual(plain);
    expect(await ask({ workspace: needing([linked], chartFiles("app/charts/base", "base")) })).toEqual(plain);
  });
});

test("a bug is not taken for a chart out of reach, and the operator's mistakes are not taken for bugs", async () => {
  const workspace = memoryWorkspace(chartFiles("app", "app"));
  vi.spyOn(workspace, "prefetch").mockRejectedValue(new TypeError("a bug"));
  await expect(ask({ workspace })).rejects.toThrow("a bug");
  const request = { repository: (await serve({})).url };
  expect((await ask(request, { chartsFolder: `${scratch()}/gone` })).reason).toContain("charts folder cannot be read");
  expect((await ask(request, { proxy: { http: "http://[" } })).reason).toContain("the proxy's URL is not valid");
});
