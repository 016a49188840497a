import { expect, test } from "vitest";
import { shown } from "../../src/sources/error.ts";
import { registryLogin } from "../../src/sources/network/credentials.ts";
import type { SourceSettings } from "../../src/sources/settings.ts";
import { packaged, repository } from "../support/sources/charts.ts";
import { behind, type Routes, redirect, serve } from "../support/sources/http.ts";
import { basic, review, scratch, writeFiles } from "../support/sources/setup.ts";

const LOGIN = basic("robot:0123");

/** A private host, whose login the operator has granted to acme for the path /acme. */
async function setUp(routes: Routes = repository({ app: ["1.0.0"] }, "/acme")) {
  const [server, cacheFolder] = [await serve(behind(LOGIN, routes)), scratch()];
  const save = (text: string) => writeFiles(cacheFolder, { "repositories.yaml": text });
  const login = (password: string) =>
    save(`repositories:\n- {url: "${server.url}", username: robot, password: ${password}}`);
  login("0123");
  const credentials = {
    repositoriesFile: `${cacheFolder}/repositories.yaml`,
    grants: [["Acme", `${server.host}/acme`] as const],
  };
  const as = (owner?: string, more: Partial<SourceSettings> = {}) =>
    review({ cacheFolder, credentials, owner, ...more });
  return { server, as, login, save, request: { repository: `${server.url}/acme`, version: "1.0.0" } };
}

test("a private chart is served to its owner alone, also from the cache", async () => {
  const { server, as, request } = await setUp();
  expect(await as("acme").chart(request)).toBe("app 1.0.0");
  expect(await as("acme", { offline: true }).chart(request)).toBe("app 1.0.0");
  server.requests.length = 0;
  expect(await as("rival").chart(request)).toContain("answered 401 Unauthorized, so it may be private");
  expect(await as("rival", { offline: true }).chart(request)).toContain("offline");
  expect(await as("acme", { credentials: {} }).chart(request)).toContain("401");
  expect(server.requests.filter(({ authorization }) => authorization)).toEqual([]);
});

test("the command line needs no grant, but a server without an owner gets nothing", async () => {
  const { server, as, request } = await setUp();
  expect(await as().chart(request)).toBe("app 1.0.0");
  expect(await as(undefined, { publicOnly: true, allowedHosts: [server.host] }).chart(request)).toContain("401");
});

test.each(["/acme-two", "/acme/../rival", "/acme/..%2frival", "/acme/jump"])(
  "a grant does not reach %s",
  async (path) => {
    const { server, as } = await setUp({ "/acme/jump": redirect("/rival") });
    await as("acme").chart({ chart: `${server.url}${path}` });
    expect(server.requests.at(-1)).toEqual({ url: expect.any(String), authorization: undefined });
  },
);

test("a login goes to no other host, by a redirect or by the index", async () => {
  const other = await serve({ "/app-1.0.0.tgz": packaged("app") });
  const { server, as, request } = await setUp({
    ...repository({ app: ["1.0.0"] }, "/acme", `${other.url}/`),
    "/moved.tgz": redirect(`${other.url}/app-1.0.0.tgz`),
  });
  expect(await as().chart(request)).toBe("app 1.0.0");
  expect(await as().chart({ chart: `${server.url}/moved.tgz` })).toBe("app 1.0.0");
  expect(other.requests.map(({ authorization }) => authorization)).toEqual([undefined, undefined]);
});

test("an archive on another host than its index gets that host's own login", async () => {
  const { server, as } = await setUp();
  const index = await serve(repository({ app: ["1.0.0"] }, "", `${server.url}/acme/`));
  expect(await as("acme").chart({ repository: index.url })).toBe("app 1.0.0");
  expect(await as("rival").chart({ repository: index.url })).toContain("401");
  expect(index.requests.filter(({ authorization }) => authorization)).toEqual([]);
});

test("a mirror does not get the login of the host that it stands for", async () => {
  const [{ server, as, request }, mirror] = [await setUp(), await serve(repository({ app: ["1.0.0"] }, "/acme"))];
  expect(await as(undefined, { mirrors: [[server.url, mirror.url]] }).chart(request)).toBe("app 1.0.0");
  expect(mirror.requests.map(({ authorization }) => authorization)).toEqual([undefined, undefined]);
});

test("a reason names only the host of a mirror, and of where a redirect led", async () => {
  const storage = await serve({ "/hush/page/index.yaml": "entries: {db: []}" });
  const server = await serve({ "/a.tgz": redirect(`${storage.url}/hush/a.tgz?sig=hush`) });
  const { chart } = review({ mirrors: [[`${server.url}/mirrored`, `${storage.url}/hush`]] });
  const reasons = [
    await chart({ chart: `${server.url}/a.tgz` }),
    await chart({ repository: `${server.url}/mirrored` }),
    await chart({ repository: `${server.url}/mirrored/page` }),
  ];
  expect(reasons).toEqual(Array(3).fill(expect.stringContaining(`: ${storage.url} `)));
  expect(reasons.join()).not.toContain("hush");
});

test("the file is read again for each fetch, and never quoted", async () => {
  const { server, as, login, save } = await setUp({ "/a.tgz": packaged("a"), "/b.tgz": packaged("b") });
  const { chart } = as();
  login("expired");
  expect(await chart({ chart: `${server.url}/a.tgz` })).toContain("401");
  login("0123");
  expect(await chart({ chart: `${server.url}/b.tgz` })).toBe("b 1.0.0");
  save("password: *hunter2");
  expect(await chart({ chart: `${server.url}/c.tgz` })).toMatch(/repositories.yaml is unreadable or malformed.$/);
});

test("a login written into a URL is neither used nor shown", async () => {
  const { server } = await setUp({ "/a.tgz": packaged("a") });
  const reason = await review().chart({ chart: `http://robot:0123@${server.host}/a.tgz` });
  expect(reason).toContain("401");
  expect(reason).not.toContain("robot");
});

test.each([
  ["git::https://user:p@ss@host/a.git?sshkey=secret", "git::https://host/a.git"],
  ["https://user:se/cret@host/a", "https://host/a"],
  ["https://host:8443/a@b/c?token=a@b/secret", "https://host:8443/a@b/c"],
  ["user:secret@host/a", "host/a"],
  ["https://host/aB3dE6gH9jK2mN5p/acme/index.yaml;sig=secret", "https://host/…/acme/index.yaml"],
  [
    "https://host/kubernetesdashboard/kube-prometheus-stack-1.0.0.tgz",
    "https://host/kubernetesdashboard/kube-prometheus-stack-1.0.0.tgz",
  ],
  ["git::git@host:a/b", "git::git@host:a/b"],
  ["a\n\u001b[2Jb", "a [2Jb"],
])("%j is shown as %j", (source, expected) => {
  expect(shown(source)).toBe(expected);
});

test("Docker Hub's login is found under its old name", async () => {
  const folder = scratch({ "config.json": '{"auths": {"https://index.docker.io/v1/": {"auth": "abc"}}}' });
  const credentials = { registryFiles: [`${folder}/absent.json`, `${folder}/config.json`] };
  const login = (url: string) =>
    registryLogin(new URL(url), { cacheFolder: "", offline: true, publicOnly: false, credentials });
  expect(await login("https://registry-1.docker.io/a/b")).toEqual({ header: "Basic abc" });
  expect(await login("https://docker.io.invalid/a/b")).toBeUndefined();
});
