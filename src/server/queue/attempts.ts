import { atMost } from "../at-most.ts";
import { type Job, jobKey, supersedes } from "./job.ts";
import type { Attempt, Handler, Retry } from "./queue.ts";

/** How long a stopped job may take to notice. A write that is on its way is never cut off. */
const HAND_BACK_MS = 5000;

/** The jobs that this process is running, and the means to stop them. */
export class Attempts {
  readonly #running = new Map<Attempt, Job>();

  async run(job: Job, handler: Handler, guard: Pick<Attempt, "deaths" | "confirm">): Promise<Retry | undefined> {
    const controller = new AbortController();
    const attempt: Attempt = { ...guard, signal: controller.signal, stop: (cause) => controller.abort(cause) };
    this.#running.set(attempt, job);
    try {
      return await handler(job, attempt);
    } finally {
      this.#running.delete(attempt);
    }
  }

  /** Stops the job, if any, that this one makes pointless. */
  supersede(later: Job): void {
    for (const [attempt, job] of this.#running) {
      if (jobKey(job) === jobKey(later) && supersedes(later, job)) attempt.stop("superseded");
    }
  }

  disown(lost: Job): void {
    for (const [attempt, job] of this.#running) if (job === lost) attempt.stop("lock-lost");
  }

  /** Waits for the work to end. After `drainMs` it calls `onTimeout`, and stops what still runs. */
  async drain(finished: Promise<unknown>, drainMs: number, onTimeout?: () => void): Promise<void> {
    await atMost(drainMs, finished);
    onTimeout?.();
    for (const attempt of this.#running.keys()) attempt.stop("shutdown");
    await atMost(HAND_BACK_MS, finished);
  }
}
