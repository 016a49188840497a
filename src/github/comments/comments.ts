import { type Finding, type Fix, type Lines, overlap, type Report } from "../../report/report.ts";
import { findingMarkdown, fixAsDiff, type Links, placeMarkdown } from "../finding-text.ts";
import { fenced, inline, paragraphs } from "../markdown.ts";
import type { Diff } from "../read/diff.ts";
import { type Anchor, anchorOf } from "./anchor.ts";
import { findingKeys, fixKey, type Marker, shortKey, withMarker } from "./marker.ts";
import { canHost, type Suggestion } from "./suggestions.ts";

export interface Comment extends Lines {
  readonly body: string;
  /** Absent if the comment is only a further part of a fix. */
  readonly finding?: Finding;
}

/** Findings that one fix mends, or a single finding without a fix. */
export interface Group {
  readonly findings: readonly [Finding, ...Finding[]];
  readonly fix: Fix | null;
}

/** What comments and the summary are written from. */
export interface Material {
  readonly report: Report;
  readonly diff: Diff;
  readonly links: Links;
}

/** One comment for each finding that has a place in the diff, and one for each suggestion that none of them holds. */
export function commentsFor(group: Group, suggestions: readonly Suggestion[], material: Material): Comment[] {
  const unplaced = new Set(suggestions);
  const comments = group.findings.flatMap((finding): Comment[] => {
    const anchor = anchorOf(finding, material.diff);
    if (!anchor) return [];
    const own = [...unplaced].find((one) => (anchor.is === "own" ? canHost(one, finding) : overlap(one, anchor)));
    if (own) unplaced.delete(own);
    const fix = own ? suggestionMarkdown(own, suggestions) : fixElsewhere(finding, suggestions, material);
    const text = findingMarkdown(finding, material.links, {
      where: whereMarkdown(finding, anchor, material.links),
      fix,
    });
    const { file, line, endLine } = own ?? anchor;
    return [{ file, line, endLine, finding, body: withMarker(markerOf([finding], own, material.report), text) }];
  });
  return [...comments, ...[...unplaced].map((one) => partComment(one, suggestions, group, material))];
}

/** A finding in full, for a review's body or the check's summary. */
export function standaloneMarkdown(finding: Finding, material: Material): string {
  const where = `At ${placeMarkdown(finding, material.links)}.`;
  return findingMarkdown(finding, material.links, { where, fix: fixElsewhere(finding, [], material) });
}

/** Why the resource was not checked in full, if so. */
export function gapOf(resourceKey: string, { resources }: Report): string | undefined {
  const partial = resources.find(({ address, reasonCode }) => reasonCode && shortKey(address) === resourceKey);
  return partial?.reasonCode ?? undefined;
}

function partComment(one: Suggestion, all: readonly Suggestion[], { findings }: Group, material: Material): Comment {
  const [first] = findings;
  const text = paragraphs(
    `This mends ${placeMarkdown(first, material.links)}: ${inline(first.title)}`,
    suggestionMarkdown(one, all),
  );
  const { file, line, endLine } = one;
  return { file, line, endLine, body: withMarker(markerOf(findings, one, material.report), text) };
}

function markerOf(findings: Group["findings"], suggestion: Suggestion | undefined, report: Report): Marker {
  const [{ fix, resource: address }] = findings;
  const resource = shortKey(address);
  const suggested = suggestion && fix ? fixKey(fix) : undefined;
  return { findings: findings.flatMap(findingKeys), fix: suggested, resource, gap: gapOf(resource, report) };
}

function whereMarkdown(finding: Finding, anchor: Anchor, links: Links): string | undefined {
  if (anchor.is === "own") return undefined;
  const cause = anchor.is === "cause" ? "This change brings it about." : "It is new with this pull request.";
  return `The fault is at ${placeMarkdown(finding, links)}, outside the diff. ${cause}`;
}

function suggestionMarkdown(one: Suggestion, all: readonly Suggestion[]): string {
  const part = all.length > 1 && `**Part ${all.indexOf(one) + 1} of ${all.length}: commit them together.**`;
  return paragraphs(part, fenced("suggestion", one.after));
}

function fixElsewhere({ fix }: Finding, suggestions: readonly Suggestion[], material: Material): string | undefined {
  if (!fix) return undefined;
  if (suggestions.length === 0) {
    const mended = material.report.findings.filter((finding) => finding.fix?.id === fix.id);
    return fixAsDiff(fix, mended);
  }
  const places = suggestions.map((one) => placeMarkdown(one, {})).join(", ");
  return suggestions.length === 1
    ? `The suggestion at ${places} mends this.`
    : `The suggestions at ${places} mend this: commit them together.`;
}
