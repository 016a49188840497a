import { SourceError, shown } from "../error.ts";
import type { SourceSettings } from "../settings.ts";

/** Credentials come from the operator alone, so any in the URL are dropped. */
export function webUrl(text: string, base?: URL): URL {
  if (!URL.canParse(text, base?.href)) throw new SourceError(`${shown(text)} is not a valid URL`);
  const url = new URL(text, base);
  if (!/^https?:$/.test(url.protocol)) throw new SourceError(`${shown(url.protocol)}// sources are not supported`);
  url.username = "";
  url.password = "";
  url.hash = "";
  return url;
}

/** The same URL with a slash at the end of its path, so that relative URLs lead below it. */
export function asFolder(url: URL): URL {
  const folder = new URL(url);
  if (!folder.pathname.endsWith("/")) folder.pathname += "/";
  return folder;
}

/** Whether a text starts with a prefix, in whole segments. */
export function isBelow(prefix: string, text: string): boolean {
  const folder = prefix.replace(/\/$/, "");
  return text.startsWith(folder) && /^([/?]|$)/.test(text.slice(folder.length));
}

/** A server may read an escaped slash as a real one, and then the path is not where it seems to be. */
export function hasPlainPath(url: URL): boolean {
  return !/%2f|%5c|%25|;/i.test(url.pathname);
}

export function isLoopback(url: URL): boolean {
  return /^(localhost|127\.\d+\.\d+\.\d+|\[::1\])$/.test(url.hostname);
}

/** Whether a secret may travel to this URL. */
export function isSecure(url: URL): boolean {
  return url.protocol === "https:" || isLoopback(url);
}

/** Where to ask for a URL. The longest prefix wins. */
export function mirrored(url: string, mirrors: SourceSettings["mirrors"] = []): string {
  if (isMirror(url, mirrors)) return url;
  const [mirror] = mirrors.filter(([from]) => isBelow(from, url)).sort(([a], [b]) => b.length - a.length);
  if (!mirror) return url;
  const [from, to] = mirror;
  return to.replace(/\/$/, "") + url.slice(from.replace(/\/$/, "").length);
}

export function isMirror(url: string, mirrors: SourceSettings["mirrors"] = []): boolean {
  return mirrors.some(([, to]) => isBelow(to, url));
}
