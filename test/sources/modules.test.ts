import { symlinkSync } from "node:fs";
import type { RequestListener } from "node:http";
import { describe, expect, test } from "vitest";
import { tarball } from "../support/sources/charts.ts";
import { gitBackend, gitRepository } from "../support/sources/git.ts";
import { redirect, serve } from "../support/sources/http.ts";
import { basic, lacks, review, scratch } from "../support/sources/setup.ts";

async function gitHost(wrap = (backend: RequestListener) => backend) {
  const root = scratch();
  const repository = gitRepository(`${root}/acme/infra.git`);
  const first = repository.commit({ "main.tf": "first", "sub/main.tf": "sub" });
  repository.git("tag", "--annotate", "--message=release", "v1.0.0");
  const second = repository.commit({ "main.tf": "second" });
  repository.commit({ "main.tf": "third" });
  repository.git("branch", "feature/x", first);
  const server = await serve(wrap(gitBackend(root)));
  return { ...repository, server, second, source: `git::${server.url}/acme/infra.git` };
}

describe.skipIf(lacks("git"))("a git module", () => {
  test("is found by branch, tag, commit and subfolder", async () => {
    const { source, second } = await gitHost();
    const { module } = review();
    const cases = {
      "": "third",
      "?ref=v1.0.0": "first",
      "?ref=tags/v1.0.0": "first",
      "?ref=feature/x": "first",
      "?ref=origin/feature/x": "first",
      [`?ref=${second}`]: "second",
      [`?ref=${second.slice(0, 7)}`]: "second",
      "//sub?ref=main": "sub",
      "//absent": "its package has no folder absent",
      "?ref=absent": "its repository has no branch or tag absent",
      [`?ref=${"0".repeat(39)}1`]: "would not send the commit",
      "?ref=0000001": "has no commit 0000001",
      "/absent": "404",
    };
    for (const [suffix, expected] of Object.entries(cases)) {
      expect.soft(await module(source + suffix), suffix).toContain(expected);
    }
  });

  test("is fetched once for all its folders, and a second run only asks for its refs", async () => {
    const [{ source, server }, cacheFolder] = [await gitHost(), scratch()];
    for (const offline of [false, false, true]) {
      const { module } = review({ cacheFolder, offline });
      expect(await Promise.all([module(source), module(`${source}//sub`)])).toEqual(["third", "sub"]);
    }
    expect(server.requests).toHaveLength(3);
  });

  test("has one name for each package and version", async () => {
    const { source } = await gitHost();
    const results = await Promise.all(
      ["", "//sub", "?ref=v1.0.0"].map((end) => review().sources.module(source + end, undefined)),
    );
    const [whole, sub, tagged] = results.map((result) => result.ok && result.name);
    expect(sub).toBe(whole);
    expect(tagged).toContain("acme/infra@v1.0.0");
  });

  test("keeps its links inside, and leaves its submodules alone", async () => {
    const { source, folder, git, commit, second } = await gitHost();
    const other = await serve({});
    symlinkSync("sub", `${folder}/in`);
    symlinkSync(scratch({ "main.tf": "outside" }), `${folder}/out`);
    commit({ ".gitmodules": `[submodule "vendor"]\npath = vendor\nurl = ${other.url}/vendor.git\n` });
    git("update-index", "--add", "--cacheinfo", `160000,${second},vendor`);
    git("commit", "--message=submodule");
    const { module } = review();
    expect(await module(`${source}//in`)).toBe("sub");
    expect(await module(`${source}//out`)).toContain("has no folder out");
    expect(await module(`${source}//vendor`)).toContain("has no folder vendor");
    expect(other.requests).toEqual([]);
  });

  test("counts towards a limit for all of a review's modules", async () => {
    const { source, git, commit } = await gitHost();
    const content = "#".repeat(2 ** 20);
    commit(Object.fromEntries(Array.from({ length: 60 }, (_, index) => [`${index}.txt`, content])));
    const { module } = review();
    const results = [];
    for (const tag of "abcdefghij") git("tag", tag);
    for (const tag of "abcdefghij") results.push(await module(`${source}?ref=${tag}`));
    const refusal = expect.stringContaining("unpacked modules passed the limit of 512 MiB");
    expect(results).toEqual([...Array(8).fill("third"), refusal, refusal]);
  });

  test("is followed when it has moved, and read over HTTP when its address says SSH", async () => {
    const { server } = await gitHost();
    const old = await serve(redirect(`${server.url}/acme/infra.git/info/refs?service=git-upload-pack`));
    expect(await review().module(`git::${old.url}/old.git`)).toBe("third");
    const mirrors = [["https://localhost", server.url] as const];
    expect(await review({ publicOnly: true, mirrors }).module("git@localhost:acme/infra.git//sub")).toBe("sub");
  });

  test("in a private repository is read with its owner's token, and never served without it", async () => {
    const { source, server } = await gitHost((backend) => (request, response) => {
      if (request.headers.authorization === basic("x-access-token:secret")) backend(request, response);
      else response.writeHead(401).end();
    });
    const cacheFolder = scratch();
    const withToken = (owner: string) =>
      review({ cacheFolder, owner, github: { host: server.host, owner, token: "secret" } });
    expect(await withToken("Acme").module(source)).toBe("third");
    expect(await withToken("acme").module(source)).toBe("third");
    server.requests.length = 0;
    expect(await review({ cacheFolder, owner: "acme" }).module(source)).toContain("401");
    expect(await review({ cacheFolder, owner: "acme", offline: true }).module(source)).toContain("offline");
    expect(await withToken("acm").module(source)).toContain("401");
    expect(await withToken("rival").module(`git::${server.url}/rival/../acme/infra.git`)).toContain("401");
    expect(await withToken("acme").module(`${server.url}/acme/infra.zip`)).toContain("401");
    expect(server.requests.filter(({ authorization }) => authorization)).toEqual([]);
  });

  test("can be what a registry points to", async () => {
    const { source } = await gitHost();
    const { address, mirrors } = await moduleRegistry(`${source}?ref=v1.0.0`);
    expect(await review({ mirrors }).module(`${address}//sub`, "2.0.0")).toBe("sub");
  });
});

