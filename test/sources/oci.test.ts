import { text } from "node:stream/consumers";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { sha256 } from "../../src/digest.ts";
import { packaged } from "../support/sources/charts.ts";
import { type Routes, redirect, serve } from "../support/sources/http.ts";
import { REFRESH_TOKEN, startRegistry } from "../support/sources/registry.ts";
import { basic, chartRequest, lacks, review, scratch } from "../support/sources/setup.ts";

function loginFor(host: string, entry: object) {
  return { registryFiles: [`${scratch({ "config.json": JSON.stringify({ auths: { [host]: entry } }) })}/config.json`] };
}

describe.skipIf(lacks("docker-registry", "openssl"))("a real registry, filled by helm push", () => {
  let registry: Awaited<ReturnType<typeof startRegistry>>;
  beforeAll(async () => {
    registry = await startRegistry();
    for (const version of ["1.0.0", "1.1.0+b7", "v1.2.0", "2.0.0-rc.1"]) await registry.push("public", "app", version);
    await registry.push("acme", "app", "3.0.0");
  });
  afterAll(() => registry.stop());

  test.each([
    [{ version: "1.0.0" }, "app 1.0.0"],
    [{ version: "1.1.0+b7" }, "app 1.1.0+b7"],
    [{ version: "v1.2.0" }, "app v1.2.0"],
    [{ version: "1.2.0" }, "no version that matches"],
    [{ version: "1.0" }, "no version that matches"],
    [{ version: "~1.0" }, "app 1.0.0"],
    [{}, "app 1.1.0+b7"],
    [{ devel: true }, "app 2.0.0-rc.1"],
    [{ chart: "app:1.0.0" }, "app 1.0.0"],
    [{ chart: "app:1.1.0_b7", version: "1.1.0+b7" }, "app 1.1.0+b7"],
    [{ chart: "app:1.0.0", version: "v1.2.0" }, "its tag 1.0.0 is not its `version`"],
    [{ chart: "../acme/app" }, "is not a valid OCI reference"],
    [{ version: "../../../acme/app/manifests/3.0.0" }, "neither a version nor a version constraint"],
  ])("%j gives %s", async (request, expected) => {
    expect(await review().chart({ repository: `oci://${registry.host}/public`, ...request })).toContain(expected);
  });

  test("refuses a tag that it lacks only where its tags can be listed", async () => {
    const ask = (path: string) =>
      review().sources.chart(chartRequest({ repository: `oci://${registry.host}/${path}`, version: "1.2.0" }));
    const refusal = { kind: "no-version", nearest: ["v1.2.0", "1.1.0+b7", "1.0.0"] };
    expect(await ask("public")).toMatchObject({ refusal });
    expect(await ask("acme")).toEqual({ ok: false, reason: expect.stringContaining("401") });
    expect(await ask("public/none")).toEqual({ ok: false, reason: expect.stringContaining("404") });
  });

  test("an image index leads to its chart", async () => {
    await registry.pushIndex("public/app", "index", ["1.0.0"]);
    await registry.pushIndex("public/app", "0.1", ["index"]);
    await registry.pushIndex("public/app", "0.2", ["1.0.0", "v1.2.0"]);
    const chart = (version: string) => review().chart({ repository: `oci://${registry.host}/public`, version });
    expect(await chart("0.1")).toBe("app 1.0.0");
    const files = (version: string) => review().files({ repository: `oci://${registry.host}/public`, version });
    expect([await files("0.1"), await files("1.0.0")].map((each) => each.isBehindImageIndex)).toEqual([
      true,
      undefined,
    ]);
    expect(await chart("0.2")).toContain("holds several charts under that name");
  });

  test("a second run asks again, and one offline is served from the cache", async () => {
    const cacheFolder = scratch();
    const chart = (offline = false) =>
      review({ cacheFolder, offline }).chart({ chart: `oci://${registry.host}/public/app` });
    registry.tokens.requests.length = 0;
    expect(new Set([await chart(), await chart(), await chart(true)]).size).toBe(1);
    expect(registry.tokens.requests).toHaveLength(2);
  });

  test("a private chart needs the login, and a grant of it", async () => {
    const credentials = { registryFiles: [registry.loginFile], grants: [["acme", `${registry.host}/acme`] as const] };
    const cacheFolder = scratch();
    const as = (owner: string) =>
      review({ cacheFolder, credentials, owner }).chart({ repository: `oci://${registry.host}/acme` });
    expect(await as("acme")).toBe("app 3.0.0");
    expect(await as("rival")).toContain("401");
  });

  test("a refresh token is a login too", async () => {
    const credentials = loginFor(registry.host, { identitytoken: REFRESH_TOKEN });
    expect(await review({ credentials }).chart({ repository: `oci://${registry.host}/acme` })).toBe("app 3.0.0");
  });

  test("an index may point into it", async () => {
    const index = `entries:\n  app:\n  - {version: 1.0.0, urls: ["oci://${registry.host}/public/app:1.0.0"]}`;
    expect(await review().chart({ repository: (await serve({ "/index.yaml": index })).url })).toBe("app 1.0.0");
  });

  test("it can mirror another", async () => {
    const original = await serve({});
    const mirrors = [[`oci://${original.host}/charts`, `oci://${registry.host}/public`] as const];
    expect(await review({ mirrors }).chart({ repository: `oci://${original.host}/charts`, version: "1.0.0" })).toBe(
      "app 1.0.0",
    );
    expect(original.requests).toEqual([]);
  });

  test("its token service is under the guard too", async () => {
    const { chart } = review({ publicOnly: true, allowedHosts: [registry.host] });
    expect(await chart({ repository: `oci://${registry.host}/public` })).toContain("not a public address");
  });
});

