import { retry } from "@octokit/plugin-retry";
import { throttling } from "@octokit/plugin-throttling";
import { Octokit } from "@octokit/rest";
import type { GitHub } from "./context.ts";

/** Someone is waiting for the result, so a longer rate limit is an error. */
const LONGEST_WAIT_SECONDS = 120;

const Client = Octokit.plugin(retry, throttling);

export function tokenClient(token: string, apiUrl: string | undefined): GitHub {
  const waitsOnce = (seconds: number, _options: unknown, _octokit: unknown, retries: number): boolean =>
    seconds <= LONGEST_WAIT_SECONDS && retries === 0;
  const silent = (): void => {};
  return new Client({
    auth: token,
    userAgent: "helmproof",
    ...(apiUrl && { baseUrl: apiUrl.replace(/\/$/, "") }),
    // A missing settings file is a 404, which the default logger would print as an error.
    log: { debug: silent, info: silent, warn: silent, error: silent },
    retry: { doNotRetry: [400, 401, 403, 404, 410, 422, 429, 451] },
    throttle: { onRateLimit: waitsOnce, onSecondaryRateLimit: waitsOnce },
  });
}
