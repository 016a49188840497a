import { isDeepStrictEqual } from "node:util";
import type { Phrase } from "../../report/phrase.ts";
import type { Finding, LineEdit } from "../../report/report.ts";
import { lineDiff } from "../line-diff.ts";
import { printable } from "../printable.ts";
import { showableFix, type View } from "../view.ts";
import { inEnvironments } from "../words.ts";
import { indented, paintDiffLine, paragraphs, placeName } from "./layout.ts";
import { snippet } from "./snippet.ts";

export function findingLines(finding: Finding, all: readonly Finding[], view: View): string[] {
  const { bold, dim, red, yellow, blue } = view.colors;
  const paint = { error: red, warning: yellow, note: blue }[finding.severity];
  const instance = printable(finding.resource + inEnvironments(finding.environments));
  const source = finding.sensitiveSource
    ? [dim("The lines are not shown, because they hold a sensitive value.")]
    : snippet(finding, view, paint);
  const body = paragraphs([
    [`${placeName(finding, view)}:${finding.column}  ${dim(instance)}`],
    source,
    journeyLines(finding, view),
    [...phraseLines(finding.remedy, view), ...fixLines(finding, all, view)],
    phraseLines(finding.evidence, view).map((line) => dim(line)),
  ]);
  return [`${bold(paint(finding.severity))} ${heading(finding, view)}`, ...indented(body)];
}

export function fixedLines(finding: Finding, all: readonly Finding[], view: View): string[] {
  const { bold, green } = view.colors;
  const diff = fixLines(finding, all, view);
  const body = [...phraseLines(finding.remedy, view), ...diff];
  return [`${bold(green("fixed"))} ${heading(finding, view)}`, ...indented(body)];
}

function heading({ rule, title }: Finding, view: View): string {
  return `${view.colors.dim(`[${rule}]`)} ${view.colors.bold(phraseText(title, view))}`;
}

function journeyLines({ journey }: Finding, view: View): string[] {
  const width = Math.max(...journey.map(({ label }) => label.length));
  return journey.map(({ label, text }) => `${printable(label.padEnd(width))}  ${phraseText(text, view)}`);
}

function fixLines(finding: Finding, all: readonly Finding[], view: View): string[] {
  const { dim } = view.colors;
  const { fix } = finding;
  if (!fix) return [];
  // An id may come again in a later round of fixing, for another change.
  const first = all.find((other) => isDeepStrictEqual(other.fix, fix)) ?? finding;
  if (first !== finding) return [dim(`This is the same change as for ${placeName(first, view)}.`)];
  const isShowable = showableFix(finding, all) !== null;
  return fix.edits.flatMap((edit) => [
    paintDiffLine(`@@ ${placeName(edit, view)} @@`, view.colors),
    ...(isShowable ? editLines(edit, view) : [dim("The change is not shown, because it holds a sensitive value.")]),
  ]);
}

function editLines({ before, after }: LineEdit, view: View): string[] {
  return lineDiff(before, after, 3).map((line) => paintDiffLine(printable(line), view.colors));
}

function phraseLines(phrase: Phrase, view: View): string[] {
  return phrase.length > 0 ? [phraseText(phrase, view)] : [];
}

export function phraseText(phrase: Phrase, { colors }: View): string {
  const codeText = (code: string): string => (colors.isColorSupported ? colors.cyan(code) : `\`${code}\``);
  return phrase.map((part) => (typeof part === "string" ? printable(part) : codeText(printable(part.code)))).join("");
}
