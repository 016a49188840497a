import type { Diagnosis } from "../diagnose/diagnosis.ts";
import { type Candidate, combine } from "../edits/candidate.ts";
import { editedTexts, lineEdits } from "../edits/line-edits.ts";
import type { SourceFiles } from "../edits/source-files.ts";
import { overlap } from "../report/lines.ts";
import type { LineEdit } from "../report/report.ts";
import type { Target } from "../resources/target.ts";
import type { Span } from "../workspace/span.ts";

const MOST_CANDIDATES = 6;

/** The diagnoses that become one finding: those of one line, in each instance that has it. */
export type Group = readonly { readonly target: Target; readonly diagnosis: Diagnosis }[];

/** A change that is not verified yet, and the findings that it is to mend. */
export interface Proposal {
  readonly parts: readonly { readonly group: Group; readonly candidates: readonly Candidate[] }[];
  readonly spans: readonly Span[];
  readonly texts: ReadonlyMap<string, string>;
  readonly edits: readonly LineEdit[];
}

/** Each instance has its own candidates, mostly the same ones. The n-th proposal takes the n-th of each. */
export function proposalsFor(group: Group, files: SourceFiles): Proposal[] {
  const lists = group.map(({ diagnosis }) => diagnosis.hypothesis.fixes?.() ?? []);
  const count = Math.min(Math.max(...lists.map(({ length }) => length)), MOST_CANDIDATES);
  return Array.from({ length: count }, (_, index) => lists.flatMap((list) => list[index] ?? list.at(-1) ?? [])).flatMap(
    (candidates) => propose([{ group, candidates }], files) ?? [],
  );
}

/** Undefined if their edits overlap. */
export function joined(proposals: readonly Proposal[], files: SourceFiles): Proposal | undefined {
  return proposals.length === 1
    ? proposals[0]
    : propose(
        proposals.flatMap(({ parts }) => parts),
        files,
      );
}

/** Whether committing each differs from making all changes at once, as when two add `values` or realign one block. */
export function collide(proposals: readonly Proposal[], files: SourceFiles): boolean {
  const edits = proposals.flatMap((proposal) => proposal.edits);
  const touched = proposals.flatMap(({ texts }) => [...texts.keys()]);
  if (new Set(touched).size === touched.length) return false;
  const touches = (a: Proposal, b: Proposal): boolean => a.edits.some((x) => b.edits.some((y) => overlap(x, y)));
  if (proposals.some((a, index) => proposals.slice(index + 1).some((b) => touches(a, b)))) return true;
  const added = (some: readonly LineEdit[]): string =>
    String(some.flatMap(({ before, after }) => after.filter((line) => !before.includes(line))).sort());
  const all = joined(proposals, files);
  return !all || added(all.edits) !== added(edits);
}

function propose(parts: Proposal["parts"], files: SourceFiles): Proposal | undefined {
  const combined = combine(parts.flatMap(({ candidates }) => candidates));
  if (!combined) return undefined;
  const texts = editedTexts(files, combined);
  const edits = lineEdits(files, texts);
  return edits.length > 0 ? { parts, spans: combined.map(({ span }) => span), texts, edits } : undefined;
}
