import { availableParallelism } from "node:os";
import PQueue from "p-queue";
import type { AnalysisJob, LoadBlobs } from "../../github/read/job.ts";
import { LIMITS } from "../../limits.ts";
import type { Report } from "../../report/report.ts";
import type { SourceSettings } from "../../sources/settings.ts";
import { Analyst } from "./analyst.ts";

export interface AnalystLimits {
  readonly threads: number;
  /** For one analysis. */
  readonly seconds: number;
  /** For one thread's heap. */
  readonly megabytes: number;
}

export function defaultAnalystLimits(): AnalystLimits {
  // Two at least, so that one slow analysis holds up no other. Each runs several helm processes of its own.
  const threads = Math.min(Math.max(2, Math.floor(availableParallelism() / 2)), 4);
  return { threads, seconds: LIMITS.analysisSeconds, megabytes: LIMITS.analysisHeapMegabytes };
}

/** Runs analyses apart from the server. Analysts are kept, since compiled code and caches make the next one fast. */
export class Analysts {
  readonly #line: PQueue;
  readonly #all = new Set<Analyst>();
  /** The one that was used last is at the end. */
  readonly #idle: Analyst[] = [];
  readonly #unfinished = new Map<string, number>();

  constructor(
    private readonly helmBinary: string,
    private readonly limits: AnalystLimits = defaultAnalystLimits(),
  ) {
    this.#line = new PQueue({ concurrency: limits.threads });
    this.#idle.push(this.#start());
  }

  /** Rejects with an error whose message is safe to show, or with the signal's reason. */
  async analyse(
    job: AnalysisJob,
    loadBlobs: LoadBlobs,
    { sources, signal }: { sources: SourceSettings; signal?: AbortSignal },
  ): Promise<Report> {
    // An owner's first analysis passes another owner's tenth.
    const priority = -this.#count(job.owner, 1);
    const run = async (): Promise<Report> => {
      const analyst = this.#take();
      try {
        const order = { job, settings: { helmBinary: this.helmBinary, sources } };
        return await analyst.run(order, loadBlobs, this.limits.seconds, signal);
      } finally {
        this.#idle.push(analyst);
      }
    };
    // The signal frees the caller at once, but the place in the pool only when the thread is free.
    const turn = this.#line.add(async () => (signal?.aborted ? Promise.reject(signal.reason) : run()), { priority });
    return untilAborted(turn, signal).finally(() => this.#count(job.owner, -1));
  }

  /** As of the end of each one's last analysis. */
  get residentBytes(): number {
    return [...this.#all].reduce((sum, analyst) => sum + (analyst.isAlive ? analyst.residentBytes : 0), 0);
  }

  async close(): Promise<void> {
    this.#line.clear();
    await Promise.all([...this.#all].map((analyst) => analyst.terminate()));
  }

  #take(): Analyst {
    const analyst = this.#idle.pop();
    if (!analyst) return this.#start();
    if (analyst.isAlive) return analyst;
    this.#all.delete(analyst);
    return this.#take();
  }

  #start(): Analyst {
    const analyst = new Analyst(this.limits.megabytes);
    this.#all.add(analyst);
    return analyst;
  }

  #count(owner: string, step: number): number {
    const count = (this.#unfinished.get(owner) ?? 0) + step;
    if (count > 0) this.#unfinished.set(owner, count);
    else this.#unfinished.delete(owner);
    return count;
  }
}

function untilAborted<T>(work: Promise<T>, signal: AbortSignal | undefined): Promise<T> {
  return new Promise((resolve, reject) => {
    const onAbort = (): void => reject(signal?.reason);
    signal?.addEventListener("abort", onAbort);
    work.then(resolve, reject).finally(() => signal?.removeEventListener("abort", onAbort));
  });
}
