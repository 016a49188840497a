import type { ChildProcess } from "node:child_process";
import { once } from "node:events";
import { type AddressInfo, createServer } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";

const running = new Set<ChildProcess>();
process.on("exit", () => {
  for (const child of running) child.kill("SIGKILL");
});

/** So that a crash of this process leaves no server behind. */
export function endingWithUs<T extends ChildProcess>(child: T): T {
  running.add(child.once("exit", () => running.delete(child)));
  return child;
}

export async function freePort(): Promise<number> {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address() as AddressInfo;
  await once(probe.close(), "close");
  return port;
}

/** Polls for a truthy result. The limit only catches hangs. */
export async function until<T>(what: string, look: () => T | Promise<T>, ms = 90_000): Promise<NonNullable<T>> {
  for (const deadline = Date.now() + ms; Date.now() < deadline; await sleep(20)) {
    const result = await look();
    if (result) return result;
  }
  throw new Error(`Waited ${ms / 1000} s in vain for ${what}`);
}

export function hasEnded(child: ChildProcess): boolean {
  return child.exitCode !== null || child.signalCode !== null;
}

/** Returns the exit code, or null if the signal killed it. */
export async function endProcess(child: ChildProcess, signal: NodeJS.Signals): Promise<number | null> {
  if (!hasEnded(child)) {
    child.kill(signal);
    await once(child, "close");
  }
  return child.exitCode;
}
