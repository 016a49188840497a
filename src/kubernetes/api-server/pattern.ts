import { createRequire } from "node:module";
import { LRUCache } from "lru-cache";

type Matcher = (text: string) => boolean;

/** False for a pattern that Go refuses. */
const matchers = new LRUCache<string, Matcher | false>({ max: 500, memoMethod: compile });

/** Matches as Go does, and in linear time: a CRD's patterns are untrusted. */
export function matchesPattern(text: string, pattern: string): boolean {
  const matcher = matchers.memo(pattern);
  // The server would refuse the CRD, not the object.
  return !matcher || matcher(text);
}

export function isPattern(pattern: string): boolean {
  return matchers.memo(pattern) !== false;
}

function compile(pattern: string): Matcher | false {
  // Most runs meet no pattern, so the library loads on first use.
  const { RE2JS }: typeof import("re2js") = createRequire(import.meta.url)("re2js");
  try {
    const expression = RE2JS.compile(pattern);
    return (text) => expression.matcher(text).find();
  } catch {
    return false;
  }
}
