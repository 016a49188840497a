import PQueue from "p-queue";
import { Attempts } from "./attempts.ts";
import { type Job, jobKey, mergeJobs } from "./job.ts";
import { MemoryMarks } from "./marks.ts";
import { type Depth, type Handler, JOBS_AT_ONCE, placeInLine, type Queue } from "./queue.ts";

/** The queue of a single process. What it holds at a crash is found again by catching up. */
export class MemoryQueue implements Queue {
  readonly marks = new MemoryMarks();
  readonly #line = new PQueue({ concurrency: JOBS_AT_ONCE, autoStart: false });
  readonly #attempts = new Attempts();
  /** For each key, what its next attempt must do. */
  readonly #next = new Map<string, Job>();
  /** Keys that are in line, running, or waiting for a retry. */
  readonly #busy = new Set<string>();
  readonly #delays = new Set<NodeJS.Timeout>();
  #handler: Handler | undefined;
  #closed = false;

  async add(job: Job): Promise<void> {
    const key = jobKey(job);
    const waiting = this.#next.get(key);
    this.#next.set(key, waiting ? mergeJobs(waiting, job) : job);
    this.#attempts.supersede(job);
    if (this.#busy.has(key)) return;
    this.#busy.add(key);
    await this.#enterLine(job);
  }

  work(handler: Handler): void {
    this.#handler = handler;
    this.#line.start();
  }

  async depth(): Promise<Depth> {
    return { waiting: this.#line.size, delayed: this.#delays.size, active: this.#line.pending };
  }

  /** No other process can take the jobs that wait, so they get the time too. */
  async close(drainMs: number): Promise<void> {
    await this.#attempts.drain(this.#line.onIdle(), drainMs, () => {
      this.#closed = true;
      this.#line.clear();
      for (const delay of this.#delays) clearTimeout(delay);
    });
  }

  async #enterLine(job: Job): Promise<void> {
    const priority = -(await placeInLine(job, this.marks));
    if (!this.#closed) void this.#line.add(() => this.#run(jobKey(job)), { priority });
  }

  async #run(key: string): Promise<void> {
    const job = this.#next.get(key);
    if (!job || !this.#handler) return;
    this.#next.delete(key);
    const retry = await this.#attempts.run(job, this.#handler, { deaths: 0, confirm: async () => {} });
    const arrived = this.#next.get(key);
    const next = retry && arrived ? mergeJobs(retry.job, arrived) : (retry?.job ?? arrived);
    if (!next || this.#closed) return void this.#busy.delete(key);
    this.#next.set(key, next);
    if (!retry?.delayMs) return this.#enterLine(next);
    const delay = setTimeout(() => {
      this.#delays.delete(delay);
      void this.#enterLine(next);
    }, retry.delayMs);
    this.#delays.add(delay);
  }
}