describe("what hosted registries do besides", () => {
  const digest = `sha256:${sha256(packaged("app"))}`;
  const manifest = JSON.stringify({
    layers: [{ mediaType: "application/vnd.cncf.helm.chart.content.v1.tar+gzip", digest }],
  });
  const blob = `/v2/app/blobs/${digest}`;

  /** A registry that wants a password for everything. */
  async function fetchFrom(routes: Routes, chart = "app:1.0.0") {
    const all: Routes = { "/v2/app/manifests/1.0.0": manifest, [blob]: packaged("app"), ...routes };
    const { host } = await serve((request, response) => {
      const route = all[request.url ?? ""];
      if (request.headers.authorization !== basic("a:b"))
        response.writeHead(401, { "www-authenticate": "Basic" }).end();
      else if (typeof route === "function") route(request, response);
      else response.end(route);
    });
    const credentials = loginFor(host, { username: "a", password: "b" });
    return review({ credentials }).chart({ repository: `oci://${host}`, chart });
  }

  test("a redirect to storage carries no credentials", async () => {
    const storage = await serve({ "/blob": packaged("app") });
    expect(await fetchFrom({ [blob]: redirect(`${storage.url}/blob`) })).toBe("app 1.0.0");
    expect(storage.requests).toEqual([{ url: "/blob", authorization: undefined }]);
  });

  test("storage cannot ask for the login", async () => {
    const storage = await serve((_, response) =>
      response.writeHead(401, { "www-authenticate": `Bearer realm="${storage.url}/token"` }).end(),
    );
    expect(await fetchFrom({ [blob]: redirect(`${storage.url}/blob`) })).toContain("401");
    expect(storage.requests).toEqual([{ url: "/blob", authorization: undefined }]);
  });

  test("tags come in pages", async () => {
    const link = '</v2/app/tags/list?last=0.9.0>; rel="next"';
    const routes: Routes = {
      "/v2/app/tags/list": (_, response) => response.writeHead(200, { link }).end('{"tags": ["0.9.0"]}'),
      "/v2/app/tags/list?last=0.9.0": '{"tags": ["1.0.0", "latest"]}',
    };
    expect(await fetchFrom(routes, "app")).toBe("app 1.0.0");
  });

  test("digests are checked", async () => {
    const pinned = `sha256:${sha256(manifest)}`;
    expect(await fetchFrom({ [`/v2/app/manifests/${pinned}`]: manifest }, `app@${pinned}`)).toBe("app 1.0.0");
    expect(await fetchFrom({ [`/v2/app/manifests/${pinned}`]: `${manifest} ` }, `app@${pinned}`)).toContain(
      "does not match",
    );
    expect(await fetchFrom({ [blob]: packaged("other") })).toContain("does not match the digest");
  });

  test("an index's manifests are checked against their digests, and its other entries left alone", async () => {
    const [child, mediaType] = [`sha256:${sha256(manifest)}`, "application/vnd.oci.image.manifest.v1+json"];
    const entries = [
      { mediaType, digest: child },
      { mediaType: "text/plain", digest },
    ];
    const index = { "/v2/app/manifests/1.0.0": JSON.stringify({ manifests: entries }) };
    expect(await fetchFrom({ ...index, [`/v2/app/manifests/${child}`]: manifest })).toBe("app 1.0.0");
    expect(await fetchFrom({ ...index, [`/v2/app/manifests/${child}`]: `${manifest} ` })).toContain("does not match");
    const many = Array.from({ length: 65 }, (_, at) => ({ mediaType, digest: `sha256:${sha256(String(at))}` }));
    expect(await fetchFrom({ "/v2/app/manifests/1.0.0": JSON.stringify({ manifests: many }) })).toContain(
      "more than 64 manifests",
    );
  });

  /** A registry that takes one token, and a token service that gives it to anyone. */
  async function tokenRegistry(parameters = "") {
    const asked: { query: URLSearchParams; authorization?: string }[] = [];
    const tokens = await serve(async (request, response) => {
      const query = new URLSearchParams((await text(request)) || request.url?.split("?")[1]);
      asked.push({ query, authorization: request.headers.authorization });
      response.end('{"token": "right"}');
    });
    const challenge = { "www-authenticate": `Bearer realm="${tokens.url}/token",service=registry${parameters}` };
    const { host } = await serve(({ url, headers }, response) => {
      if (headers.authorization !== "Bearer right") response.writeHead(401, challenge).end();
      else response.end(url === blob ? packaged("app") : manifest);
    });
    const chart = (settings = {}) => review(settings).chart({ chart: `oci://${host}/app:1.0.0` });
    return { asked, host, tokens, chart };
  }

  test.each([
    ["", ["repository:app:pull"]],
    [',scope="aws"', ["aws", "repository:app:pull"]],
    [
      ', Scope = "repository:app:pull,push repository:proxy/app:pull"',
      ["repository:app:pull,push", "repository:proxy/app:pull"],
    ],
    [',error="no, scope=x",scope="a\\"b"', ['a"b', "repository:app:pull"]],
  ])("a challenge that ends in %j asks for the scopes %j", async (parameters, scopes) => {
    const { asked, host, chart } = await tokenRegistry(parameters);
    expect(await chart()).toBe("app 1.0.0");
    expect(await chart({ credentials: loginFor(host, { identitytoken: "refresh" }) })).toBe("app 1.0.0");
    expect(asked.map(({ query }) => query.getAll("scope"))).toEqual([scopes, [scopes.join(" ")]]);
    expect(asked.map(({ query }) => query.get("service"))).toEqual(["registry", "registry"]);
  });

  test("a registry token in the login file needs no token service", async () => {
    const { asked, host, chart } = await tokenRegistry();
    expect(await chart({ credentials: loginFor(host, { registrytoken: "right" }) })).toBe("app 1.0.0");
    expect(asked).toEqual([]);
  });

  test.each([{ identitytoken: "hush" }, { auth: "hush" }])(
    "a mirror of the token service does not get %j",
    async (login) => {
      const [{ host, tokens, chart }, other] = [await tokenRegistry(), await tokenRegistry()];
      const settings = { credentials: loginFor(host, login), mirrors: [[tokens.url, other.tokens.url]] };
      expect(await chart(settings)).toBe("app 1.0.0");
      expect(other.asked.map(({ query, authorization }) => [String(query), authorization])).toEqual([
        ["service=registry&scope=repository%3Aapp%3Apull", undefined],
      ]);
    },
  );

  test("an image is no chart", async () => {
    expect(await fetchFrom({ "/v2/app/manifests/1.0.0": '{"layers": []}' })).toContain("is not a Helm chart");
  });
});
