import { sha256 } from "../../digest.ts";
import type { Finding, Fix } from "../../report/report.ts";

/** What a comment or review of ours remembers, in a hidden first line. GitHub is the only record. */
export interface Marker {
  /** The keys of the findings that it tells of. */
  readonly findings: readonly string[];
  readonly fixed?: boolean;
  /** The key of the fix that it suggests. */
  readonly fix?: string;
  /** The key of the finding's resource, and why that was not checked in full at the time. */
  readonly resource?: string;
  readonly gap?: string;
  /** Tells one attempt to post a review from every other. */
  readonly nonce?: string;
}

// Only the very start of a body counts: further down, a suggestion repeats the repository's own text.
const MARKER = /^<!-- helmproof:v1 ([\w=&.-]*) -->\r?\n/;

export function shortKey(text: string): string {
  return sha256(text).slice(0, 16);
}

/** A review's body has room for no more, for each of its findings. */
const MOST_KEYS = 16;

/** The keys that a new marker gives a finding. They differ between environments, as its fingerprint does not. */
export function findingKeys(finding: Finding): readonly string[] {
  return finding.sites.length > MOST_KEYS ? [fingerprintKey(finding)] : finding.sites;
}

/** A marker may also name a finding by its fingerprint alone, and then stands for every environment. */
export function fingerprintKey({ fingerprint }: Finding): string {
  return shortKey(fingerprint);
}

/** Whether markers with these keys have told of a finding, in every environment that it hits. */
export function isToldBy(keys: ReadonlySet<string>, finding: Finding): boolean {
  return keys.has(fingerprintKey(finding)) || findingKeys(finding).every((key) => keys.has(key));
}

/** Leaves line numbers out, so that it stays the same when lines move. */
export function fixKey({ edits }: Fix): string {
  return shortKey(JSON.stringify(edits.map(({ file, before, after }) => [file, before, after])));
}

export function withMarker({ findings, fixed, ...rest }: Marker, text: string): string {
  const fields = Object.entries({ findings: findings.join("."), fixed: fixed && "yes", ...rest });
  const query = fields.flatMap(([name, value]) => (value ? `${name}=${value}` : [])).join("&");
  return `<!-- helmproof:v1 ${query} -->\n${text}`;
}

/** Anyone can type a marker: call this only for what we wrote ourselves. */
export function readMarker(body: string): { marker: Marker; text: string } | undefined {
  const match = MARKER.exec(body);
  if (!match) return undefined;
  const { findings, fixed, fix, resource, gap, nonce } = Object.fromEntries(new URLSearchParams(match[1]));
  const marker = { findings: findings?.split(".") ?? [], fixed: fixed === "yes", fix, resource, gap, nonce };
  return { marker, text: body.slice(match[0].length) };
}
