import { LRUCache } from "lru-cache";
import type { Marks } from "./queue.ts";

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
