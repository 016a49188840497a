import { setTimeout as sleep } from "node:timers/promises";
import type { StandIn } from "../../stand-in/stand-in.ts";
import { RedisServer } from "../../test/support/redis.ts";
import { ServerProcess } from "../../test/support/server-process.ts";

const OUTAGE_MS = 2000;

export interface Deployment {
  /** The first one takes the webhooks. */
  readonly servers: ReadonlyMap<string, ServerProcess>;
  /** Each is set off once that share of the events has been sent. */
  readonly disasters: readonly { readonly after: number; strike(): Promise<unknown> }[];
  /** Whether a disaster leaves webhooks unanswered. */
  readonly missesWebhooks: boolean;
  close(): Promise<unknown>;
}

export async function singleProcess(github: StandIn): Promise<Deployment> {
  const server = await ServerProcess.create(github.env);
  return {
    servers: new Map([["process", server]]),
    disasters: [{ after: 0.3, strike: () => killAndRestart(server) }],
    missesWebhooks: true,
    close: () => server.dispose(),
  };
}

export async function twoWorkers(github: StandIn): Promise<Deployment> {
  const redis = await RedisServer.create();
  const create = (HELMPROOF_ROLE: string) =>
    ServerProcess.create({ ...github.env, REDIS_URL: redis.url, HELMPROOF_ROLE });
  const [web, first, second] = [await create("web"), await create("worker"), await create("worker")];
  const restartRedis = async (): Promise<void> => {
    await redis.kill();
    await sleep(OUTAGE_MS);
    await redis.start();
  };
  return {
    servers: new Map(Object.entries({ web, "worker 1": first, "worker 2": second })),
    disasters: [
      { after: 0.3, strike: () => killAndRestart(first) },
      { after: 0.65, strike: restartRedis },
    ],
    missesWebhooks: false,
    close: () => Promise.all([web.dispose(), first.dispose(), second.dispose(), redis.kill()]),
  };
}

async function killAndRestart(server: ServerProcess): Promise<void> {
  await server.stop("SIGKILL");
  await sleep(OUTAGE_MS);
  await server.start();
}
