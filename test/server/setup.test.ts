import { spawn } from "node:child_process";
import { generateKeyPairSync } from "node:crypto";
import { once } from "node:events";
import { readFileSync, statSync } from "node:fs";
import type { AddressInfo } from "node:net";
import { parseEnv } from "node:util";
import { expect, onTestFinished, test } from "vitest";
import { packageFile } from "../../src/package-root.ts";
import { readSettings, readSetupSettings } from "../../src/server/settings.ts";
import { registrationServer } from "../../src/server/setup/registration.ts";
import { endProcess, freePort, until } from "../support/processes.ts";
import { serve } from "../support/sources/http.ts";
import { proxyTo } from "../support/sources/proxy.ts";
import { lacks, scratch } from "../support/sources/setup.ts";

const pem = generateKeyPairSync("rsa", { modulusLength: 2048 }).privateKey.export({ type: "pkcs1", format: "pem" });
const APP = JSON.stringify({ id: 12, pem, webhook_secret: "signing", html_url: "https://git.test/apps/helmproof" });
const JSON_TYPE = { "content-type": "application/json" };

/** What the page's form would post, and where. */
async function formAt(port: number) {
  const page = await (await fetch(`http://127.0.0.1:${port}/`)).text();
  const [action, manifest = ""] = ["action", "value"].map((name) =>
    new RegExp(`${name}="([^"]*)"`).exec(page)?.[1]?.replace(/&#(\d+);/g, (_, code) => String.fromCharCode(code)),
  );
  return { action, manifest: JSON.parse(manifest) };
}

test("setup takes no relay of its own accord", () => {
  expect(() => readSetupSettings({})).toThrow(/^HELMPROOF_PUBLIC_URL is not set.*WEBHOOK_PROXY_URL.*third party/);
});

test.skipIf(lacks("openssl")).each([
  [{ HELMPROOF_PUBLIC_URL: "https://app.test/" }, "https://app.test/api/github/webhooks", undefined],
  [{ WEBHOOK_PROXY_URL: "https://relay.test/channel" }, "https://relay.test/channel", "https://relay.test/channel"],
])("setup with %j registers an App that serve can run as", async (choice, url, webhookProxy) => {
  const github = await serve({
    "/api/v3/app-manifests/right/conversions": (_, response) => response.writeHead(201, JSON_TYPE).end(APP),
  });
  const { host, tunnels, env: proxy } = await proxyTo(github.host);
  const example = readFileSync(packageFile(".env.example"), "utf8");
  const [cwd, port] = [scratch({ ".env": example }), await freePort()];
  const env = { ...choice, ...proxy, GHE_HOST: host, HOST: "127.0.0.1", PORT: String(port) };
  const child = spawn(process.execPath, [packageFile("bin/helmproof.js"), "setup"], { cwd, env });
  onTestFinished(() => endProcess(child, "SIGKILL"));
  const ended = once(child, "close");
  let output = "";
  for (const stream of [child.stdout, child.stderr]) stream.on("data", (chunk) => (output += chunk));
  await until("the page", () => output.includes(`localhost:${port}`));

  const { action, manifest } = await formAt(port);
  expect(action).toBe(`https://${host}/settings/apps/new`);
  expect(manifest).toMatchObject({ hook_attributes: { url }, public: false, default_permissions: { checks: "write" } });
  await fetch(`http://127.0.0.1:${port}/registered/guess?code=right`);
  expect(github.requests).toEqual([]);
  expect((await fetch(`${manifest.redirect_url}?code=wrong`)).status).toBe(500);
  const { headers } = await fetch(`${manifest.redirect_url}?code=right`, { redirect: "manual" });
  expect(headers.get("location")).toBe("https://git.test/apps/helmproof/installations/new");
  expect(await ended).toEqual([0, null]);

  const saved = readFileSync(`${cwd}/.env`, "utf8");
  expect(saved.startsWith(example)).toBe(true);
  expect(statSync(`${cwd}/.env`).mode & 0o777).toBe(0o600);
  expect(readSettings({ ...parseEnv(saved) })).toMatchObject({
    ...{ appId: 12, privateKey: pem, webhookSecret: "signing" },
    ...{ apiUrl: `https://${host}/api/v3`, webhookProxy },
  });
  expect([...tunnels]).toEqual([host]);
  expect(output).not.toMatch(/wrong|signing/);
});

test("on GHE.com, the form goes to the subdomain and the code to its API host", async () => {
  const settings = readSetupSettings({
    GHE_HOST: "acme.ghe.com",
    GH_ORG: "infra",
    HELMPROOF_PUBLIC_URL: "https://app.test",
  });
  const asked: string[] = [];
  const answer = async (url: string) => {
    asked.push(url);
    return new Response(APP, { status: 201, headers: JSON_TYPE });
  };
  const server = registrationServer({ ...settings, manifest: {}, fetch: answer, save: () => {} });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  const { action, manifest } = await formAt((server.address() as AddressInfo).port);
  await fetch(`${manifest.redirect_url}?code=right`, { redirect: "manual" });
  expect(action).toBe("https://acme.ghe.com/organizations/infra/settings/apps/new");
  expect(asked).toEqual(["https://api.acme.ghe.com/app-manifests/right/conversions"]);
});
