const SECONDARY_WAIT_MS = 60_000;
const SHORTEST_WAIT_MS = 1000;
const LONGEST_WAIT_MS = 3600_000 + SHORTEST_WAIT_MS;

/**
 * How long GitHub wants no further call after this answer, or 0. In the order of its documentation:
 * `retry-after`; the reset time if the budget is spent; else a minute.
 */
export function waitAfter(status: number, headers: Pick<Headers, "get">, body: string): number {
  const refused = status === 403 || status === 429;
  const retryAfter = headers.get("retry-after");
  if (refused && retryAfter) return bounded(Number(retryAfter) * 1000);
  if (headers.get("x-ratelimit-remaining") === "0") {
    // GitHub's own clock, since ours may differ.
    const now = Date.parse(headers.get("date") ?? "") || Date.now();
    return bounded(Number(headers.get("x-ratelimit-reset") ?? Number.NaN) * 1000 - now + SHORTEST_WAIT_MS);
  }
  return status === 429 || (refused && /\brate limit\b/i.test(body)) ? SECONDARY_WAIT_MS : 0;
}

function bounded(ms: number): number {
  return Number.isNaN(ms) ? SECONDARY_WAIT_MS : Math.min(Math.max(Math.ceil(ms), SHORTEST_WAIT_MS), LONGEST_WAIT_MS);
}

/** While this mark is set, no process calls GitHub for the installation. */
export function pauseMark(installation: number): string {
  return `paused/${installation}`;
}
