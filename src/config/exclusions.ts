// What a user has asked helmproof to leave out: paths in the settings, and findings in comments.
import picomatch from "picomatch";
import { oncePer } from "../memo.ts";
import type { Lines } from "../report/report.ts";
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

const DIRECTIVE = /(?:#|\/\/)[ \t]*helmproof:ignore[ \t]+([\w-]+(?:,[ \t]*[\w-]+)*)/g;
const COMMENT_LINE = /^\s*(?:#|\/\/)/;

/** Whether `# helmproof:ignore RULE reason` ends one of the lines, or is among the comment lines just above them. */
export function isIgnored(text: string, { line, endLine }: Pick<Lines, "line" | "endLine">, rule: string): boolean {
  if (!text.includes("helmproof:ignore")) return false;
  const lines = text.split("\n");
  let first = line - 1;
  while (COMMENT_LINE.test(lines[first - 1] ?? "")) first -= 1;
  return lines.slice(first, endLine).some((candidate) => rulesNamedIn(candidate).includes(rule));
}

function rulesNamedIn(line: string): string[] {
  return [...line.matchAll(DIRECTIVE)].flatMap(([, names = ""]) => names.split(/,\s*/));
}
