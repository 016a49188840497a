import { type ProxySettings, proxyOptions } from "../../sources/settings.ts";

export type Fetch = (url: string, init: RequestInit) => Promise<Response>;

export interface GitHubAddress {
  /** Where people and git go. */
  readonly webUrl: string;
  readonly apiUrl: string;
}

const ignore = (): void => {};
export const SILENT_LOG = { debug: ignore, info: ignore, warn: ignore, error: ignore };

/** github.com and GHE.com have a host for their API. An Enterprise Server has a path. */
export function githubAddress(name = "", protocol = "https"): GitHubAddress {
  if (!name) return githubAddress("github.com");
  const host = name.toLowerCase();
  const [, cloud] = /^(?:api\.)?((?:github|[^.]+\.ghe)\.com(?::\d+)?)$/.exec(host) ?? [];
  const webUrl = `${protocol}://${cloud ?? host}`;
  return { webUrl, apiUrl: cloud ? `${protocol}://api.${cloud}` : `${webUrl}/api/v3` };
}

/** The way to GitHub: through the proxy for its protocol, if there is one. Node's own `fetch` knows of none. */
export async function githubFetch(apiUrl: string, proxy: ProxySettings = {}): Promise<Fetch> {
  const isProxied = apiUrl.startsWith("https:") ? proxy.https : proxy.http;
  const route: object = isProxied
    ? { dispatcher: new (await import("undici")).EnvHttpProxyAgent(proxyOptions(proxy)) }
    : {};
  return (url, init) => fetch(url, { ...init, ...route });
}
