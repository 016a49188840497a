import { posix } from "node:path";
import { goGlob } from "./go-glob.ts";

export const HELMIGNORE = ".helmignore";

/** Whether Helm leaves a file or folder out, by its path in the chart. It never looks into a folder that it leaves out. */
export type IsIgnored = (path: string, kind: "file" | "folder") => boolean;

const DEFAULT_RULE = "templates/.?*";

/**
 * The rules of the folder that Helm loads. They reach into its subcharts, whose own files of rules count for nothing.
 * Undefined if Helm refuses one.
 */
export function readHelmignore(content: Buffer | undefined): IsIgnored | undefined {
  const lines = linesOf(content).filter(Boolean);
  if (lines.some(isRefused)) return undefined;
  const rules = [...lines, DEFAULT_RULE].map(ruleOf);
  return (path, kind) => rules.some((rule) => rule(path, kind));
}

/** Also true for what lies in a folder that is left out. */
export function isLeftOut(isIgnored: IsIgnored, path: string, kind: "file" | "folder"): boolean {
  return path !== "." && (isIgnored(path, kind) || isLeftOut(isIgnored, posix.dirname(path), "folder"));
}

/** The number of the first line that Helm refuses, or else that leaves out Chart.yaml or a dependency's archive. */
export function spoilingLine(content: Buffer | undefined): number | undefined {
  const lines = linesOf(content);
  const leavesOut = (path: string) => (line: string) => line !== "" && isLeftOut(ruleOf(line), path, "file");
  return [isRefused, leavesOut("Chart.yaml"), leavesOut("charts/name-1.0.0.tgz")]
    .map((spoils) => lines.findIndex(spoils) + 1)
    .find(Boolean);
}

/** A comment becomes an empty line. */
function linesOf(content: Buffer | undefined): string[] {
  return new TextDecoder()
    .decode(content)
    .split("\n")
    .map((line) => /\P{White_Space}(?:.*\P{White_Space})?/su.exec(line)?.[0] ?? "")
    .map((line) => (line.startsWith("#") ? "" : line));
}

/** Helm tries each rule on this very text. */
function isRefused(line: string): boolean {
  return line.includes("**") || goGlob(line)("abc") === undefined;
}

/** Unlike git's, a rule with `!` brings nothing back: it leaves out all that it does not match. */
function ruleOf(line: string): IsIgnored {
  const pattern = line.replace(/^!/, "").replace(/\/$/, "");
  const matches = goGlob(pattern.replace(/^\/+/, ""));
  const [isNegated, isForFolders, isForPaths] = [line.startsWith("!"), line.endsWith("/"), pattern.includes("/")];
  return (path, kind) =>
    isNegated !==
    ((kind === "folder" || !isForFolders) &&
      matches(isForPaths ? path : path.slice(path.lastIndexOf("/") + 1)) === true);
}
