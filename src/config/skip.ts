import picomatch from "picomatch";
import type { Config } from "./config.ts";

const matchers = new WeakMap<readonly string[], picomatch.Matcher>();

/** Whether a `skip` glob matches the path, or a folder that holds it. */
export function isSkipped({ skip }: Config, path: string): boolean {
  if (skip.length === 0) return false;
  const matches = matchers.get(skip) ?? picomatch(skip.flatMap(withContents), { dot: true });
  matchers.set(skip, matches);
  return matches(path);
}

function withContents(glob: string): string[] {
  const bare = glob.replace(/^\.?\/|\/$/g, "");
  return bare === "" || bare === "." ? ["**"] : [bare, `${bare}/**`];
}
