import { Worker } from "node:worker_threads";
import { serveBlobs } from "../../github/blob-channel.ts";
import type { LoadBlobs } from "../../github/job.ts";
import { LimitError } from "../../limits.ts";
import { packageFile } from "../../package-root.ts";
import type { Report } from "../../report/report.ts";
import { atMost } from "../at-most.ts";
import { errorOf, type FromThread, failureOf, type Order, type ToThread } from "./messages.ts";

/** An analysis that nobody waits for any more gets this long to end, which saves its warm thread. */
const UNWANTED_MS = 2000;
/** A thread that is not busy computing tidies up and leaves by itself. */
const LEAVE_MS = 1000;

/** One thread, which runs one analysis at a time. */
export class Analyst {
  isAlive = true;
  readonly #worker: Worker;
  readonly #exited: Promise<unknown>;
  #pending: { resolve(report: Report): void; reject(error: Error): void } | undefined;

  constructor(megabytes: number) {
    this.#worker = new Worker(packageFile("dist/analyst.js"), {
      resourceLimits: { maxOldGenerationSizeMb: megabytes },
    });
    this.#worker.on("message", (answer: FromThread) => {
      if ("report" in answer) this.#pending?.resolve(answer.report);
      else this.#pending?.reject(errorOf(answer.failure));
    });
    this.#worker.on("error", (error: NodeJS.ErrnoException) => {
      const outOfMemory = error.code === "ERR_WORKER_OUT_OF_MEMORY";
      const limit = new LimitError(`The analysis needed more than the limit of ${megabytes} MB of memory.`);
      this.#end(outOfMemory ? limit : errorOf(failureOf(error)));
    });
    this.#exited = new Promise((resolve) => this.#worker.once("exit", resolve));
    this.#worker.on("exit", () => this.#end(new Error("The analysis was stopped.")));
  }

  async run(order: Order, loadBlobs: LoadBlobs, seconds: number, signal?: AbortSignal): Promise<Report> {
    const blobs = serveBlobs(loadBlobs);
    const late = new LimitError(`The analysis took longer than the limit of ${seconds} s.`);
    const timers = [setTimeout(() => this.#end(late), seconds * 1000)];
    const onAbort = (): void => void timers.push(setTimeout(() => void this.terminate(), UNWANTED_MS));
    signal?.addEventListener("abort", onAbort);
    try {
      return await new Promise((resolve, reject) => {
        this.#pending = { resolve, reject };
        this.#worker.postMessage({ ...order, channel: blobs.channel } satisfies ToThread, [blobs.channel.port]);
      });
    } finally {
      this.#pending = undefined;
      signal?.removeEventListener("abort", onAbort);
      for (const timer of timers) clearTimeout(timer);
      blobs.close();
    }
  }

  async terminate(): Promise<void> {
    if (this.isAlive) {
      this.isAlive = false;
      this.#worker.postMessage("leave");
    }
    await atMost(LEAVE_MS, this.#exited);
    await this.#worker.terminate();
  }

  #end(error: Error): void {
    void this.terminate();
    this.#pending?.reject(error);
  }
}
