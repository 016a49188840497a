import { retry } from "@octokit/plugin-retry";
import { throttling } from "@octokit/plugin-throttling";
import { Octokit } from "@octokit/rest";
import type { ProxySettings } from "../../sources/settings.ts";
import type { GitHub } from "../context.ts";
import { githubAddress, githubFetch, SILENT_LOG } from "./connection.ts";

/** Someone is waiting for the result, so a longer rate limit is an error. */
const LONGEST_WAIT_SECONDS = 120;

const Client = Octokit.plugin(retry, throttling);

export interface TokenAccess {
  readonly token: string;
  readonly apiUrl?: string | undefined;
  readonly proxy?: ProxySettings | undefined;
}

export async function tokenClient({ token, apiUrl, proxy }: TokenAccess): Promise<GitHub> {
  const baseUrl = (apiUrl || githubAddress().apiUrl).replace(/\/$/, "");
  // `fetch` refuses both too, but quotes them in its message.
  if (!/^[!-~]+$/.test(token.trim())) throw new Error("The token has a space or another character that no token has.");
  if (!/^https?:\/\/[^@]+$/.test(baseUrl) || !URL.canParse(baseUrl)) {
    throw new Error("The address of GitHub's API must be a URL that starts with https:// and has no login in it.");
  }
  const waitsOnce = (seconds: number, _options: unknown, _octokit: unknown, retries: number): boolean =>
    seconds <= LONGEST_WAIT_SECONDS && retries === 0;
  return new Client({
    auth: token.trim(),
    userAgent: "helmproof",
    baseUrl,
    request: { fetch: await githubFetch(baseUrl, proxy) },
    // A missing settings file is a 404, which the default logger would print as an error.
    log: SILENT_LOG,
    retry: { doNotRetry: [400, 401, 403, 404, 410, 422, 429, 451] },
    throttle: { onRateLimit: waitsOnce, onSecondaryRateLimit: waitsOnce },
  });
}
