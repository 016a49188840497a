import { generateKeyPairSync } from "node:crypto";
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { readSettings } from "../../src/server/settings.ts";

const key = String(
  generateKeyPairSync("rsa", { modulusLength: 2048 }).privateKey.export({ type: "pkcs1", format: "pem" }),
);
const required = { APP_ID: "12", PRIVATE_KEY: key, WEBHOOK_SECRET: "secret" };

test("three settings are enough, and an empty one counts as unset", () => {
  expect(readSettings({ ...required, PORT: "", REDIS_URL: "", HELMPROOF_ADVISORY: "" })).toMatchObject({
    appId: 12,
    apiUrl: "https://api.github.com",
    port: 3000,
    role: "all",
    redisUrl: undefined,
    metricsPort: undefined,
    advisory: false,
    privateModules: false,
  });
});

test.each([
  [{ GHE_HOST: "git.example.com:8443" }, "https://git.example.com:8443/api/v3", "git.example.com:8443"],
  [{ GHE_HOST: "Acme.ghe.com" }, "https://api.acme.ghe.com", "acme.ghe.com"],
  [{ GHE_HOST: "api.acme.ghe.com" }, "https://api.acme.ghe.com", "acme.ghe.com"],
  [{ GHE_HOST: "acme.ghe.com.example" }, "https://acme.ghe.com.example/api/v3", "acme.ghe.com.example"],
  [{ GHE_HOST: "github.com" }, "https://api.github.com", "github.com"],
  [{ GHE_PROTOCOL: "http" }, "https://api.github.com", "github.com"],
])("%j has its API at %s, and git at %s", (env, apiUrl, gitHost) => {
  expect(readSettings({ ...required, ...env })).toMatchObject({ apiUrl, gitHost });
});

test.each([
  ["base64", Buffer.from(key).toString("base64")],
  ["one line", key.replaceAll("\n", "\\n")],
])("the key may be given as %s", (_, PRIVATE_KEY) => {
  expect(readSettings({ ...required, PRIVATE_KEY }).privateKey).toBe(key);
});

test.each([
  [{ WEBHOOK_SECRET: "" }, "WEBHOOK_SECRET is not set"],
  [{ WEBHOOK_SECRET: "development" }, "WEBHOOK_SECRET is Probot's public default"],
  [{ APP_ID: "my-app" }, "APP_ID is not valid"],
  [{ PRIVATE_KEY: `${key.slice(0, 200)}\n-----END RSA PRIVATE KEY-----` }, "PRIVATE_KEY gives no private key"],
  [{ PRIVATE_KEY: "", PRIVATE_KEY_PATH: "missing.pem" }, "PRIVATE_KEY_PATH gives no private key"],
  [{ GHE_HOST: "https://acme.ghe.com" }, "GHE_HOST is not valid. Give the host alone"],
  [{ PORT: "80.5" }, "PORT is not valid. Give a whole number from 1 to 65535."],
  [{ HELMPROOF_ROLE: "worker" }, "HELMPROOF_ROLE needs a shared queue"],
  [{ HELMPROOF_ADVISORY: "ture" }, "HELMPROOF_ADVISORY is not valid"],
  [{ HELMPROOF_METRICS_PORT: "3000" }, "HELMPROOF_METRICS_PORT is the public port"],
  [{ REDIS_URL: "hunter2@queue:6379" }, /^REDIS_URL is not valid. Give a URL that starts with redis:\S+ or \S+$/],
])("refuses wrong settings, case %#", (env, message) => {
  expect(() => readSettings({ ...required, ...env })).toThrow(message);
});

test("every missing setting is named at once", () => {
  expect(() => readSettings({})).toThrow(/^APP_ID .*\nPRIVATE_KEY .*\nWEBHOOK_SECRET .*$/);
});

test.each([".env.example", "docs/operating.md"])("%s names every setting", (file) => {
  const names = new Set<string | symbol>();
  const spy = (env: Record<string, string>, name: string) => names.add(name) && env[name];
  readSettings(new Proxy(required, { get: spy }));
  const text = readFileSync(file, "utf8");
  expect(names.size).toBeGreaterThan(15);
  expect([...names].filter((name) => !text.includes(String(name)))).toEqual([]);
});
