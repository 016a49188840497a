import { isIPv6 } from "node:net";
import { groupBy } from "../../../../collections.ts";
import { Stop } from "../outcome.ts";
import { Dict, List, Opaque, slotOf } from "../value.ts";
import { type Functions, instanceOf, TEXT, taking } from "./overload.ts";

class Url extends Opaque {
  constructor(
    readonly identity: string,
    readonly parts: { readonly scheme: string; readonly host: string; readonly path: string; readonly query: string },
  ) {
    super();
  }
}

const URL = instanceOf(Url);

export const URL_FUNCTIONS: Functions = {
  isURL: taking([TEXT], ([text]) => isUrl(text)),
  url: taking([TEXT], ([text]) => {
    const url = parseUrl(text) && parseUrl(text.replace(/#.*/s, ""));
    if (!url) throw Stop.error("a URL cannot be read");
    if (text.startsWith("//")) throw unusual();
    return new Url(text, url.parts);
  }),
  getScheme: taking([URL], ([{ parts }]) => parts.scheme),
  getHost: taking([URL], ([{ parts }]) => parts.host),
  getHostname: taking([URL], ([{ parts }]) => parts.host.replace(/:\d*$/, "").replace(/^\[(.*)\]$/, "$1")),
  getPort: taking([URL], ([{ parts }]) => /:(\d*)$/.exec(parts.host)?.[1] ?? ""),
  getEscapedPath: taking([URL], ([{ parts }]) => {
    if (/^[\w\-.~!$&'()*+,;=:@/%[\]]*$/.test(parts.path)) return parts.path;
    if (/[^\w\-.~/ ]/.test(parts.path)) throw unusual();
    return parts.path.replaceAll(" ", "%20");
  }),
  getQuery: taking([URL], ([{ parts }], budget) => {
    budget.spend(parts.query.length);
    if (/;|%(?![\da-f]{2})/i.test(parts.query)) throw unusual();
    const byKey = groupBy(new URLSearchParams(`&${parts.query}`), ([key]) => key);
    return new Dict(new Map([...byKey].map(([key, pairs]) => [key, slotOf(List.of(pairs.map(([, text]) => text)))])));
  }),
};

export function isUrl(text: string): boolean {
  return parseUrl(text) !== undefined;
}

/** As Go's `ParseRequestURI`, which takes and refuses other texts than a browser does. */
function parseUrl(text: string): Url | undefined {
  if (/[^ -~\u0080-\uffff]/.test(text)) return undefined;
  const [, written = "", rest = "", query = ""] = /^(?:([a-z][a-z\d+.-]*):)?([^?]*)(?:\?(.*))?$/is.exec(text) ?? [];
  const scheme = written.toLowerCase();
  if (!rest.startsWith("/"))
    return scheme || text === "*" ? new Url(text, { scheme, host: "", path: scheme ? "" : rest, query }) : undefined;
  const [, authority = "", path = rest] = (scheme && /^\/\/([^/]*)(.*)$/s.exec(rest)) || [];
  const at = authority.lastIndexOf("@");
  const [user, host] = [authority.slice(0, Math.max(at, 0)), authority.slice(at + 1)];
  const isValid = isHost(host) && /^[\w\-.:~!$&'()*+,;=%@]*$/.test(user) && !/%(?![\da-f]{2})/i.test(`${user} ${path}`);
  return isValid ? new Url(text, { scheme, host, path, query }) : undefined;
}

function isHost(host: string): boolean {
  const [, address] = /^\[([^%]*)\](?::\d*)?$/.exec(host) ?? [];
  if (address && isIPv6(address)) return true;
  // Go's releases differ on these.
  if (/[[\]%]|:.*:/.test(host)) throw unusual();
  return /^[\w\-.~!$&'()*+,;=<>"\u0080-\uffff]*(:\d*)?$/.test(host);
}

function unusual(): Stop {
  return Stop.gap("it reads a URL in an unusual spelling");
}
