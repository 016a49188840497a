import type { Redis } from "ioredis";
import { LRUCache } from "lru-cache";

/** Named marks that expire. Every process that shares the queue sees the same ones. */
export interface Marks {
  set(name: string, ms: number): Promise<void>;
  /** Sets a mark that is absent, and says whether it was. */
  claim(name: string, ms: number): Promise<boolean>;
  /** Sets a mark, and says how often that was done since it was last absent. */
  count(name: string, ms: number): Promise<number>;
  /** In milliseconds, and 0 if the mark is absent. */
  remaining(name: string): Promise<number>;
  clear(name: string): Promise<void>;
}

export class MemoryMarks implements Marks {
  readonly #marks = new LRUCache<string, number>({ max: 50_000, ttlResolution: 0 });

  async set(name: string, ms: number): Promise<void> {
    this.#marks.set(name, 1, { ttl: ms });
  }

  async claim(name: string, ms: number): Promise<boolean> {
    if (this.#marks.has(name)) return false;
    this.#marks.set(name, 1, { ttl: ms });
    return true;
  }

  async count(name: string, ms: number): Promise<number> {
    const count = (this.#marks.get(name) ?? 0) + 1;
    this.#marks.set(name, count, { ttl: ms });
    return count;
  }

  async remaining(name: string): Promise<number> {
    return Math.max(0, Math.ceil(this.#marks.getRemainingTTL(name)));
  }

  async clear(name: string): Promise<void> {
    this.#marks.delete(name);
  }
}

const redisKey = (name: string): string => `helmproof:mark:${name}`;

export class RedisMarks implements Marks {
  constructor(private readonly redis: Redis) {}

  async set(name: string, ms: number): Promise<void> {
    await this.redis.set(redisKey(name), 1, "PX", ms);
  }

  async claim(name: string, ms: number): Promise<boolean> {
    return (await this.redis.set(redisKey(name), 1, "PX", ms, "NX")) !== null;
  }

  async count(name: string, ms: number): Promise<number> {
    const [count] = await Promise.all([this.redis.incr(redisKey(name)), this.redis.pexpire(redisKey(name), ms)]);
    return count;
  }

  async remaining(name: string): Promise<number> {
    return Math.max(0, await this.redis.pttl(redisKey(name)));
  }

  async clear(name: string): Promise<void> {
    await this.redis.del(redisKey(name));
  }
}
