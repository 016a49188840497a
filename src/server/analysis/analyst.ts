import { type ChildProcess, fork } from "node:child_process";
import { randomUUID } from "node:crypto";
import { rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { LoadBlobs } from "../../github/read/job.ts";
import { LimitError } from "../../limits.ts";
import { packageFile } from "../../package-root.ts";
import type { Report } from "../../report/report.ts";
import { errorOf, type FromAnalyst, type Order, OUT_OF_MEMORY, type ToAnalyst } from "./messages.ts";

/** An analysis that nobody waits for any more gets this long to end, which saves its warm thread. */
const UNWANTED_MS = 2000;
/** The App's key and secret are not among them. */
const INHERITED = ["PATH", "HOME", "NODE_EXTRA_CA_CERTS", "SSL_CERT_FILE", "SSL_CERT_DIR", "HELMPROOF_DEBUG"];

interface Pending {
  readonly loadBlobs: LoadBlobs;
  resolve(report: Report): void;
  reject(error: Error): void;
}

/** One thread in a process of its own, which runs one analysis at a time. */
export class Analyst {
  isAlive = true;
  residentBytes = 0;
  readonly #child: ChildProcess;
  readonly #closed: Promise<unknown>;
  #pending: Pending | undefined;

  constructor(megabytes: number) {
    // A process that is killed cannot remove its temporary files.
    const TMPDIR = join(tmpdir(), `helmproof-${randomUUID()}`);
    this.#child = fork(packageFile("dist/analyst.js"), [String(megabytes), TMPDIR], {
      env: { ...Object.fromEntries(INHERITED.map((name) => [name, process.env[name]])), TMPDIR },
      execArgv: [],
      serialization: "advanced",
      stdio: "ignore",
      // It leads a process group, so that one signal ends it and its helm processes.
      detached: true,
    });
    this.#closed = new Promise((resolve) => this.#child.once("close", resolve)).then(() =>
      rm(TMPDIR, { recursive: true, force: true }).catch(() => undefined),
    );
    this.#child.on("message", (message: FromAnalyst) => this.#receive(message));
    this.#child.on("error", ({ code }: NodeJS.ErrnoException) =>
      this.#end(new Error(`The analysis failed (${code}).`)),
    );
    this.#child.on("exit", (code, signal) => {
      const outOfMemory = code === OUT_OF_MEMORY || signal === "SIGABRT";
      const limit = new LimitError(`The analysis needed more than the limit of ${megabytes} MB of memory.`);
      this.#end(outOfMemory ? limit : new Error(`The analysis was ended by ${signal ?? `exit code ${code}`}.`));
    });
  }

  async run(order: Order, loadBlobs: LoadBlobs, seconds: number, signal?: AbortSignal): Promise<Report> {
    const late = new LimitError(`The analysis took longer than the limit of ${seconds} s.`);
    const timers = [setTimeout(() => this.#end(late), seconds * 1000)];
    const onAbort = (): void => void timers.push(setTimeout(() => void this.terminate(), UNWANTED_MS));
    signal?.addEventListener("abort", onAbort);
    try {
      return await new Promise((resolve, reject) => {
        this.#pending = { loadBlobs, resolve, reject };
        this.#send({ order });
      });
    } finally {
      this.#pending = undefined;
      signal?.removeEventListener("abort", onAbort);
      for (const timer of timers) clearTimeout(timer);
    }
  }

  async terminate(): Promise<void> {
    this.#end(new Error("The analysis was stopped."));
    await this.#closed;
  }

  async #receive(message: FromAnalyst): Promise<void> {
    if ("crash" in message) return this.#end(errorOf(message.crash));
    if ("shas" in message) {
      return this.#send({ blobs: await this.#pending?.loadBlobs(message.shas).catch(() => undefined) });
    }
    this.residentBytes = message.residentBytes;
    if ("report" in message) this.#pending?.resolve(message.report);
    else this.#pending?.reject(errorOf(message.failure));
  }

  /** A process that can take no message has ended, and its exit says why. */
  #send(message: ToAnalyst): void {
    if (this.#child.connected) this.#child.send(message, () => {});
  }

  #end(error: Error): void {
    this.#pending?.reject(error);
    if (!this.isAlive) return;
    this.isAlive = false;
    try {
      if (this.#child.pid) process.kill(-this.#child.pid, "SIGKILL");
    } catch {
      // Nothing of the group is left.
    }
  }
}
