// The process around the analysis thread. It passes messages on, and watches memory.
// A thread alone is not enough: one large allocation past its heap limit aborts its whole process.
import { once } from "node:events";
import { rmSync } from "node:fs";
import { mkdir } from "node:fs/promises";
import { Worker } from "node:worker_threads";
import { serveBlobs } from "../../github/read/blob-channel.ts";
import type { Blobs } from "../../github/read/job.ts";
import { packageFile } from "../../package-root.ts";
import { type Ending, type FromAnalyst, type Order, OUT_OF_MEMORY, safeErrorOf, type ToAnalyst } from "./messages.ts";

const WATCH_MS = 200;
const heapMegabytes = Number(process.argv[2]);
/** This process's own TMPDIR. */
const temporaryFolder = process.argv[3] ?? "";
/** Buffers and WebAssembly lie outside the heap. */
const residentLimit = (2 * heapMegabytes + 256) * 2 ** 20;

const send = (message: FromAnalyst): unknown => process.send?.(message);
const thread = new Worker(packageFile("dist/analyst-thread.js"), {
  resourceLimits: { maxOldGenerationSizeMb: heapMegabytes },
});

thread.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code === "ERR_WORKER_OUT_OF_MEMORY") process.exit(OUT_OF_MEMORY);
  send({ crash: safeErrorOf(error) });
});
process.on("message", (message: ToAnalyst) => "order" in message && analyse(message.order));
process.on("disconnect", followServer);
if (!process.connected) followServer();
// A service manager may signal every process at once, while the server still finishes its reviews.
process.on("SIGTERM", () => {});
setInterval(() => process.memoryUsage.rss() > residentLimit && process.exit(OUT_OF_MEMORY), WATCH_MS);

async function analyse(order: Order): Promise<void> {
  // A cleaner may remove it between reviews. Without it, only the resources that need it fail.
  await mkdir(temporaryFolder, { recursive: true, mode: 0o700 }).catch(() => undefined);
  const { channel, close } = serveBlobs(loadBlobs);
  thread.once("message", (ending: Ending) => {
    close();
    send({ ...ending, residentBytes: process.memoryUsage.rss() });
  });
  thread.postMessage({ order, channel }, [channel.port]);
}

async function loadBlobs(shas: readonly string[]): Promise<Blobs> {
  send({ shas });
  const [{ blobs }] = await once(process, "message");
  if (!blobs) throw new Error("GitHub did not serve the files");
  return blobs;
}

/** The server is gone, and cannot tidy up. The signal ends the helm processes too, which share this one's group. */
function followServer(): void {
  try {
    rmSync(temporaryFolder, { recursive: true, force: true, maxRetries: 3 });
  } finally {
    process.kill(-process.pid, "SIGKILL");
  }
}
