import { lineDiff } from "../output/line-diff.ts";
import { printable } from "../output/printable.ts";
import { code, counted, listed } from "../report/phrase.ts";
import type { Finding, Fix, Lines } from "../report/report.ts";
import { isRemote } from "../workspace/mount.ts";
import { cell, fenced, fitting, inline, paragraphs, shorten, table } from "./markdown.ts";

const MOST_JOURNEY_ROWS = 8;
const DIFF_BYTES = 8000;
const DIFF_LINE_CHARACTERS = 400;

/** The only addresses that our texts link to. Neither comes from the repository's files. */
export interface Links {
  readonly docsUrl?: string | undefined;
  /** The address of the head commit's files. */
  readonly filesUrl?: string | undefined;
}

/** The effect, the value's journey, the remedy. `where` and `fix` are Markdown that depends on the comment's place. */
export function findingMarkdown(finding: Finding, links: Links, extra: { where?: string; fix?: string }): string {
  const { journey, environments } = finding;
  const rows = journey.slice(0, MOST_JOURNEY_ROWS).map(({ label, text }) => [cell([label]), cell(text)]);
  if (environments.length > 0) {
    rows.push([
      "Environments",
      cell(
        listed(
          environments.map((name) => [code(name)]),
          ", ",
        ),
      ),
    ]);
  }
  return paragraphs(
    `**${inline(finding.title)}**`,
    extra.where,
    rows.length > 0 && table(["", ""], rows),
    inline(finding.remedy),
    extra.fix,
    [inline(finding.evidence), ruleReference(finding, links)].filter(Boolean).join(" · "),
  );
}

export function placeMarkdown({ file, line }: Pick<Lines, "file" | "line">, { filesUrl }: Links): string {
  const name = cell([code(`${file}:${line}`)]);
  // Parsers disagree on brackets and backticks inside a link, so a file with an odd name gets none.
  const isPlain = /^[\p{L}\p{N} _./-]+$/u.test(file) && !isRemote(file);
  return filesUrl && isPlain ? `[${name}](${filesUrl}/${encodeURI(file)}#L${line})` : name;
}

/** A fix that cannot be a suggestion. `findings` are all those that it mends. */
export function fixAsDiff(fix: Fix, findings: readonly Finding[]): string {
  const offer = "`helmproof check --fix` makes this change.";
  if (findings.some(({ sensitiveSource }) => sensitiveSource)) {
    return `${offer} It is not shown, since its lines hold a sensitive value.`;
  }
  const lines = fix.edits
    .flatMap(({ file, line, before, after }) => [`@@ ${file}:${line} @@`, ...lineDiff(before, after, 2)])
    .map((line) => shorten(printable(line), DIFF_LINE_CHARACTERS));
  const shown = fitting(lines, DIFF_BYTES);
  const cut = shown.length < lines.length ? [`# and ${counted(lines.length - shown.length, "more line")}`] : [];
  return paragraphs(fenced("diff", [...shown, ...cut]), offer);
}

function ruleReference({ rule }: Finding, { docsUrl }: Links): string {
  return docsUrl ? `[${rule}](${docsUrl.replace(/\/$/, "")}/rules/${rule}.md)` : `\`helmproof explain ${rule}\``;
}
