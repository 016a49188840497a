import { tmpdir } from "node:os";
import { join } from "node:path";
import { lock, unlockSync } from "proper-lockfile";

// The lock's library handles the signals that end a process, which lets a write finish first. It counts this one among
// them, though Node ignores it and gives an error for the write that is past the limit.
process.on("SIGXFSZ", () => {});

const STALE_MS = 10_000;
const RETRY_MS = 100;

/**
 * Runs `write` while no other run of this user does. One lock serves all checkouts, since two runs need not agree on
 * where theirs begins, and it is held only for a moment.
 */
export async function whileLocked<Result>(write: () => Result): Promise<Result> {
  const name = join(tmpdir(), `helmproof-fix-${process.getuid?.() ?? "user"}`);
  await lock(name, {
    realpath: false,
    stale: STALE_MS,
    retries: { retries: (3 * STALE_MS) / RETRY_MS, factor: 1, minTimeout: RETRY_MS },
  }).catch((error: Error) => {
    throw new Error(`The lock against a second --fix could not be taken. ${error.message}.`, { cause: error });
  });
  try {
    return write();
  } finally {
    // Without yielding, since a signal that waits would end the process first.
    unlockSync(name, { realpath: false });
  }
}
