import { groupBy } from "../../collections.ts";
import { counted } from "../../report/phrase.ts";
import type { Report, ResourceResult } from "../../report/report.ts";
import { briefReasons, standingErrors, unreadInputs } from "../caveats.ts";
import { printable } from "../printable.ts";
import { isWeighty } from "../verdict.ts";
import type { CheckResult, View } from "../view.ts";
import { countsBySeverity, inEnvironments } from "../words.ts";
import { findingLines, fixedLines } from "./finding.ts";
import { asText, indented, paragraphs, placeName } from "./layout.ts";

const MOST_RESOURCES_FOR_A_REASON = 5;

export function formatText(result: CheckResult, view: View): string {
  const { findings, fixed = [] } = result;
  return asText(
    paragraphs([
      ...fixed.map((finding) => fixedLines(finding, fixed, view)),
      ...findings.map((finding) => findingLines(finding, findings, view)),
      noticeLines(result, view),
      uncheckedLines(result, view),
      [view.colors.bold(findingCount(result)), conclusion(result), ...hints(result)],
    ]),
  );
}

export function noticeLines({ notices }: Report, view: View): string[] {
  return notices.map(
    (notice) => `${view.colors.yellow("notice")} ${placeName(notice, view)}: ${printable(notice.message)}`,
  );
}

function uncheckedLines({ resources }: Report, view: View): string[] {
  const unchecked = resources.filter(({ checked }) => checked !== "full");
  const groups = [...groupBy(unchecked, ({ reason }) => reason ?? "")].flatMap(([reason, group]) => [
    printable(reason),
    ...indented(resourceLines(group, view)),
  ]);
  return groups.length > 0 ? [view.colors.bold("Not checked in full"), ...indented(groups)] : [];
}

function resourceLines(resources: readonly ResourceResult[], view: View): string[] {
  const shown = resources.slice(0, MOST_RESOURCES_FOR_A_REASON).map((resource) => {
    const name = printable(resource.address + inEnvironments(resource.environments));
    return view.colors.dim(`${placeName(resource, view)}  ${name}`);
  });
  const rest = resources.length - shown.length;
  return rest > 0 ? [...shown, view.colors.dim(`and ${rest} more`)] : shown;
}

function findingCount({ findings, fixed, oldFindings, ignoredFindings }: CheckResult): string {
  const left = countsBySeverity(findings).join(", ") || "No findings";
  return [
    fixed?.length ? `Fixed ${counted(fixed.length, "finding")}. ${left} left.` : `${left}.`,
    oldFindings > 0 ? ` The base had ${counted(oldFindings, "other finding")} already.` : "",
    ignoredFindings > 0 ? ` Comments silenced ${counted(ignoredFindings, "finding")}.` : "",
  ].join("");
}

/** Says what a check run's title would. */
function conclusion(report: Report): string {
  const unread = unreadInputs(report.notices.filter(isWeighty));
  return `${[coverageCount(report), unread, standingErrors(report)].filter(Boolean).join(". ")}.`;
}

function coverageCount(report: Report): string {
  const { resources } = report;
  if (resources.length === 0)
    return "There was no helm_release, helm_template, kubernetes_manifest or kubectl_manifest to check";
  const count = (state: ResourceResult["checked"]): number =>
    resources.filter(({ checked }) => checked === state).length;
  return [
    `Checked ${count("full")} of ${counted(resources.length, "resource")} in full`,
    count("partial") > 0 ? `, ${count("partial")} in part` : "",
    count("skipped") > 0 ? `, ${count("skipped")} not at all` : "",
    count("full") < resources.length ? ` (${briefReasons(report)})` : "",
  ].join("");
}

function hints({ findings, fixed }: CheckResult): string[] {
  const fixable = findings.filter(({ fix }) => fix).length;
  return fixable > 0 && !fixed ? [`Add --fix to mend ${counted(fixable, "finding")}.`] : [];
}
