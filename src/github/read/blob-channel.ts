import { MessageChannel, type MessagePort, receiveMessageOnPort } from "node:worker_threads";
import type { Blobs, LoadBlobs, LoadBlobsSync } from "./job.ts";

/**
 * Lets a worker thread, whose reads are synchronous, wait for blobs that the main thread fetches.
 * Post it to the worker with `port` in the transfer list.
 */
export interface BlobChannel {
  readonly port: MessagePort;
  /** Shared memory: 1 once an answer lies in the port. */
  readonly answered: Int32Array;
}

type Answer = { readonly blobs: Blobs } | { readonly error: string };

/** The main thread's end. Close it when the job has ended. */
export function serveBlobs(loadBlobs: LoadBlobs): { channel: BlobChannel; close(): void } {
  const { port1: near, port2: far } = new MessageChannel();
  const answered = new Int32Array(new SharedArrayBuffer(Int32Array.BYTES_PER_ELEMENT));
  near.on("message", async (shas: string[]) => {
    const answer: Answer = await loadBlobs(shas).then(
      (blobs) => ({ blobs }),
      (error: unknown) => ({ error: String(error) }),
    );
    near.postMessage(answer);
    Atomics.store(answered, 0, 1);
    Atomics.notify(answered, 0);
  });
  return { channel: { port: far, answered }, close: () => near.close() };
}

/** The worker's end. It blocks the thread until the answer is there. */
export function blockingLoader({ port, answered }: BlobChannel): LoadBlobsSync {
  return (shas) => {
    Atomics.store(answered, 0, 0);
    port.postMessage(shas);
    // The notification for the previous answer can arrive late, and wake this wait too early.
    while (Atomics.load(answered, 0) === 0) Atomics.wait(answered, 0, 0);
    const answer: Answer = receiveMessageOnPort(port)?.message;
    if ("error" in answer) throw new Error(answer.error);
    return answer.blobs;
  };
}
