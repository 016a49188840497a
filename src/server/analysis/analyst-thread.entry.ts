// The thread that analyses. It blocks while it waits for a file, so it cannot be its process's main one.
import { parentPort } from "node:worker_threads";
import { Engine } from "../../analysis/engine.ts";
import { type BlobChannel, blockingLoader } from "../../github/read/blob-channel.ts";
import { requestFor } from "../../github/read/job.ts";
import { type Ending, type Order, safeErrorOf } from "./messages.ts";

parentPort?.on("message", async ({ order, channel }: { order: Order; channel: BlobChannel }) => {
  parentPort?.postMessage(await analyse(order, channel).catch((error) => ({ failure: safeErrorOf(error) })));
});

/** Each review gets its own Engine, so that one owner's credentials and charts never serve another. */
async function analyse({ job, settings }: Order, channel: BlobChannel): Promise<Ending> {
  const engine = new Engine(settings);
  try {
    return { report: await engine.analyse(requestFor(job, blockingLoader(channel))) };
  } finally {
    await engine.close();
  }
}
