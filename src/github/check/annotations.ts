import { printableLines } from "../../output/printable.ts";
import { findingText } from "../../output/words.ts";
import type { Finding, Notice } from "../../report/report.ts";
import { isRemote } from "../../workspace/mount.ts";
import { shorten } from "../markdown.ts";

const MOST_ANNOTATIONS = 200;
const MESSAGE_CHARACTERS = 8000;

/** GitHub shows an annotation as plain text, also outside the diff. */
export interface Annotation {
  readonly path: string;
  readonly start_line: number;
  readonly end_line: number;
  readonly annotation_level: "failure" | "warning";
  readonly title: string;
  readonly message: string;
}

export function annotationsFor(findings: readonly Finding[], notices: readonly Notice[]): Annotation[] {
  const ofFindings = findings.map(
    (finding): Annotation => ({
      path: finding.file,
      start_line: finding.line,
      end_line: finding.endLine,
      annotation_level: finding.severity === "error" ? "failure" : "warning",
      title: `helmproof: ${finding.rule}`,
      message: plain(findingText(finding)),
    }),
  );
  const ofNotices = notices
    .filter(({ kind }) => kind === "syntax" || kind === "config")
    .map(
      ({ file, line, message }): Annotation => ({
        path: file,
        start_line: line,
        end_line: line,
        annotation_level: "warning",
        title: "helmproof",
        message: plain(message),
      }),
    );
  return [...ofFindings, ...ofNotices].filter(({ path }) => !isRemote(path)).slice(0, MOST_ANNOTATIONS);
}

function plain(text: string): string {
  return shorten(printableLines(text).join("\n"), MESSAGE_CHARACTERS);
}
