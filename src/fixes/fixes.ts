import { posix } from "node:path";
import { halves } from "../collections.ts";
import { digestOf } from "../digest.ts";
import type { SourceFiles } from "../edits/source-files.ts";
import { oncePer } from "../memo.ts";
import { type Phrase, say } from "../report/phrase.ts";
import type { Fix, LineEdit } from "../report/report.ts";
import { uncheckedAfter } from "../resources/model.ts";
import type { Target } from "../resources/target.ts";
import { contains, type Span } from "../workspace/span.ts";
import { collide, type Group, joined, type Part, type Proposal, proposalsFor } from "./proposal.ts";
import { type Edited, verify } from "./verifier.ts";

/** The code that fixes are tried on. */
export interface Codebase {
  readonly files: SourceFiles;
  readonly targets: readonly Target[];
  /**
   * The instances that edited files change, and those that are `wanted`. Undefined if the edits add or remove one,
   * break a file, or change what anything else gets.
   */
  edited(texts: ReadonlyMap<string, string>, wanted: ReadonlySet<Target>): Promise<Map<Target, Edited> | undefined>;
  /** A fix that a pull request can show as a suggestion is preferred. */
  isInDiff(edit: LineEdit): boolean;
  readonly skipSyntaxGate: boolean;
}

export interface VerifiedFix {
  readonly fix: Fix;
  readonly words: Phrase;
  /** Completes "Checked by ...", where that is not how its resource was checked. */
  readonly method?: string;
}

/** The code, and the effect that each part of a proposal had when it was first verified, which is alone. */
interface Trials extends Codebase {
  readonly effects: Map<Part, Phrase>;
}

/** Gives each finding the first of its fixes that holds, merges those that collide, and verifies them all together. */
export async function verifiedFixes(groups: readonly Group[], codebase: Codebase): Promise<Map<Group, VerifiedFix>> {
  const code: Trials = { ...codebase, effects: new Map() };
  const { files } = code;
  const holds = async (proposals: readonly Proposal[]): Promise<Proposal | undefined> => {
    const all = joined(proposals, files);
    return all && (await refutedIn(all, code))?.length === 0 ? all : undefined;
  };
  let accepted = await firstThatHold(groups, code);
  if (collide(accepted, files)) {
    const singles = accepted;
    accepted = [];
    for (const single of singles) {
      const colliding = accepted.filter((other) => collide([other, single], files));
      const merged = colliding.length === 0 ? single : await holds([...colliding, single]);
      if (merged) accepted = [...accepted.filter((other) => !colliding.includes(other)), merged];
    }
  }
  // What does not hold together is offered one at a time: the next review offers the next.
  const offered = accepted.length <= 1 || (await holds(accepted)) ? accepted : accepted.slice(0, 1);
  return new Map(
    offered.flatMap(({ parts, edits }) => {
      const fix = fixOf(edits);
      return parts.map((part) => {
        const [remedy, effect] = [part.candidates[0]?.remedy ?? [], code.effects.get(part) ?? []];
        return [part.group, { fix, words: effect.length > 0 ? say`${remedy} ${effect}` : remedy }] as const;
      });
    }),
  );
}

/** Its id is not made from the lines' text, which may hold a secret. */
export function fixOf(edits: readonly LineEdit[]): Fix {
  return { id: digestOf(edits.map(({ file, line, endLine }) => [file, line, endLine])).slice(0, 12), edits };
}

/** Each proposal must hold alone. Those that reach no instance in common share a round, and so one evaluation. */
async function firstThatHold(groups: readonly Group[], code: Trials): Promise<Proposal[]> {
  const reach = oncePer((proposal: Proposal) => reachOf(proposal, code.targets));
  const found = new Map<Group, Proposal>();
  let waiting = groups.map((group) => ({ group, proposals: inOrder(group, code) }));
  while (waiting.length > 0) {
    const taken = new Set<Target>();
    const round: Proposal[] = [];
    for (const [first] of waiting.map(({ proposals }) => proposals)) {
      if (!first || reach(first).some((target) => taken.has(target))) continue;
      for (const target of reach(first)) taken.add(target);
      round.push(first);
    }
    const held = new Set(await thoseThatHold(round, reach, code));
    waiting = waiting.flatMap(({ group, proposals }) => {
      const [first, ...rest] = proposals;
      if (first && held.has(first)) found.set(group, first);
      return !first || held.has(first) ? [] : { group, proposals: round.includes(first) ? rest : proposals };
    });
  }
  return groups.flatMap((group) => found.get(group) ?? []);
}

