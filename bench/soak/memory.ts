import type { ServerProcess } from "../../test/support/server-process.ts";
import { quantile } from "../measure.ts";

const SAMPLE_MS = 1000;
/** In a shorter life, warming up is all that shows. */
const SAMPLES_TO_JUDGE = 60;
/** A heap that is collected now and then moves by this much without any leak. */
const FLAT_RATIO = 1.25;

export interface MemoryUse {
  /** The median resident megabytes in each quarter of the process's last life, with its analysts. */
  readonly quarters: readonly number[];
  /** Compares the last quarter with the second. The first is for warming up. */
  readonly verdict: "flat" | "growing" | "too short to judge";
}

/** Samples until the returned function is called. */
export function watchMemory(server: ServerProcess): () => MemoryUse {
  let pid = server.pid;
  let samples: number[] = [];
  const timer = setInterval(async () => {
    const metrics = await server.metrics().catch(() => undefined);
    const bytes = Number(metrics?.process_resident_memory_bytes) + Number(metrics?.helmproof_analysts_resident_bytes);
    if (server.pid !== pid) [pid, samples] = [server.pid, []];
    else if (bytes) samples.push(Math.round(bytes / 1e6));
  }, SAMPLE_MS).unref();

  return () => {
    clearInterval(timer);
    const size = samples.length / 4;
    const quarters = [0, 1, 2, 3].map((index) => quantile(samples.slice(index * size, (index + 1) * size), 0.5));
    const [, second = 0, , last = Number.NaN] = quarters;
    if (samples.length < SAMPLES_TO_JUDGE) return { quarters, verdict: "too short to judge" };
    return { quarters, verdict: last <= second * FLAT_RATIO ? "flat" : "growing" };
  };
}
