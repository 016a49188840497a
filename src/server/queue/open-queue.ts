import type { Logger } from "pino";
import { MemoryQueue } from "./memory-queue.ts";
import type { Queue } from "./queue.ts";

/** `onReconnect` is called when Redis is back after an outage, which may have cost it its data. */
export async function openQueue(
  redisUrl: string | undefined,
  log: Logger,
  onReconnect: (queue: Queue) => void,
): Promise<Queue> {
  if (!redisUrl) return new MemoryQueue();
  const [{ connectToRedis }, { RedisQueue }] = await Promise.all([
    import("./redis-connection.ts"),
    import("./redis-queue.ts"),
  ]);
  const redis = await connectToRedis(redisUrl);
  const queue = new RedisQueue(redis, log);
  const onOutage = (): void => {
    log.warn("Redis is out of reach; jobs wait in memory");
    redis.once("ready", () => {
      log.info("Redis is back");
      redis.once("reconnecting", onOutage);
      onReconnect(queue);
    });
  };
  redis.once("reconnecting", onOutage);
  return queue;
}
