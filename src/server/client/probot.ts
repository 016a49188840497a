import type { Logger } from "pino";
import { Probot, ProbotOctokit } from "probot";
import { type Fetch, githubFetch } from "../../github/api/connection.ts";
import { proxyFromEnv } from "../../sources/settings.ts";
import type { Settings } from "../settings.ts";

const REQUEST_MS = 30_000;

/** Probot's client would sleep through a rate limit, for up to an hour, in a slot that others need. */
const Octokit = ProbotOctokit.defaults((options: { throttle?: object }) => ({
  ...options,
  throttle: { ...options.throttle, onRateLimit: () => false, onSecondaryRateLimit: () => false },
}));

/** Probot is not told of Redis: it would install a client with npx. */
export function configureProbot(settings: Settings, log: Logger, fetch: Fetch): typeof Probot {
  return Probot.defaults({
    appId: settings.appId,
    privateKey: settings.privateKey,
    secret: settings.webhookSecret,
    baseUrl: settings.apiUrl,
    request: { fetch },
    Octokit,
    log,
  });
}

/** The way to GitHub, with a time limit. */
export async function fetchFor(apiUrl: string, env: NodeJS.ProcessEnv): Promise<Fetch> {
  const send = await githubFetch(apiUrl, proxyFromEnv(env));
  return (url, init) => {
    const signal = AbortSignal.any([AbortSignal.timeout(REQUEST_MS), ...(init.signal ? [init.signal] : [])]);
    return send(url, { ...init, signal });
  };
}
