import { groupBy } from "../../collections.ts";
import type { Finding } from "../../report/report.ts";
import { type Comment, commentsFor, type Group, type Material } from "./comments.ts";
import { fixKey } from "./marker.ts";
import { Suggester } from "./suggestions.ts";

/** The most comments of ours that are open on a pull request at one time. */
export const MOST_COMMENTS = 25;

/** What a review will say. */
export interface Plan {
  readonly comments: readonly Comment[];
  /** Findings that have no place in the diff, and so go in the review's body. */
  readonly unplaced: readonly Finding[];
  /** Findings beyond the cap, which only the check's summary shows. */
  readonly overflow: readonly Finding[];
}

export interface Earlier {
  readonly openComments: number;
  /** The keys of fixes that are on offer already. */
  readonly fixes: ReadonlySet<string | undefined>;
}

/** Errors come first, so that the cap cuts warnings. */
export function planReview(findings: readonly Finding[], earlier: Earlier, material: Material): Plan {
  const suggester = new Suggester(material.diff, material.report.findings);
  const comments: Comment[] = [];
  const unplaced: Finding[] = [];
  const overflow: Finding[] = [];
  for (const group of groupsOf(findings)) {
    const room = Math.max(0, MOST_COMMENTS - earlier.openComments - comments.length - unplaced.length);
    if (room === 0) {
      overflow.push(...group.findings);
      continue;
    }
    const { fix } = group;
    const suggestions = fix && !earlier.fixes.has(fixKey(fix)) ? suggester.suggest(fix, group.findings) : [];
    const whole = commentsFor(group, suggestions, material);
    const posted = whole.length <= room ? whole : commentsFor(group, [], material).slice(0, room);
    const told = new Set(posted.map(({ finding }) => finding));
    const rest = group.findings.filter((finding) => !told.has(finding));
    comments.push(...posted);
    unplaced.push(...rest.slice(0, room - posted.length));
    overflow.push(...rest.slice(room - posted.length));
  }
  return { comments, unplaced, overflow };
}

function groupsOf(findings: readonly Finding[]): Group[] {
  const isError = (finding: Finding): number => Number(finding.severity === "error");
  const groups = groupBy(
    findings.toSorted((a, b) => isError(b) - isError(a)),
    (finding) => finding.fix?.id ?? finding,
  );
  return [...groups.values()].map((members) => ({ findings: members, fix: members[0].fix }));
}