async function moduleRegistry(secondSource = "") {
  const pointTo =
    (source: string): RequestListener =>
    (_, response) =>
      response.writeHead(204, { "x-terraform-get": source }).end();
  const versions = ["1.0.0", "1.1.0", "2.0.0"].map((version) => ({ version }));
  const server = await serve({
    "/.well-known/terraform.json": '{"modules.v1": "/api"}',
    "/api/acme/release/helm/versions": JSON.stringify({ modules: [{ versions }] }),
    "/api/acme/release/helm/1.0.0/download": '{"location": "./m.tgz"}',
    "/api/acme/release/helm/1.0.0/m.tgz": tarball({ "main.tf": "1.0.0" }),
    "/api/acme/release/helm/1.1.0/download": pointTo("/tarball//*?archive=tar.gz"),
    "/tarball": tarball({ "acme-abc/main.tf": "1.1.0", "acme-abc/sub/main.tf": "sub of 1.1.0" }),
    "/api/acme/release/helm/2.0.0/download": pointTo(secondSource),
  });
  return {
    server,
    address: `${server.host}/acme/release/helm`,
    mirrors: [[`https://${server.host}`, server.url] as const],
  };
}

describe("a registry module", () => {
  test.each([
    ["", "1.0.0", "1.0.0"],
    ["", "~> 1.0", "1.1.0"],
    ["//sub", "< 2", "sub of 1.1.0"],
    ["", "> 2", "its registry has no version that matches"],
    ["", undefined, "its registry does not say where its files are"],
    ["x", undefined, "404"],
  ])("%j at %j gives %s", async (suffix, version, expected) => {
    const { address, mirrors } = await moduleRegistry();
    expect(await review({ mirrors }).module(address + suffix, version)).toContain(expected);
  });

  test("cannot point to the disk", async () => {
    const { address, mirrors } = await moduleRegistry(`git::file://${scratch()}`);
    expect(await review({ mirrors }).module(address)).toContain("file:// sources are not supported");
  });

  test("serves offline once it was fetched", async () => {
    const [{ address, mirrors, server }, cacheFolder] = [await moduleRegistry(), scratch()];
    await review({ mirrors, cacheFolder }).module(address, "~> 1.0");
    server.requests.length = 0;
    expect(await review({ mirrors, cacheFolder, offline: true }).module(address, "~> 1.0")).toBe("1.1.0");
    expect(server.requests).toEqual([]);
  });
});
