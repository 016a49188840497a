import picomatch from "picomatch";
import { oncePer } from "../memo.ts";
import type { Config } from "./config.ts";

const matcherOf = oncePer((skip: readonly string[]) => picomatch(skip.flatMap(withContents), { dot: true }));

/** Whether a `skip` glob matches the path, or a folder that holds it. */
export function isSkipped({ skip }: Config, path: string): boolean {
  return skip.length > 0 && matcherOf(skip)(path);
}

function withContents(glob: string): string[] {
  const bare = glob.replace(/^\.?\/|\/$/g, "");
  return bare === "" || bare === "." ? ["**"] : [bare, `${bare}/**`];
}
