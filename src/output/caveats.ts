import { counted } from "../report/phrase.ts";
import type { Notice, ReasonCode, Report } from "../report/report.ts";
import { isOwnFailure } from "./verdict.ts";

// What keeps a check from success, in a few fixed words. A title is made of these, so they quote no input.

/** In the order in which they are told. */
const REASONS = {
  "internal-error": "helmproof failed",
  "unproven-failure": "may fail at apply",
  "render-failed": "chart did not render",
  "unexplained-problem": "problem with no known cause",
  "evaluation-failed": "arguments not evaluated",
  limit: "limit reached",
  "chart-unavailable": "chart out of reach",
  "chart-unknown": "chart known only at apply",
  "values-unknown": "values known only at apply",
  "manifest-unknown": "manifest known only at apply",
  "schema-unknown": "schema not found",
  "post-renderer": "post-renderer not run",
  "argument-not-simulated": "argument not simulated",
  "fault-hides-the-rest": "a fault hides the rest",
} satisfies Record<ReasonCode, string>;

const UNREAD = {
  module: ["module", ""],
  syntax: ["input", " (syntax error)"],
  limit: ["input", " (limit reached)"],
  unreadable: ["input", ""],
} satisfies Record<Exclude<Notice["kind"], "config" | "branches">, readonly [noun: string, why: string]>;

const MOST_REASONS = 3;

/** Why resources were not checked in full, such as "chart out of reach, schema not found". */
export function briefReasons({ resources }: Report): string {
  const codes = new Set<string | null>(resources.map(({ reasonCode }) => reasonCode));
  const reasons = Object.entries(REASONS).flatMap(([code, words]) => (codes.has(code) ? words : []));
  const rest = reasons.length - MOST_REASONS;
  return [...reasons.slice(0, MOST_REASONS), ...(rest > 0 ? [`and ${counted(rest, "other reason")}`] : [])].join(", ");
}

/** Such as "Not checked in full: 1 of 2 resources (chart out of reach)". */
export function uncheckedResources(report: Report): string | undefined {
  const { resources, changes = [] } = report;
  const count = resources.filter(({ checked }) => checked !== "full").length;
  if (count > 0) {
    return `Not checked in full: ${count} of ${counted(resources.length, "resource")} (${briefReasons(report)})`;
  }
  const failed = changes.filter(isOwnFailure).length;
  return failed > 0 ? `Not compared: ${counted(failed, "resource")} (${REASONS["internal-error"]})` : undefined;
}

/** Such as "Not read: 1 module, 2 inputs (syntax error)". */
export function unreadInputs(notices: readonly Notice[]): string | undefined {
  const parts = Object.entries(UNREAD).flatMap(([kind, [noun, why]]) => {
    const count = notices.filter((notice) => notice.kind === kind).length;
    return count > 0 ? counted(count, noun) + why : [];
  });
  return parts.length > 0 ? `Not read: ${parts.join(", ")}` : undefined;
}

export function standingErrors({ oldErrors }: Report): string | undefined {
  return oldErrors > 0 ? `Apply still fails: ${counted(oldErrors, "error")} that the base has too` : undefined;
}
