import { once } from "node:events";
import { Redis } from "ioredis";

const FIRST_CONNECTION_MS = 10_000;

/** Fails if Redis is out of reach now. After that it reconnects for ever, and commands wait meanwhile. */
export async function connectToRedis(url: string): Promise<Redis> {
  const redis = new Redis(url, {
    maxRetriesPerRequest: null,
    retryStrategy: (times) => Math.min(times * 100, 1000),
    keepAlive: 10_000,
    // After a failover, the old primary answers so. The command is sent again on the new connection.
    reconnectOnError: ({ message }) => (message.includes("READONLY") ? 2 : false),
  });
  try {
    await once(redis, "ready", { signal: AbortSignal.timeout(FIRST_CONNECTION_MS) });
    return redis;
  } catch (error) {
    redis.on("error", () => {}).disconnect();
    const cause = error instanceof Error && error.name !== "AbortError" ? error.message : "no answer";
    throw new Error(`Redis at ${new URL(url).host} cannot be used: ${cause}. Start it, or correct REDIS_URL.`);
  }
}
