import { counted } from "../../report/phrase.ts";
import type { Report } from "../../report/report.ts";
import { briefLines, LABEL_COLUMNS } from "../brief.ts";
import { changeCount, changesAsDiff } from "../changes.ts";
import type { View } from "../view.ts";
import { findingLines, phraseText } from "./finding.ts";
import { asText, instanceName, paintDiffLine, paragraphs } from "./layout.ts";
import { noticeLines } from "./report.ts";

const ABOUT_THE_UPDATE = new Set(["immutable-field", "data-loss"]);

/** The brief, what a change does to the cluster, and then what an update cannot change or will destroy. */
export function changesText(report: Report, view: View): string {
  const { changes = [], findings } = report;
  const { bold } = view.colors;
  const uncompared = changes.filter(({ reason }) => reason !== null).length;
  const caveat = uncompared > 0 ? ` ${counted(uncompared, "resource")} could not be compared.` : "";
  const diffs = changes.map((change) => {
    const lines = changesAsDiff(change).split("\n").filter(Boolean);
    return lines.length > 0
      ? [bold(instanceName(change, view)), ...lines.map((line) => paintDiffLine(line, view.colors))]
      : [];
  });
  const brief = briefLines(changes, (change) => instanceName(change, view)).map(
    ({ label, text }) => bold(label.padEnd(LABEL_COLUMNS)) + phraseText(text, view),
  );
  const shown = findings.filter(({ rule }) => ABOUT_THE_UPDATE.has(rule));
  const others = findings.filter(({ rule, severity }) => !ABOUT_THE_UPDATE.has(rule) && severity !== "note").length;
  return asText(
    paragraphs([
      brief,
      [bold(`${changeCount(changes)}.${caveat}`)],
      ...diffs,
      ...shown.map((finding) => findingLines(finding, findings, view)),
      noticeLines(report, view),
      others > 0 ? [`The change also brings ${counted(others, "finding")}; \`helmproof check\` shows them.`] : [],
    ]),
  );
}
