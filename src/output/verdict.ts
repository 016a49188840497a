import type { Config } from "../config/config.ts";
import type { Report } from "../report/report.ts";

export type Conclusion = "success" | "neutral" | "failure";

/** Whether the report holds anything that `failOn` names. */
export function fails(report: Report, failOn: Config["failOn"]): boolean {
  return failOn.some((cause) => {
    if (cause === "unchecked") return hasUnchecked(report);
    // Whoever fails on warnings also means errors.
    return report.findings.some(({ severity }) => severity === cause || severity === "error");
  });
}

export function conclusionOf(report: Report, config: Config): Conclusion {
  if (fails(report, config.failOn)) return config.advisory ? "neutral" : "failure";
  return fails(report, ["warning"]) || needsAttention(report) ? "neutral" : "success";
}

function hasUnchecked({ resources, notices }: Report): boolean {
  return resources.some(({ checked }) => checked !== "full") || notices.some(({ kind }) => kind !== "config");
}

/** A private chart or module is everyday life. A broken file, a limit or our own failure must not look like a pass. */
function needsAttention({ resources, notices }: Report): boolean {
  return (
    notices.some(({ kind }) => kind !== "module") ||
    resources.some(({ reasonCode }) => reasonCode === "limit" || reasonCode === "internal-error")
  );
}
