import type { Config } from "../config/config.ts";
import type { Notice, Report, ResourceChange } from "../report/report.ts";

export type Conclusion = "success" | "neutral" | "failure";

/** Whether the report holds anything that `failOn` names. */
export function fails(report: Report, failOn: Config["failOn"]): boolean {
  return failOn.some((cause) => {
    if (cause === "unchecked") return hasUnchecked(report);
    // Whoever fails on warnings also means errors.
    return report.findings.some(({ severity }) => severity === cause || severity === "error");
  });
}

/** A success promises that apply passes, as far as the change reaches. */
export function conclusionOf(report: Report, config: Config): Conclusion {
  if (fails(report, config.failOn)) return config.advisory ? "neutral" : "failure";
  return fails(report, ["warning"]) || needsAttention(report) ? "neutral" : "success";
}

/** Whether helmproof itself failed on a resource. */
export function couldNotRun({ resources, changes = [] }: Report): boolean {
  return [...resources, ...changes].some(isOwnFailure);
}

export function isOwnFailure({ reasonCode }: Pick<ResourceChange, "reason" | "reasonCode">): boolean {
  return reasonCode === "internal-error";
}

function hasUnchecked(report: Report): boolean {
  return hasPartial(report) || report.notices.some(isOfUnreadCode);
}

export function isOfUnreadCode({ kind }: Notice): boolean {
  return kind !== "config" && kind !== "branches";
}

/** A private module that the change leaves alone, or a large checksum, would otherwise make every check of its root neutral. */
export function isWeighty({ unchanged, minor }: Notice): boolean {
  return !unchanged && !minor;
}

function needsAttention(report: Report): boolean {
  return hasPartial(report) || report.oldErrors > 0 || report.notices.some(isWeighty);
}

function hasPartial(report: Report): boolean {
  return report.resources.some(({ checked }) => checked !== "full") || couldNotRun(report);
}
