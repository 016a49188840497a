import { createHash } from "node:crypto";
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { dirname, join } from "node:path";
import { create } from "tar";
import { expect, onTestFinished, test, vi } from "vitest";
import { PLATFORM } from "../../src/helm/binary/release.ts";
import { ensureHelm } from "../../src/helm/binary.ts";
import { temporaryFolder } from "../support/charts.ts";

function writeProgram(path, script) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, `#!/bin/sh\n${script}\n`, { mode: 0o755 });
  return path;
}

/** A machine with an empty `PATH`, whose official release is served on loopback. */
async function machine() {
  const home = temporaryFolder();
  writeProgram(join(home, PLATFORM, "helm"), "echo official");
  const archive = create({ cwd: home, gzip: true, sync: true }, [PLATFORM]).read();
  const [requests, announced] = [[], []];
  const server = createServer((request, response) => {
    requests.push(request.url);
    response.writeHead(request.url === `/helm-v3.19.0-${PLATFORM}.tar.gz` ? 200 : 404).end(archive);
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  onTestFinished(() => server.close());
  const checksums = { [PLATFORM]: createHash("sha256").update(archive).digest("hex") };
  const settings = {
    cacheFolder: join(home, "cache"),
    offline: false,
    announce: (message) => announced.push(message),
    env: { PATH: join(home, "bin") },
    release: { version: "3.19.0", url: `http://127.0.0.1:${server.address().port}`, checksums },
  };
  return { settings, requests, announced, program: (name, script) => writeProgram(join(home, "bin", name), script) };
}

test("HELM_BIN comes first, as a path or a name", async () => {
  const { settings, program } = await machine();
  program("helm", "printf v3.19.0");
  const chosen = program("other", "");
  const withBin = (HELM_BIN) => ensureHelm({ ...settings, env: { ...settings.env, HELM_BIN } });
  expect([await withBin(chosen), await withBin("other")]).toEqual([chosen, chosen]);
  await expect(withBin(dirname(chosen))).rejects.toThrow("which is not a program");
});

test.each(["v3.18.5", "v3.18.10", "v3.19.0+conda-forge", "v3.19.4"])("takes %s from PATH", async (version) => {
  const { settings, program } = await machine();
  const helm = program("helm", `printf ${version}`);
  expect(await ensureHelm(settings)).toBe(helm);
});

test.each(["v3.18.4", "v3.20.0", "v4.2.0", "; exit 1"])(
  "passes over %s, and offline says what to do",
  async (version) => {
    const { settings, program, requests } = await machine();
    program("helm", `printf ${version}`);
    await expect(ensureHelm({ ...settings, offline: true })).rejects.toThrow(/is not helm 3\.18\.5.*set HELM_BIN/);
    expect(requests).toEqual([]);
  },
);

test("installs the official release once, says so, and then works offline", async () => {
  const { settings, requests, announced } = await machine();
  const helm = await ensureHelm(settings);
  expect(readFileSync(helm, "utf8")).toContain("official");
  expect(await ensureHelm({ ...settings, offline: true })).toBe(helm);
  expect([requests.length, announced]).toEqual([1, [expect.stringContaining("Installing helm 3.19.0")]]);
});

test("installs that run at once all get a whole helm, and leave nothing else", async () => {
  const { settings } = await machine();
  const [helm, ...others] = await Promise.all([1, 2, 3].map(() => ensureHelm(settings)));
  expect([others, readdirSync(dirname(helm))]).toEqual([[helm, helm], ["helm"]]);
});

test.each([
  [{ checksums: { [PLATFORM]: "0".repeat(64) } }, "wrong checksum"],
  [{ checksums: {} }, "no known release"],
  [{ version: "0.0.0" }, "answered 404"],
])("keeps nothing of a release with %j", async (change, cause) => {
  const { settings } = await machine();
  await expect(ensureHelm({ ...settings, release: { ...settings.release, ...change } })).rejects.toThrow(cause);
  expect(readdirSync(settings.cacheFolder, { recursive: true })).toHaveLength(1);
});

test("prefers conda-forge where micromamba or conda is present", async () => {
  const { settings, program, requests } = await machine();
  program("conda", '/bin/mkdir -p "$5/bin" && echo "$@" > "$5/bin/helm"');
  expect(readFileSync(await ensureHelm(settings), "utf8")).toMatch(/--channel conda-forge .*kubernetes-helm=3\.19\.0/);
  expect(requests).toEqual([]);
});

test("turns to the official release if conda fails", async () => {
  const { settings, program } = await machine();
  program("micromamba", "exit 1");
  expect(readFileSync(await ensureHelm(settings), "utf8")).toContain("official");
});

test("installs into a temporary folder if the cache cannot be written", async () => {
  const { settings, announced } = await machine();
  writeFileSync(settings.cacheFolder, "");
  const temporary = temporaryFolder();
  vi.stubEnv("TMPDIR", temporary);
  onTestFinished(() => vi.unstubAllEnvs());
  const helm = await ensureHelm(settings);
  expect([dirname(dirname(helm)), readFileSync(helm, "utf8")]).toEqual([
    temporary,
    expect.stringContaining("official"),
  ]);
  expect(announced.at(-1)).toContain("for this run alone");
});

test("a damaged copy of its own is installed again", async () => {
  const { settings, requests } = await machine();
  writeFileSync(await ensureHelm(settings), "");
  await ensureHelm(settings);
  expect(requests).toHaveLength(2);
});
