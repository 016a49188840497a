import { expect, test } from "vitest";
import { waitAfter } from "../../src/server/client/rate-limit.ts";

const date = new Date(1_000_000_000_000).toUTCString();
const spent = { date, "x-ratelimit-remaining": "0", "x-ratelimit-reset": "1000000600" };

test.each([
  ["retry-after comes first", 403, { ...spent, "retry-after": "7" }, "", 7000],
  ["a 429 with retry-after", 429, { "retry-after": "60" }, "", 60_000],
  ["a spent budget, by GitHub's clock", 403, spent, "", 601_000],
  ["the last call of a budget", 200, spent, "", 601_000],
  ["a reset time that has passed", 403, { ...spent, "x-ratelimit-reset": "5" }, "", 1000],
  ["a spent budget with no reset time", 403, { "x-ratelimit-remaining": "0" }, "", 60_000],
  ["a secondary limit with no header", 403, {}, "You have exceeded a secondary rate limit", 60_000],
  ["a bare 429", 429, {}, "", 60_000],
  ["a retry-after that is no number", 429, { "retry-after": date }, "", 60_000],
  ["a retry-after of years", 429, { "retry-after": "99999999" }, "", 3601_000],
  ["a missing permission", 403, { "x-ratelimit-remaining": "12" }, "Resource not accessible by integration", 0],
  ["a comment that speaks of limits", 200, {}, "secondary rate limit", 0],
])("%s", (_, status, headers, body, wait) => {
  expect(waitAfter(status, new Headers(headers), body)).toBe(wait);
});
