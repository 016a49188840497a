import { setTimeout as sleep } from "node:timers/promises";

/** Waits for a promise, but not for longer than this. The work itself goes on. */
export async function atMost<T>(ms: number, work: Promise<T>): Promise<T | undefined> {
  const timer = new AbortController();
  try {
    return await Promise.race([work, sleep(ms, undefined, { signal: timer.signal })]);
  } finally {
    timer.abort();
  }
}