function inOrder(group: Group, code: Codebase): Proposal[] {
  const isShown = ({ edits }: Proposal): number => Number(edits.every(code.isInDiff));
  try {
    return proposalsFor(group, code.files).sort((a, b) => isShown(b) - isShown(a));
  } catch (error) {
    // A fix that runs into a limit, or cannot be worked out, costs only that finding its suggestion.
    uncheckedAfter(error);
    return [];
  }
}

/** Splits a round only where a refusal cannot be laid at one proposal's door. */
async function thoseThatHold(
  round: readonly Proposal[],
  reach: (proposal: Proposal) => readonly Target[],
  code: Trials,
): Promise<Proposal[]> {
  const all = joined(round, code.files);
  const refuted = all && (await refutedIn(all, code));
  const reached = new Set(round.flatMap(reach));
  if (refuted?.every((target) => reached.has(target)))
    return round.filter((proposal) => !reach(proposal).some((target) => refuted.includes(target)));
  const held: Proposal[] = [];
  for (const half of round.length > 1 ? halves(round) : []) held.push(...(await thoseThatHold(half, reach, code)));
  return held;
}

/** Its own instances, and those that share what it edits: a resource's or a call's block, or else a called module. */
function reachOf({ parts, spans }: Proposal, targets: readonly Target[]): Target[] {
  const blocksOf = ({ resource }: Target): Span[] => [...resource.calls, resource.block].map(({ span }) => span);
  const sharing = spans.flatMap((span) => {
    const holders = targets.filter((target) => blocksOf(target).some((block) => contains(block, span)));
    const isInModule = ({ file }: Span, depth: number): boolean =>
      depth > 0 && posix.dirname(file) === posix.dirname(span.file);
    return holders.length > 0 ? holders : targets.filter((target) => blocksOf(target).some(isInModule));
  });
  return [...new Set([...parts.flatMap(({ group }) => group.map(({ target }) => target)), ...sharing])];
}

/** The instances that a proposal does not mend, or harms. Undefined if it is wrong as a whole. */
async function refutedIn({ parts, texts }: Proposal, code: Trials): Promise<Target[] | undefined> {
  const aims = parts.flatMap(({ group }) => group);
  try {
    const edited = await code.edited(texts, new Set(aims.map(({ target }) => target)));
    if (!edited || !aims.every(({ target }) => edited.has(target))) return undefined;
    const refuted: Target[] = [];
    for (const [target, change] of edited) {
      const own = aims.flatMap((each) => (each.target === target ? each.diagnosis : []));
      const effect = await verify(change, own);
      if (!effect) refuted.push(target);
      for (const part of parts.filter((each) => each.group[0]?.target === target && !code.effects.has(each)))
        if (effect) code.effects.set(part, effect);
    }
    const isPointless = code.skipSyntaxGate || refuted.length === edited.size;
    return isPointless || (await hashicorpAccepts(texts)) ? refuted : undefined;
  } catch (error) {
    uncheckedAfter(error);
    return undefined;
  }
}

/** The last gate: HashiCorp's own parser must accept each edited file. */
export async function hashicorpAccepts(texts: ReadonlyMap<string, string>): Promise<boolean> {
  for (const [file, text] of [...texts].filter(([name]) => /\.(tf|tfvars)$/.test(name))) {
    const { parse } = await import("@cdktf/hcl2json");
    const isAccepted = await parse(file, text).then(
      () => true,
      () => false,
    );
    if (!isAccepted) return false;
  }
  return true;
}
