import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { pullEvent } from "../../stand-in/events.ts";
import { freePort } from "../support/processes.ts";
import { clean, completedCheck } from "../support/releases.ts";
import { scene } from "../support/running-app.ts";
import { ServerProcess } from "../support/server-process.ts";

test.each([
  [{ WEBHOOK_SECRET: undefined }, "WEBHOOK_SECRET is not set"],
  [{ APP_ID: undefined }, "APP_ID is not set"],
  [{ PRIVATE_KEY: undefined }, "PRIVATE_KEY is not set"],
  [{ HELM_BIN: "/nonexistent/helm" }, "HELM_BIN is /nonexistent/helm"],
  [{ HELMPROOF_CACHE_MB: "lots" }, "HELMPROOF_CACHE_MB must be"],
])("refuses to start with %o", async (env, message) => {
  const { github, startServer } = await scene();
  await expect(startServer(env)).rejects.toThrow(new RegExp(`^Exit 2: .*${message}`));
  expect(github.calls).toEqual([]);
});

test("refuses to start without its Redis, and keeps the password to itself", async () => {
  const { startServer, output } = await scene();
  const host = `127.0.0.1:${await freePort()}`;
  await expect(startServer({ REDIS_URL: `redis://:hunter2@${host}` })).rejects.toThrow(`Redis at ${host} cannot be`);
  expect(output()).not.toContain("hunter2");
});

test("ends with a clear message if its port is taken", async () => {
  const { github, startServer } = await scene();
  await expect(startServer({ PORT: new URL(github.apiUrl).port })).rejects.toThrow(/^Exit 2: .*already in use/s);
});

test("reads .env, where the environment has no value", async () => {
  const { github, newPull, deliver } = await scene();
  const { PRIVATE_KEY, ...rest } = github.env;
  const server = await ServerProcess.create(rest);
  onTestFinished(() => server.dispose());
  writeFileSync(join(server.folder, ".env"), `PRIVATE_KEY=${JSON.stringify(PRIVATE_KEY)}\r\nWEBHOOK_SECRET=other\r\n`);
  github.webhooks.url = (await server.start()).webhookUrl;
  const pull = newPull(clean());
  await deliver(pullEvent(pull, "opened"));
  expect((await completedCheck(pull)).conclusion).toBe("success");
});
