import { briefLines } from "../../output/brief.ts";
import { standingErrors, uncheckedResources, unreadInputs } from "../../output/caveats.ts";
import { changeCount } from "../../output/changes.ts";
import { isOfUnreadCode, isWeighty } from "../../output/verdict.ts";
import { countsBySeverity, inEnvironments } from "../../output/words.ts";
import { code, counted } from "../../report/phrase.ts";
import type { Finding, Notice, ResourceChange, ResourceResult } from "../../report/report.ts";
import { type Material, standaloneMarkdown } from "../comments/comments.ts";
import { type Links, placeMarkdown } from "../finding-text.ts";
import { cell, fitting, inline, paragraphs, sentence, table, tableRow } from "../markdown.ts";
import type { Examination } from "../read/examine.ts";

// Together they stay under the 65,535 bytes that GitHub takes.
const BYTES = {
  brief: 6000,
  details: 22_000,
  list: 10_000,
  unchecked: 10_000,
  notices: 6000,
  branches: 1500,
  checked: 7000,
};

/** Such as "2 errors and 1 warning". Empty if there are only notes. */
export function errorsAndWarnings(findings: readonly Finding[]): string {
  return countsBySeverity(findings.filter(({ severity }) => severity !== "note")).join(" and ");
}

/** GitHub shows little more than a title's start, so new errors come first, and then what was not checked. */
export function titleOf({ status, report, config }: Pick<Examination, "status" | "report" | "config">): string {
  const { findings, resources, notices, changes } = report;
  const weighty = notices.filter((notice) => isWeighty(notice) || config.failOn.includes("unchecked"));
  const caveats = [uncheckedResources(report), unreadInputs(weighty), standingErrors(report)];
  const found = errorsAndWarnings(findings);
  const hasErrors = findings.some(({ severity }) => severity === "error");
  const news = (hasErrors ? [found, ...caveats] : [...caveats, found]).filter(Boolean);
  const nothing = status === "no-terraform" ? "No Terraform near this change" : "No release or manifest reached";
  const clean = resources.length > 0 ? `No faults in ${counted(resources.length, "resource")}` : nothing;
  const untouched = notices.filter((notice) => notice.unchanged && !weighty.includes(notice)).length;
  return [
    ...(news.length > 0 ? news : [clean]),
    untouched > 0 && `${counted(untouched, "unchanged module")} not read`,
    notices.some(({ kind }) => kind === "config") && "a mistake in the settings",
    changes?.some(({ objects }) => objects.length > 0) && changeCount(changes),
  ]
    .filter(Boolean)
    .join(" · ");
}

/** What was found, what was checked, and what was not. Findings without a comment are given in full. */
export function summaryOf(examination: Examination, commented: ReadonlySet<Finding>, material: Material): string {
  const { report, config, status } = examination;
  const { links } = material;
  const faults = report.findings.filter(({ severity }) => severity !== "note");
  const untold = faults.filter((finding) => !commented.has(finding));
  const details = fitting(
    untold.map((finding) => standaloneMarkdown(finding, material)),
    BYTES.details,
  );
  const detailed = new Set(untold.slice(0, details.length));
  const listed = report.findings.filter((finding) => !detailed.has(finding));
  const full = report.resources.filter(({ checked }) => checked === "full");
  const partial = report.resources.filter(({ checked }) => checked !== "full");
  const branches = report.notices.filter(({ kind }) => kind === "branches");
  const unread = report.notices.filter(({ kind }) => kind !== "branches");
  return paragraphs(
    upgradeBrief(report.changes ?? []),
    status === "no-terraform"
      ? "This change alters nothing that a release or manifest is made from."
      : coverage(examination),
    config.advisory && "Advisory mode: helmproof posts no comments, and this check never fails.",
    report.findings.length > 0 && "### Findings",
    section(["Severity", "Where", "What"], listed, BYTES.list, (finding) => findingRow(finding, links)),
    ...details.flatMap((text) => [text, "---"]),
    partial.length > 0 && "### Not checked in full",
    section(["Resource", "Where", "Why"], partial, BYTES.unchecked, (one) => resourceRow(one, links)),
    unread.length > 0 && "### Could not be read",
    section(["Where", "Why"], unread, BYTES.notices, (notice) => noticeRow(notice, links)),
    branches.length > 0 && "### Not checked with all other inputs",
    section(["Where", "Why"], branches, BYTES.branches, (notice) => noticeRow(notice, links)),
    full.length > 0 && "### Checked in full",
    section(["Resource", "Where"], full, BYTES.checked, (one) => resourceRow(one, links)),
  );
}

export function crashSummary(reason: string): string {
  return paragraphs(
    "helmproof could not finish, so **this change was not checked**.",
    inline(sentence(reason)),
    "Re-run the check to try again, or run `helmproof check` on a checkout.",
  );
}

function upgradeBrief(changes: readonly ResourceChange[]): string {
  const hasRoots = new Set(changes.map(({ root }) => root)).size > 1;
  const nameOf = ({ address, root, environments }: ResourceChange): string =>
    `${address}${hasRoots ? ` in ${root}` : ""}${inEnvironments(environments)}`;
  const lines = briefLines(changes, nameOf).map(({ label, text }) => `- **${label}:** ${inline(text)}`);
  return fitting(lines, BYTES.brief).join("\n");
}

function coverage({ report, unlistedFiles }: Examination): string {
  const { resources, notices, oldFindings, oldErrors, ignoredFindings } = report;
  const full = resources.filter(({ checked }) => checked === "full").length;
  const hasUnread = notices.some((notice) => isOfUnreadCode(notice) && !notice.unchanged);
  return [
    resources.length === 0
      ? `This change reaches no release or manifest${hasUnread ? " in what could be read" : ""}.`
      : `This change reaches ${counted(resources.length, "resource")}: ${full} checked in full.`,
    oldFindings > 0 && `Not shown: ${counted(oldFindings, "finding")} that the base branch has too.`,
    oldErrors > 0 && `**Apply still fails**, on ${counted(oldErrors, "old error")}: see \`helmproof check\`.`,
    ignoredFindings > 0 && `\`helmproof:ignore\` silenced ${counted(ignoredFindings, "finding")}.`,
    unlistedFiles > 0 &&
      `GitHub's diff leaves out ${counted(unlistedFiles, "changed file")}: checked too, but closed to comments.`,
  ]
    .filter(Boolean)
    .join(" ");
}

function section<T>(header: string[], items: readonly T[], bytes: number, rowOf: (item: T) => string[]): string {
  if (items.length === 0) return "";
  const rows = fitting(
    items.map((item) => tableRow(rowOf(item))),
    bytes,
  );
  const left = items.length - rows.length;
  return paragraphs(
    [table(header, []), ...rows].join("\n"),
    left > 0 && `And ${left} more, cut to fit GitHub's limit.`,
  );
}

function findingRow(finding: Finding, links: Links): string[] {
  return [finding.severity, placeMarkdown(finding, links), cell(finding.title)];
}

function resourceRow(resource: ResourceResult, links: Links): string[] {
  const { address, environments, reason } = resource;
  const name = cell([code(address), ...(environments.length > 0 ? [" for ", code(environments.join(", "))] : [])]);
  return [name, placeMarkdown(resource, links), ...(reason ? [cell(sentence(reason))] : [])];
}

function noticeRow(notice: Notice, links: Links): string[] {
  // Settings come from another branch or repository than the head.
  return [placeMarkdown(notice, notice.kind === "config" ? {} : links), cell(sentence(notice.message))];
}
