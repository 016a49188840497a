import pLimit from "p-limit";
import { UnreachableError } from "../error.ts";

const PARALLEL_REQUESTS = 6;
const TICKS_PER_TIMEOUT = 10;
/** How many timeouts one answer may take in all, however steadily it drips. */
const TIMEOUTS_PER_ANSWER = 6;
/** How many timeouts a host's silences may add up to, if each is just short enough. */
const TIMEOUTS_OF_SILENCE = 3;

/** The requests to one host. Once one of them runs out of time, all fail at once, so the host costs one wait. */
export class Host {
  readonly #name: string;
  readonly #timeoutMs: number;
  readonly #limit = pLimit(PARALLEL_REQUESTS);
  readonly #givenUp = new AbortController();
  #silentTicks = 0;

  constructor(name: string, timeoutMs: number) {
    this.#name = name;
    this.#timeoutMs = timeoutMs;
  }

  /** The exchange calls `heard` whenever something arrives. */
  run<T>(exchange: (signal: AbortSignal, heard: () => void) => Promise<T>): Promise<T> {
    return this.#limit(async () => {
      const { signal } = this.#givenUp;
      signal.throwIfAborted();
      const own = new AbortController();
      const abort = (): void => own.abort(signal.reason);
      const aborted = new Promise<never>((_, reject) =>
        own.signal.addEventListener("abort", () => reject(signal.reason)),
      );
      signal.addEventListener("abort", abort);
      const watch = this.#watch();
      try {
        return await Promise.race([aborted, exchange(own.signal, watch.heard)]);
      } finally {
        watch.stop();
        signal.removeEventListener("abort", abort);
      }
    });
  }

  /** Counts ticks and not the clock, so that time in which this thread was busy is not held against the host. */
  #watch(): { heard(): void; stop(): void } {
    const seconds = this.#timeoutMs / 1000;
    let ticks = 0;
    let lastHeard = 0;
    const timer = setInterval(() => {
      // Requests that wait side by side share one wait.
      if (lastHeard < ticks) this.#silentTicks += 1 / this.#limit.activeCount;
      ticks += 1;
      if (ticks - lastHeard >= TICKS_PER_TIMEOUT) this.#giveUp(`did not answer within ${seconds} s`);
      if (ticks >= TICKS_PER_TIMEOUT * TIMEOUTS_PER_ANSWER) this.#giveUp("was too slow to send its answer");
      if (this.#silentTicks >= TICKS_PER_TIMEOUT * TIMEOUTS_OF_SILENCE) this.#giveUp("was too slow, time after time");
    }, this.#timeoutMs / TICKS_PER_TIMEOUT);
    return {
      heard: () => {
        lastHeard = ticks;
      },
      stop: () => clearInterval(timer),
    };
  }

  #giveUp(why: string): void {
    this.#givenUp.abort(new UnreachableError(`${this.#name} ${why}`));
  }
}
