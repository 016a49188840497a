import { createRequire } from "node:module";
import { LRUCache } from "lru-cache";
import type { RE2JS } from "re2js";
import { DOUBTS } from "../doubts.ts";
import type { Call } from "./builtin.ts";

/** Where each group starts and ends, the whole match first. A group that took no part is at -1. */
export type Match = readonly number[];

// Evaluation is synchronous, and most runs need no regular expression, so the library is required on first use.
const loadLibrary = (): typeof import("re2js") => createRequire(import.meta.url)("re2js");
const compiled = new LRUCache<string, RE2JS>({ max: 200 });

/** Go's syntax, and matching in linear time. */
export function compilePattern(call: Call, source: string): RE2JS {
  const cached = compiled.get(source);
  if (cached) return cached;
  const { RE2JS, RE2JSException } = loadLibrary();
  try {
    const pattern = RE2JS.compile(source);
    compiled.set(source, pattern);
    return pattern;
  } catch (error) {
    throw error instanceof RE2JSException
      ? call.refusal("was given an invalid pattern", { doubt: DOUBTS.implementation })
      : error;
  }
}

export function findMatches(pattern: RE2JS, text: string, most = -1): Match[] {
  return pattern.re2().findAllSubmatchIndex(text, most) ?? [];
}

/** Undefined for a group that does not exist or took no part. */
export function groupRange(match: Match, group: number): [start: number, end: number] | undefined {
  const [start = -1, end = -1] = match.slice(2 * group, 2 * group + 2);
  return start < 0 ? undefined : [start, end];
}
