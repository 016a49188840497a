import { sha256 } from "../../digest.ts";
import { type Finding, overlap } from "../../report/report.ts";
import { readText, type Workspace } from "../../workspace/workspace.ts";

// Code scanning follows an alert from commit to commit by `primaryLocationLineHash`: a hash of the first 100 characters
// from the start of its line, without spaces and tabs, and how many lines up to that one start with the same.

const WINDOW = 100;
const BASE = 37n;
const END_OF_FILE = "\uffff";

/**
 * The hash that GitHub's own uploader computes. Guesses at a secret could be tested against it, so near one the finding's
 * fingerprint is hashed instead. Leaving it out would not do: the uploader fills in a missing one from the source.
 */
export function lineHash(finding: Finding, findings: readonly Finding[], workspace: Workspace): string {
  const text = readText(workspace, finding.file) ?? "";
  const lines = `${text.replace(/\r\n?/g, "\n").replace(/[ \t]/g, "")}${END_OF_FILE}`.split(/(?<=\n)/);
  const windows = windowsOf(lines, finding.line);
  const window = windows[finding.line - 1];
  const neighbours = findings.filter(({ file }) => file === finding.file);
  if (window === undefined || reachesSecret(finding, window)) {
    const place = neighbours.filter(({ fingerprint }) => fingerprint === finding.fingerprint).indexOf(finding) + 1;
    return `${sha256(finding.fingerprint).slice(0, 16)}:${place}`;
  }
  return `${hashOf(window)}:${windows.filter((other) => other === window).length}`;
}

/** What is hashed for each of the first `count` lines. */
function windowsOf(lines: readonly string[], count: number): string[] {
  const text = lines.join("");
  let end = 0;
  return lines.slice(0, count).map(({ length }) => {
    end += length;
    return text.slice(end - length, end - length + WINDOW).padEnd(WINDOW, "\0");
  });
}

function hashOf(window: string): string {
  let hash = 0n;
  for (let at = 0; at < WINDOW; at++) hash = BigInt.asUintN(64, hash * BASE + BigInt(window.charCodeAt(at)));
  return hash.toString(16);
}

/** The window runs on into the lines below the finding's. */
function reachesSecret({ file, line, secretLines }: Finding, window: string): boolean {
  const lines = { file, line, endLine: line + window.split("\n").length - 1 };
  return secretLines.some((secret) => overlap(secret, lines));
}
