import type { SourceSettings } from "../settings.ts";
import { isBelow } from "./url.ts";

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
