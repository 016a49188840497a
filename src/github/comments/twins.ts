import { type Finding, laterTwinOf } from "../../report/report.ts";
import type { OwnComment } from "./history.ts";
import { findingKeys, fingerprintKey, shortKey } from "./marker.ts";

interface Claim {
  readonly finding: Finding;
  readonly fit: number;
}

/**
 * Twins are findings with one fingerprint, as in two var files. The first keeps it and the others get one derived from
 * their place, so a fingerprint passes on when a twin comes or goes. This leaves each comment the keys of the findings that
 * are still there, and gives one that has only a fingerprint the keys of the twin that it was written for.
 */
export function withCurrentKeys(comments: readonly OwnComment[], findings: readonly Finding[]): OwnComment[] {
  const claims = comments.flatMap((comment) =>
    comment.keys.flatMap((key) => {
      // A finding's own comment, and the further parts of its fix.
      const parts = comments.filter(({ reviewId, keys }) => reviewId === comment.reviewId && keys.includes(key));
      const [best] = claimsOf(key, parts, findings).sort((a, b) => b.fit - a.fit);
      return best ? [{ ...best, comment }] : [];
    }),
  );
  const upheld = claims.filter(({ finding, fit }) => !claims.some((one) => one.finding === finding && one.fit > fit));
  const current = new Set(findings.flatMap(findingKeys));
  return comments.map((comment) => ({
    ...comment,
    keys: [
      ...comment.keys.filter((key) => current.has(key)),
      ...upheld.flatMap((claim) => (claim.comment === comment ? findingKeys(claim.finding) : [])),
    ],
  }));
}

function claimsOf(key: string, parts: readonly OwnComment[], findings: readonly Finding[]): Claim[] {
  const first = findings.find((finding) => fingerprintKey(finding) === key);
  return findings.flatMap((finding) => {
    const wasLater = key === shortKey(laterTwinOf(finding.fingerprint, finding));
    const wasFirst = first !== undefined && finding.fingerprint === laterTwinOf(first.fingerprint, finding);
    if (finding !== first && !wasLater && !wasFirst) return [];
    const inFile = parts.filter(({ path }) => path === finding.file);
    const isOnLine = inFile.some(({ line }) => line !== undefined && finding.line <= line && line <= finding.endLine);
    // Each sign outweighs all that follow it.
    const signs = [isOnLine, wasLater, inFile.length > 0, finding === first];
    return [{ finding, fit: signs.reduce((fit, sign) => 2 * fit + Number(sign), 0) }];
  });
}
