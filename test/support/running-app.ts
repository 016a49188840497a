import { type IncomingMessage, request, type ServerResponse } from "node:http";
import { expect, onTestFailed, onTestFinished } from "vitest";
import { pullEvent, type WebhookEvent } from "../../stand-in/events.ts";
import type { Files } from "../../stand-in/git.ts";
import type { PullOptions } from "../../stand-in/pull.ts";
import { startCheckedStandIn } from "./openapi.ts";
import { until } from "./processes.ts";
import { RedisServer } from "./redis.ts";
import { PLATFORM } from "./releases.ts";
import { type Env, ServerProcess } from "./server-process.ts";
import { serve } from "./sources/http.ts";

/** A checked stand-in, and real servers that are its App. Call `close` at the end. */
export async function startScene() {
  const { github, problems } = await startCheckedStandIn();
  const servers: ServerProcess[] = [];
  let repositories = 0;

  const deliver = async (event: WebhookEvent) => expect((await github.webhooks.deliver(event)).status).toBe(200);
  /** In a repository of a new owner, so that no test waits for another's throttle. */
  const newPull = (files: Files, options: PullOptions = {}) =>
    github.createRepository(`owner${++repositories}/infra`, PLATFORM).openPull(files, options);

  return {
    github,
    deliver,
    newPull,
    async openPull(files: Files, options: PullOptions = {}) {
      const pull = newPull(files, options);
      await deliver(pullEvent(pull, "opened"));
      return pull;
    },
    /** Webhooks go to the last one that takes them. */
    async startServer(env: Env = {}) {
      const server = await ServerProcess.create({ ...github.env, ...env });
      servers.push(server);
      if (env.HELMPROOF_ROLE !== "worker") github.webhooks.url = server.webhookUrl;
      await server.start();
      if (env.HELMPROOF_ROLE !== "web") await caughtUp(server, servers);
      return server;
    },
    /** Holds the next such call. Resolves when it has come, with the function that lets it go. */
    hold(call: RegExp) {
      return new Promise<() => void>((arrived) => github.faults.before(call, () => new Promise<void>(arrived)));
    },
    /** A host for GHE_HOST that passes on to the stand-in whatever `intercept` does not answer. */
    async inFront(intercept: (request: IncomingMessage, response: ServerResponse) => unknown) {
      const { host } = await serve((incoming, response) => {
        if (intercept(incoming, response)) return;
        const options = { method: incoming.method, headers: incoming.headers };
        const forward = request(`http://${github.host}${incoming.url}`, options, (answer) =>
          answer.pipe(response.writeHead(Number(answer.statusCode), answer.headers)),
        );
        incoming.pipe(forward.on("error", () => response.destroy()));
      });
      return host;
    },
    output: () => servers.map((server) => server.output).join("\n"),
    async close() {
      await Promise.all(servers.map((server) => server.dispose()));
      await github.close();
      expect(problems).toEqual([]);
    },
  };
}

/** After this, only a webhook can bring a new pull request to the App's notice. */
async function caughtUp(server: ServerProcess, all: ServerProcess[]) {
  const since = String(server.logs("ready").at(-1)?.time);
  await until("the catch-up", () => all.some((one) => one.logs("catching up").some(({ time }) => `${time}` >= since)));
}

/** For one test. */
export async function scene() {
  const started = await startScene();
  onTestFinished(() => started.close());
  onTestFailed(() => console.error(started.output()));
  return started;
}

export async function redisForTest(...flags: string[]) {
  const redis = await RedisServer.create(...flags);
  onTestFinished(() => redis.kill());
  return redis;
}

export const idle = (server: ServerProcess) => until("an empty queue", () => server.isIdle());
