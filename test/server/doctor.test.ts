import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { afterEach, expect, onTestFinished, test, vi } from "vitest";
import { doctor } from "../../src/server/doctor.ts";
import { pullEvent } from "../../stand-in/events.ts";
import { freePort } from "../support/processes.ts";
import { redisProgram } from "../support/redis.ts";
import { clean } from "../support/releases.ts";
import { redisForTest, scene } from "../support/running-app.ts";
import { scratchFolder } from "../support/scratch-folder.ts";
import { type Env, helmBinary } from "../support/server-process.ts";
import { serve } from "../support/sources/http.ts";

afterEach(() => vi.unstubAllEnvs());

/** What is not ok, by name. A developer's own .env must play no part. */
async function complaints(env: Env) {
  vi.spyOn(process, "loadEnvFile").mockReturnValue();
  const all = { HELM_BIN: await helmBinary(), HELMPROOF_CACHE: scratchFolder(), REDIS_URL: "", ...env };
  for (const [name, value] of Object.entries(all)) vi.stubEnv(name, value);
  const checks = (await doctor()).filter(({ status }) => status !== "ok");
  return Object.fromEntries(checks.map((check) => [check.name, `${check.status}: ${check.detail} ${check.remedy}`]));
}

async function installed() {
  const app = await scene();
  app.github.webhooks.url = `http://127.0.0.1:${await freePort()}/api/github/webhooks`;
  return { ...app, pull: app.newPull(clean()) };
}

test("a sound set-up has no complaint", async () => {
  expect(await complaints((await installed()).github.env)).toEqual({});
});

test("missing settings are named, and helm is still looked for", async () => {
  const found = await complaints({ APP_ID: "", PRIVATE_KEY: "", WEBHOOK_SECRET: "", HELM_BIN: "/nonexistent/helm" });
  expect(Object.keys(found)).toEqual(["APP_ID", "PRIVATE_KEY", "WEBHOOK_SECRET", "helm"]);
  expect(found.APP_ID).toContain("npm run setup");
});

test("another App's key is told from a network fault", async () => {
  const [{ github }, other] = [await installed(), await scene()];
  expect(await complaints({ ...github.env, PRIVATE_KEY: other.github.env.PRIVATE_KEY })).toEqual({
    GitHub: expect.stringContaining("belong to one App"),
  });
  expect(await complaints({ ...github.env, GHE_HOST: `127.0.0.1:${await freePort()}` })).toEqual({
    GitHub: expect.stringContaining("Check GHE_HOST"),
  });
});

test("a webhook that failed is pointed out", async () => {
  const { github, pull } = await installed();
  await github.webhooks.deliver(pullEvent(pull, "opened"));
  expect(await complaints(github.env)).toEqual({ Webhook: expect.stringContaining("that GitHub can reach it") });
});

test("missing permissions and events, and a wrong webhook URL, are each named", async () => {
  const permissions = { metadata: "read", contents: "read", pull_requests: "write", checks: "read" };
  const answers: Record<string, object> = {
    "/api/v3/app": { slug: "helmproof", permissions, events: ["pull_request", "check_run"] },
    "/api/v3/app/hook/config": { url: "https://helmproof.example.com/" },
    "/api/v3/app/installations?per_page=100": [{ id: 1, account: { login: "acme" }, permissions }],
  };
  const { host } = await serve(({ url = "" }, response) => {
    response.writeHead(200, { "content-type": "application/json" }).end(JSON.stringify(answers[url]));
  });
  expect(await complaints({ ...(await scene()).github.env, GHE_HOST: host })).toEqual({
    Permissions: expect.stringContaining("problem: The App lacks checks: write, merge_queues: read."),
    Events: expect.stringContaining("problem: The App does not get check_suite, merge_group."),
    Webhook: expect.stringContaining("/api/github/webhooks"),
    Installations: expect.stringContaining("missing at acme"),
  });
});

test("calls to GitHub go through HTTPS_PROXY", async () => {
  const { github } = await installed();
  const asked: unknown[] = [];
  const proxy = createServer().on("connect", ({ url }, socket) => {
    asked.push(url);
    socket.end("HTTP/1.1 403 Forbidden\r\n\r\n");
  });
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void proxy.close());
  const address = `http://127.0.0.1:${(proxy.address() as AddressInfo).port}`;
  const env = { HTTPS_PROXY: address, https_proxy: address, NO_PROXY: "", no_proxy: "" };
  expect(Object.keys(await complaints({ ...github.env, GHE_PROTOCOL: "https", ...env }))).toEqual(["GitHub"]);
  expect(asked).toEqual([github.host]);
});

test.skipIf(!redisProgram)("Redis must answer, take the password, and evict nothing", async () => {
  const { github } = await installed();
  const [sound, evicting] = [await redisForTest(), await redisForTest("--maxmemory-policy", "allkeys-lru")];
  const locked = await redisForTest("--requirepass", "right");
  const queueAt = async (REDIS_URL: string) => (await complaints({ ...github.env, REDIS_URL })).Queue;
  expect(await queueAt(sound.url)).toBeUndefined();
  expect(await queueAt(evicting.url)).toContain("Set maxmemory-policy to noeviction");
  expect(await queueAt(locked.url.replace("//", "//:wrong@"))).toContain("WRONGPASS");
  await sound.kill();
  expect(await queueAt(sound.url)).toContain("ECONNREFUSED");
});
