import { Redis } from "ioredis";
import { atMost } from "../at-most.ts";

const PATIENCE_MS = 10_000;

/**
 * Fails if Redis refuses the login, or stays out of reach for ten seconds (or at once, without `waits`).
 * After that it reconnects for ever, and commands wait meanwhile.
 */
export async function connectToRedis(url: string, { waits = true } = {}): Promise<Redis> {
  const redis = new Redis(url, {
    maxRetriesPerRequest: null,
    retryStrategy: (times) => Math.min(times * 100, 1000),
    keepAlive: 10_000,
    // After a failover, the old primary answers so. The command is sent again on the new connection.
    reconnectOnError: ({ message }) => (message.includes("READONLY") ? 2 : false),
  });
  let cause = "no answer";
  const settled = new Promise<boolean>((resolve) => {
    redis.once("ready", () => resolve(true));
    redis.on("error", ({ name, message }) => {
      cause = message || name;
      if (!waits || name === "ReplyError") resolve(false);
    });
  });
  if (await atMost(PATIENCE_MS, settled)) return redis;
  redis.disconnect();
  throw new Error(`Redis at ${new URL(url).host} cannot be used: ${cause}. Start it, or correct REDIS_URL.`);
}
