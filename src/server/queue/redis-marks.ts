import type { Redis } from "ioredis";
import type { Marks } from "./queue.ts";

const keyOf = (name: string): string => `helmproof:mark:${name}`;

export class RedisMarks implements Marks {
  constructor(private readonly redis: Redis) {}

  async set(name: string, ms: number): Promise<void> {
    await this.redis.set(keyOf(name), 1, "PX", ms);
  }

  async claim(name: string, ms: number): Promise<boolean> {
    return (await this.redis.set(keyOf(name), 1, "PX", ms, "NX")) !== null;
  }

  async count(name: string, ms: number): Promise<number> {
    const [count] = await Promise.all([this.redis.incr(keyOf(name)), this.redis.pexpire(keyOf(name), ms)]);
    return count;
  }

  async remaining(name: string): Promise<number> {
    return Math.max(0, await this.redis.pttl(keyOf(name)));
  }

  async clear(name: string): Promise<void> {
    await this.redis.del(keyOf(name));
  }
}
