import type { Report } from "../../report/report.ts";
import { changeCount, changesAsDiff } from "../changes.ts";
import type { View } from "../view.ts";
import { counted } from "../words.ts";
import { findingLines } from "./finding.ts";
import { asText, paintDiffLine, paragraphs } from "./layout.ts";
import { instanceName } from "./place.ts";
import { noticeLines } from "./report.ts";

/** What a change does to the cluster, then the changes that an upgrade cannot make. */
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
  const immutable = findings.filter(({ rule }) => rule === "immutable-field");
  const others = findings.filter(({ rule, severity }) => rule !== "immutable-field" && severity !== "note").length;
  return asText(
    paragraphs([
      [bold(`${changeCount(changes)}.${caveat}`)],
      ...diffs,
      ...immutable.map((finding) => findingLines(finding, findings, view)),
      noticeLines(report, view),
      others > 0 ? [`The change also brings ${counted(others, "finding")}; \`helmproof check\` shows them.`] : [],
    ]),
  );
}
