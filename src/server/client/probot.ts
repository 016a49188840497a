import type { Logger } from "pino";
import { Probot, ProbotOctokit } from "probot";
import type { Settings } from "../settings.ts";

const REQUEST_MS = 30_000;

export type Fetch = (url: string, init: RequestInit) => Promise<Response>;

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

/** The way to GitHub: through HTTPS_PROXY where that is set, and with a time limit. */
export async function fetchFor(apiUrl: string, env: NodeJS.ProcessEnv): Promise<Fetch> {
  const proxied = apiUrl.startsWith("https:") && (env.HTTPS_PROXY || env.https_proxy);
  const route: object = proxied ? { dispatcher: new (await import("undici")).EnvHttpProxyAgent() } : {};
  return (url, init) => {
    const signal = AbortSignal.any([AbortSignal.timeout(REQUEST_MS), ...(init.signal ? [init.signal] : [])]);
    return fetch(url, { ...init, ...route, signal });
  };
}
