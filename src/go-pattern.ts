import { createRequire } from "node:module";
import { LRUCache } from "lru-cache";
import type { RE2JS } from "re2js";

/** False for a pattern that Go refuses. */
const compiled = new LRUCache<string, RE2JS | false>({ max: 500, memoMethod: compile });

/** A regular expression in Go's syntax, or undefined if Go refuses it. It matches in linear time, so it may be untrusted. */
export function goPattern(pattern: string): RE2JS | undefined {
  return compiled.memo(pattern) || undefined;
}

function compile(pattern: string): RE2JS | false {
  // Most runs meet no pattern, so the library loads on first use.
  const { RE2JS }: typeof import("re2js") = createRequire(import.meta.url)("re2js");
  try {
    return RE2JS.compile(pattern);
  } catch {
    return false;
  }
}
