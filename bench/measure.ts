import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { text } from "node:stream/consumers";

export interface Run {
  readonly seconds: number;
  /** The process and its children together. Zero where there is no /proc to read it from. */
  readonly peakMegabytes: number;
  readonly status: number | null;
  readonly stdout: string;
  readonly stderr: string;
}

const SAMPLE_MS = 50;

export async function measure(command: readonly [string, ...string[]], cwd: string, env = {}): Promise<Run> {
  const [program, ...args] = command;
  const started = performance.now();
  const child = spawn(program, args, { cwd, env: { ...process.env, ...env }, stdio: ["ignore", "pipe", "pipe"] });
  let peakKilobytes = 0;
  const sampler = setInterval(() => {
    peakKilobytes = Math.max(peakKilobytes, kilobytesInUse(String(child.pid)));
  }, SAMPLE_MS);
  try {
    const [stdout, stderr, [status]] = await Promise.all([
      text(child.stdout),
      text(child.stderr),
      once(child, "close"),
    ]);
    return {
      seconds: (performance.now() - started) / 1000,
      peakMegabytes: (peakKilobytes * 1024) / 1e6,
      status,
      stdout,
      stderr,
    };
  } finally {
    clearInterval(sampler);
  }
}

export function medianSeconds(runs: readonly Run[]): number {
  const sorted = runs.map(({ seconds }) => seconds).sort((a, b) => a - b);
  const middle = (sorted.length - 1) / 2;
  return ((sorted[Math.floor(middle)] ?? 0) + (sorted[Math.ceil(middle)] ?? 0)) / 2;
}

function kilobytesInUse(pid: string): number {
  const own = statusOf(pid);
  // Between its fork and its exec, a child has the parent's name and shares the parent's memory.
  const children = childrenOf(pid)
    .map(statusOf)
    .filter(({ name }) => name !== own.name);
  return children.reduce((sum, { kilobytes }) => sum + kilobytes, own.kilobytes);
}

function statusOf(pid: string): { name?: string; kilobytes: number } {
  const status = unlessGone(() => readFileSync(`/proc/${pid}/status`, "utf8")) ?? "";
  return { name: /^Name:\s+(.*)/m.exec(status)?.[1], kilobytes: Number(/^VmRSS:\s+(\d+)/m.exec(status)?.[1] ?? 0) };
}

function childrenOf(pid: string): string[] {
  const threads = unlessGone(() => readdirSync(`/proc/${pid}/task`)) ?? [];
  return threads.flatMap(
    (thread) => unlessGone(() => readFileSync(`/proc/${pid}/task/${thread}/children`, "utf8").match(/\d+/g)) ?? [],
  );
}

function unlessGone<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}

export function quantile(values: readonly number[], share: number): number {
  return values.toSorted((a, b) => a - b)[Math.ceil(share * values.length) - 1] ?? Number.NaN;
}
