import { lineDiff } from "../src/output/line-diff.ts";
import { type Pull, suggestionIn } from "../stand-in/pull.ts";
import type { CheckRun } from "../stand-in/records.ts";

/** A comment as the pull request's page shows it. */
export interface CommentView {
  readonly path: string;
  readonly firstLine: number;
  /** The lines that it is on, after `LEAD_IN` lines above them at most. */
  readonly source: readonly { readonly number: number; readonly text: string }[];
  /** Without the hidden marker, and with a suggestion as a diff in a block of the language `suggestion`. */
  readonly markdown: string;
}

export interface ReviewView {
  readonly comments: readonly CommentView[];
  readonly bodies: readonly string[];
  readonly check: CheckRun;
}

const LEAD_IN = 2;

export function viewOf(pull: Pull, check: CheckRun): ReviewView {
  const visible = (body: string): string => body.replace(/^<!--.*-->\n/, "");
  const comments = pull.comments
    .filter(({ commit }) => commit === pull.head)
    .map(({ path, firstLine, lastLine, body }) => {
      const lines = (pull.read(path) ?? "").split(/\r?\n/).map((text, index) => ({ number: index + 1, text }));
      const suggested = suggestionIn(body);
      const before = lines.slice(firstLine - 1, lastLine).map(({ text }) => text);
      const rows = lineDiff(before, suggested?.split("\n").slice(0, -1) ?? [], before.length);
      const asDiff = () => `\`suggestion\n${rows.join("\n")}\n`;
      const markdown = suggested === undefined ? body : body.replace(`\`suggestion\n${suggested}`, asDiff);
      const source = lines.slice(Math.max(0, firstLine - 1 - LEAD_IN), lastLine);
      return { path, firstLine, source, markdown: visible(markdown) };
    });
  const bodies = pull.reviews.filter(({ commit }) => commit === pull.head).map(({ body }) => visible(body));
  return { comments, bodies, check };
}
