import type { EnvHttpProxyAgent } from "undici";
import { SourceError } from "../error.ts";
import type { ProxySettings } from "../settings.ts";

/** Every option is given, so that the agent reads nothing from this process's own environment. */
export function proxyOptions({ https = "", http = "", bypass = "" }: ProxySettings = {}): EnvHttpProxyAgent.Options {
  return { httpsProxy: withScheme(https), httpProxy: withScheme(http), noProxy: bypass };
}

/** Go and curl take a proxy written as `host:port`. The message leaves out the URL, which may hold a login. */
function withScheme(proxy: string): string {
  const url = proxy && !proxy.includes("://") ? `http://${proxy}` : proxy;
  if (url && !(/^(https?|socks5?):/i.test(url) && URL.canParse(url)))
    throw new SourceError("the proxy's URL is not valid");
  return url;
}
