import type { ChildProcess } from "node:child_process";
import { subscribe } from "node:diagnostics_channel";
import { once } from "node:events";

const children = new Set<ChildProcess>();

subscribe("child_process", (message) => {
  const child = (message as { process: ChildProcess }).process;
  child.once("spawn", () => children.add(child)).once("exit", () => children.delete(child));
});

/** Ends this thread after its helm processes. Once the thread is gone, nobody would stop or reap them. */
export async function leaveThread(): Promise<never> {
  while (children.size > 0) {
    const exits = [...children].map((child) => {
      // The analysis must not take this for the chart's doing, nor start the next render.
      child.removeAllListeners("close").kill("SIGKILL");
      return once(child, "exit");
    });
    await Promise.all(exits);
  }
  process.exit();
}
