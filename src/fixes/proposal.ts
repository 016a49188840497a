import { posix } from "node:path";
import type { Diagnosis } from "../diagnose/diagnosis.ts";
import { type Candidate, combine } from "../edits/candidate.ts";
import { editedTexts, lineEdits } from "../edits/line-edits.ts";
import type { SourceFiles } from "../edits/source-files.ts";
import { type LineEdit, overlap } from "../report/report.ts";
import type { Target } from "../resources/target.ts";
import { keysOf } from "../value/path.ts";
import type { Path } from "../value/value.ts";
import type { Span } from "../workspace/span.ts";

const MOST_CANDIDATES = 6;

/** The diagnoses that become one finding: those of one line, in each instance that has it. */
export type Group = readonly { readonly target: Target; readonly diagnosis: Diagnosis }[];

/** One finding's share in a proposal. */
export interface Part {
  readonly group: Group;
  readonly candidates: readonly Candidate[];
}

/** A change that is not verified yet, and the findings that it is to mend. */
export interface Proposal {
  readonly parts: readonly Part[];
  readonly spans: readonly Span[];
  readonly texts: ReadonlyMap<string, string>;
  readonly edits: readonly LineEdit[];
}

/** Each instance has its own candidates, mostly the same ones. The n-th proposal takes the n-th of each. */
export function proposalsFor(group: Group, files: SourceFiles): Proposal[] {
  const lists = group.map(({ target, diagnosis: { hypothesis } }) =>
    (hypothesis.fixes?.() ?? []).filter((candidate) => !teachesModule(candidate, hypothesis.path, target)),
  );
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

/** Whether it writes a key that only a caller has into a module, which other callers may share, here or elsewhere. */
function teachesModule(candidate: Candidate, path: Path, { resource, parsed, files }: Target): boolean {
  const called = new Set([...resource.calls, resource.block].slice(1).map(({ span }) => posix.dirname(span.file)));
  const wordsIn = (text: string): string[] => text.match(/[\p{L}\d_]+/gu) ?? [];
  const keyWords = new Set(keysOf(path).flatMap(wordsIn));
  return (combine([candidate]) ?? []).some(({ span, text }) => {
    const folder = posix.dirname(span.file);
    if (!called.has(folder)) return false;
    const own = [span.file, ...[...parsed].filter((file) => posix.dirname(file) === folder)];
    const known = new Set(own.flatMap((file) => wordsIn(files.text(file))));
    const literals = text.match(/"(?:[^"\\]|\\.)*"/g) ?? [];
    return literals.flatMap(wordsIn).some((word) => keyWords.has(word) && !known.has(word));
  });
}

function propose(parts: readonly Part[], files: SourceFiles): Proposal | undefined {
  const combined = combine(parts.flatMap(({ candidates }) => candidates));
  if (!combined) return undefined;
  const texts = editedTexts(files, combined);
  const edits = lineEdits(files, texts);
  return edits.length > 0 ? { parts, spans: combined.map(({ span }) => span), texts, edits } : undefined;
}
