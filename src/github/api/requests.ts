import { setTimeout as sleep } from "node:timers/promises";

const WRITE_ATTEMPTS = 3;
const PAUSE_MS = 500;

/** Goes in every write that `writeOnce` guards: the client must not resend it by itself. */
export const NO_RETRY = { request: { retries: 0 } } as const;

/** The HTTP status of a failed request. Octokit reports a dropped connection as 500. */
export function statusOf(error: unknown): number | undefined {
  return error instanceof Error && "status" in error && typeof error.status === "number" ? error.status : undefined;
}

export function isServerError(error: unknown): boolean {
  return (statusOf(error) ?? 0) >= 500;
}

export function isRateLimit(error: unknown): boolean {
  return statusOf(error) === 429 || (error instanceof Error && /rate limit/i.test(error.message));
}

export async function unlessMissing<T>(request: Promise<T>): Promise<T | undefined> {
  try {
    return await request;
  } catch (error) {
    if (statusOf(error) === 404) return undefined;
    throw error;
  }
}

/** GitHub can answer 502 to a write that it has made, and has no idempotency key. So look before trying again. */
export async function writeOnce<T>(write: () => Promise<T>, findWritten: () => Promise<T | undefined>): Promise<T> {
  for (let attempt = 1; ; attempt++) {
    try {
      return await write();
    } catch (error) {
      if (!isServerError(error)) throw error;
      await sleep(PAUSE_MS * attempt);
      const written = await findWritten();
      if (written !== undefined) return written;
      if (attempt === WRITE_ATTEMPTS) throw error;
    }
  }
}
