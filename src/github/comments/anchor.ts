import { posix } from "node:path";
import { type Finding, type Lines, overlap } from "../../report/report.ts";
import { isWithin } from "../../workspace/workspace.ts";
import type { Diff } from "../read/diff.ts";
import { isLikelyInput } from "../read/trees.ts";

/** Where a finding's comment goes. */
export interface Anchor extends Lines {
  /** `cause` is a changed line on the value's way. `nearby` is only the likeliest changed line. */
  readonly is: "own" | "cause" | "nearby";
}

export function anchorOf(finding: Finding, diff: Diff): Anchor | undefined {
  const hunk = diff.hunks(finding.file).find((one) => overlap(one, finding));
  if (hunk) {
    const [line, endLine] = [Math.max(hunk.line, finding.line), Math.min(hunk.endLine, finding.endLine)];
    return { file: finding.file, line, endLine, is: "own" };
  }
  for (const { file, line: first, endLine: last } of finding.related) {
    const line = diff.changedLines(file).find((changed) => first <= changed && changed <= last);
    if (line !== undefined) return { file, line, endLine: line, is: "cause" };
  }
  const near = [finding, ...finding.related].find(({ file }) => diff.changedLines(file).length > 0);
  const place = near ?? likeliestFile(finding, diff);
  return place && { ...nearestChange(place, diff), is: "nearby" };
}

/** A lock file, a CRD or a chart's template is on no value's way. Take the only candidate, or one close by. */
function likeliestFile(finding: Finding, diff: Diff): Lines | undefined {
  const changed = diff.files.filter(
    (file) => isLikelyInput(file) && !isWithin(".github/workflows", file) && diff.changedLines(file).length > 0,
  );
  // A chart's version is raised beside each edit to it, and says less than the edit.
  const edits = changed.filter((file) => posix.basename(file) !== "Chart.yaml");
  const inputs = edits.length > 0 ? edits : changed;
  const file = inputs.length === 1 ? inputs[0] : inputs.find((one) => isWithin(posix.dirname(finding.file), one));
  return file === undefined ? undefined : { file, line: 1, endLine: 1 };
}

function nearestChange({ file, line: from }: Lines, diff: Diff): Lines {
  const line = diff.changedLines(file).reduce((a, b) => (Math.abs(b - from) < Math.abs(a - from) ? b : a));
  return { file, line, endLine: line };
}
