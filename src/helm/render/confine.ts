import { spawn } from "node:child_process";
import { LIMITS } from "../../limits.ts";

export interface Confinement {
  readonly renderSeconds: number;
  readonly renderMemoryBytes: number;
  readonly renderOutputBytes: number;
}

export type Outcome =
  | { readonly kind: "done"; readonly stdout: Buffer }
  | { readonly kind: "failed"; readonly stdout: string; readonly stderr: string }
  | { readonly kind: "limit"; readonly message: string };

const STDERR_BYTES = 512 * 1024;
const MIB = 1024 * 1024;
/** Near this, Go collects more often. It is no limit: a render that needs more gets it, at up to twice the time. */
const USUAL_HEAP_BYTES = 48 * MIB;

/** The limit on processor time also ends a helm whose parent was killed. Not every system can limit memory. */
const SCRIPT = 'ulimit -c 0; ulimit -d "$1" 2>/dev/null; ulimit -t "$2"; shift 2; exec "$@"';

/** No configuration, plugin or cluster can be found from here. One thread and little collecting make Go faster. */
const ENVIRONMENT = {
  HOME: "/nonexistent",
  HELM_PLUGINS: "/dev/null",
  KUBECONFIG: "/dev/null",
  GOMAXPROCS: "1",
  GOGC: "400",
};

/** Runs helm with nothing of our environment, and ends it past a limit on time, memory or output. */
export function runConfined(
  command: readonly string[],
  stdin: string,
  { renderSeconds, renderMemoryBytes, renderOutputBytes }: Confinement = LIMITS,
): Promise<Outcome> {
  return new Promise((resolve, reject) => {
    const limits = [String(Math.floor(renderMemoryBytes / 1024)), String(Math.ceil(renderSeconds) + 1)];
    const env = { ...ENVIRONMENT, GOMEMLIMIT: String(Math.floor(Math.min(renderMemoryBytes / 2, USUAL_HEAP_BYTES))) };
    const child = spawn("/bin/sh", ["-c", SCRIPT, "sh", ...limits, ...command], { env, cwd: "/" });
    let exceeded: string | undefined;
    const stop = (message: string) => {
      exceeded ??= message;
      child.kill("SIGKILL");
    };
    const timer = setTimeout(() => stop(`helm ran for more than ${renderSeconds} seconds`), renderSeconds * 1000);
    const stdout = collect(child.stdout, renderOutputBytes, () =>
      stop(`helm printed more than ${renderOutputBytes / MIB} MiB`),
    );
    const stderr = collect(child.stderr, STDERR_BYTES, () => {});
    // A helm that stops before it has read its values says why on stderr.
    child.stdin.on("error", () => {}).end(stdin);
    child.on("error", reject).on("close", (code, signal) => {
      clearTimeout(timer);
      const complaint = String(stderr());
      if (exceeded) resolve({ kind: "limit", message: exceeded });
      else if (code === 0) resolve({ kind: "done", stdout: stdout() });
      // The shell's codes for a program that it could not start.
      else if (code === 126 || code === 127) reject(new Error(`helm could not be started: ${complaint.trim()}`));
      else if (signal) resolve({ kind: "limit", message: `helm was ended by ${signal}` });
      else if (code === 2 && /^(?:fatal error|runtime(?:\/cgo)?): /m.test(complaint)) {
        resolve({ kind: "limit", message: `helm needed more than ${renderMemoryBytes / MIB} MiB of memory` });
      } else resolve({ kind: "failed", stdout: String(stdout()), stderr: complaint });
    });
  });
}

function collect(stream: NodeJS.ReadableStream, limit: number, onOverflow: () => void): () => Buffer {
  const chunks: Buffer[] = [];
  let bytes = 0;
  stream.on("data", (chunk: Buffer) => {
    bytes += chunk.length;
    if (bytes <= limit) chunks.push(chunk);
    else onOverflow();
  });
  return () => Buffer.concat(chunks.splice(0));
}
