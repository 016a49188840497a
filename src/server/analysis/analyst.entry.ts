import { parentPort } from "node:worker_threads";
import { Engine } from "../../analysis/engine.ts";
import { blockingLoader } from "../../github/blob-channel.ts";
import { requestFor } from "../../github/job.ts";
import { leaveThread } from "./leave-thread.ts";
import { type FromThread, failureOf, type ToThread } from "./messages.ts";

parentPort?.on("message", async (order: ToThread | "leave") => {
  if (order === "leave") return leaveThread();
  parentPort?.postMessage(await answer(order).catch((error) => ({ failure: failureOf(error) })));
});

/** Each review gets its own Engine, so that one owner's credentials and charts never serve another. */
async function answer({ job, settings, channel }: ToThread): Promise<FromThread> {
  const engine = new Engine(settings);
  try {
    return { report: await engine.analyse(requestFor(job, blockingLoader(channel))) };
  } finally {
    await engine.close();
  }
}
