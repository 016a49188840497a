import { type Candidate, combine } from "../../edits/candidate.ts";
import { editedTexts, lineEdits } from "../../edits/line-edits.ts";
import type { SourceFiles } from "../../edits/source-files.ts";
import type { LineEdit } from "../../report/report.ts";
import { gapAfter } from "../outcome.ts";
import { digestOf } from "../renders.ts";
import type { AnalysisRequest } from "../request.ts";
import type { Case } from "./case.ts";
import type { Remedy } from "./finding.ts";
import type { Verifier } from "./verifier.ts";

const MOST_CANDIDATES = 6;

/** A change, and the findings that it is to mend. */
interface Proposal {
  readonly parts: readonly { readonly hits: Case; readonly candidates: readonly Candidate[] }[];
  readonly texts: ReadonlyMap<string, string>;
  readonly edits: readonly LineEdit[];
}

/** Gives each finding the first of its fixes that holds, merges those that collide, and verifies them all together. */
export async function verifiedFixes(
  cases: readonly Case[],
  verifier: Verifier,
  files: SourceFiles,
  request: AnalysisRequest,
): Promise<Map<Case, Remedy>> {
  const holds = async ({ parts, texts }: Proposal): Promise<boolean> =>
    (await verifier.holds(
      texts,
      parts.flatMap(({ hits }) => hits),
    )) &&
    (request.skipSyntaxGate || (await hashicorpAccepts(texts)));

  const firstThatHolds = async (hits: Case): Promise<Proposal | undefined> => {
    for (const proposal of proposalsFor(hits, files, request)) if (await holds(proposal)) return proposal;
    return undefined;
  };

  const singles: Proposal[] = [];
  for (const hits of cases) {
    // A fix that runs into a limit, or cannot be worked out, costs only that finding its suggestion.
    const found = await firstThatHolds(hits).catch(gapAfter);
    if (found && "edits" in found) singles.push(found);
  }
  let accepted: Proposal[] = [];
  for (const single of singles) {
    const colliding = accepted.filter((other) => collide(other, single, files));
    const merged =
      colliding.length === 0
        ? single
        : propose(
            [...colliding, single].flatMap(({ parts }) => parts),
            files,
          );
    if (merged && (merged === single || (await holds(merged))))
      accepted = [...accepted.filter((other) => !colliding.includes(other)), merged];
  }
  const together =
    accepted.length > 1
      ? propose(
          accepted.flatMap(({ parts }) => parts),
          files,
        )
      : undefined;
  // What does not hold together is offered one at a time: the next review offers the next.
  const offered = accepted.length <= 1 || (together && (await holds(together))) ? accepted : accepted.slice(0, 1);
  return new Map(
    offered.flatMap(({ parts, edits }) => {
      const fix = { id: digestOf(edits).slice(0, 12), edits };
      return parts.map(({ hits, candidates }) => [hits, { fix, words: candidates[0]?.remedy ?? [] }] as const);
    }),
  );
}

/** Each instance has its own candidates, mostly the same ones. The n-th proposal takes the n-th of each. */
function proposalsFor(hits: Case, files: SourceFiles, { base }: AnalysisRequest): Proposal[] {
  const lists = hits.map(({ fault }) => fault.suspect.fixes?.() ?? []);
  const count = Math.min(Math.max(...lists.map(({ length }) => length)), MOST_CANDIDATES);
  const proposals = Array.from({ length: count }, (_, index) =>
    lists.flatMap((list) => list[index] ?? list.at(-1) ?? []),
  ).flatMap((candidates) => propose([{ hits, candidates }], files) ?? []);
  const isInDiff = ({ file, line, endLine }: LineEdit): boolean =>
    base?.changes
      .find(({ path }) => path === file)
      ?.hunks?.some((hunk) => hunk.line <= line && endLine <= hunk.endLine) ?? false;
  return proposals.sort((a, b) => Number(b.edits.every(isInDiff)) - Number(a.edits.every(isInDiff)));
}

function propose(parts: Proposal["parts"], files: SourceFiles): Proposal | undefined {
  const combined = combine(parts.flatMap(({ candidates }) => candidates));
  const texts = combined && editedTexts(files, combined);
  const edits = texts ? lineEdits(files, texts) : [];
  return texts && edits.length > 0 ? { parts, texts, edits } : undefined;
}

/** Whether committing both differs from making both changes at once, as when each adds `values` or realigns one block. */
function collide(a: Proposal, b: Proposal, files: SourceFiles): boolean {
  if (![...a.texts.keys()].some((file) => b.texts.has(file))) return false;
  if (a.edits.some((x) => b.edits.some((y) => x.file === y.file && x.line <= y.endLine && y.line <= x.endLine)))
    return true;
  const added = (edits: readonly LineEdit[]): string =>
    String(edits.flatMap(({ before, after }) => after.filter((line) => !before.includes(line))).sort());
  const both = propose([...a.parts, ...b.parts], files);
  return !both || added(both.edits) !== added([...a.edits, ...b.edits]);
}

/** The last gate: HashiCorp's own parser must accept each edited file. */
async function hashicorpAccepts(texts: ReadonlyMap<string, string>): Promise<boolean> {
  for (const [file, text] of texts) {
    if (!/\.(tf|tfvars)$/.test(file)) continue;
    const { parse } = await import("@cdktf/hcl2json");
    if (
      !(await parse(file, text).then(
        () => true,
        () => false,
      ))
    )
      return false;
  }
  return true;
}
