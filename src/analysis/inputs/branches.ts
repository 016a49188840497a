import { distinctBy } from "../../collections.ts";
import type { Diagnosed } from "../../diagnose/diagnosis.ts";
import { LIMITS } from "../../limits.ts";
import type { Notice, ReasonCode } from "../../report/report.ts";
import { codeDigestOf } from "../../resources/inputs.ts";
import { isOnlyAsIfOn, type Target } from "../../resources/target.ts";
import { assumptionsOf } from "../../terraform/inputs/alternatives.ts";
import { type Assumption, assumptionsKey, isAssumed } from "../../terraform/inputs/model.ts";
import type { ResourceInstance } from "../../terraform/model.ts";
import type { Pair } from "../change/reach.ts";
import {
  type Checked,
  homeOf,
  isSameFault,
  linesOf,
  type Occurrence,
  occurrencesIn,
  withEachDiagnosis,
} from "../occurrence.ts";
import type { Revision } from "../revision.ts";

// What a resource becomes with other values for the root's variables that nothing sets.

const MOST_INPUTS_IN_A_BRANCH = 3;

/** With one of these, each branch would only meet the same failure again. */
const STOPPED: readonly ReasonCode[] = [
  "render-failed",
  "unexplained-problem",
  "unproven-failure",
  "fault-hides-the-rest",
  "limit",
  "internal-error",
];

const PAST_LIMIT =
  "This resource was checked as it is written. A limit kept some of the branches that other inputs take from being checked.";

interface Found {
  readonly branches: readonly Target[];
  /** A limit ended the search, so there may be more. */
  readonly isCut: boolean;
}

const known = new WeakMap<ResourceInstance, Found>();

/** The resource in each branch that valid inputs can take and that gives it other arguments, the simplest first. */
export function branchesOf(target: Target): readonly Target[] {
  return foundFor(target).branches;
}

function foundFor(target: Target): Found {
  const found = known.get(target.resource) ?? findBranches(target);
  known.set(target.resource, found);
  return found;
}

function findBranches({ base, conflicts, ...target }: Target): Found {
  const { resource, alternatives } = target;
  const isWorthIt = resource.enabled === "off" ? !isOnlyAsIfOn(resource) : alternatives?.has.forks;
  if (!alternatives || !isWorthIt) return { branches: [], isCut: false };
  const asWritten = alternatives.inBranch(resource, []);
  if (!asWritten) return { branches: [], isCut: true };
  const addresses = new Set(asWritten.instances.map(({ address }) => address));
  // The instances that a branch adds go with the block's first.
  const isOwn = ({ address }: ResourceInstance): boolean =>
    address === resource.address || (!addresses.has(address) && asWritten.instances[0]?.address === resource.address);
  const besides = (forks: readonly Assumption[], branch: readonly Assumption[]): Assumption[][] =>
    forks
      .filter(({ input }) => !isAssumed(input, [...assumptionsOf(resource), ...branch]))
      .map((fork) => [...branch, fork]);

  const found = new Map<string, Target>([[codeDigestOf(target), target]]);
  const tried = new Set<string>();
  const waiting = besides(asWritten.forks, []).map((branch) => ({ branch, met: asWritten.forks }));
  let isCut = false;
  // The loop of an array also visits what is added to it.
  for (const { branch, met } of waiting) {
    if (tried.has(assumptionsKey(branch))) continue;
    if (tried.size >= LIMITS.trialsPerBlock || found.size > LIMITS.branchesPerResource) {
      isCut = true;
      break;
    }
    tried.add(assumptionsKey(branch));
    const outcome = alternatives.inBranch(resource, branch);
    const { instances = [], forks = [] } = outcome ?? {};
    isCut ||= !outcome;
    const own = instances.filter(isOwn).map((each) => ({ ...target, resource: each }));
    for (const each of own)
      if (!found.has(codeDigestOf(each)) && alternatives.allows(each.resource)) found.set(codeDigestOf(each), each);
    if (own.length === 0 || branch.length >= MOST_INPUTS_IN_A_BRANCH) continue;
    // Only the conditions that this branch brings to light. The others have branches of their own.
    const old = new Set(met.map((fork) => assumptionsKey([fork])));
    const fresh = forks.filter((fork) => !old.has(assumptionsKey([fork])));
    waiting.push(...besides(fresh, branch).map((deeper) => ({ branch: deeper, met: [...met, ...fresh] })));
  }
  const branches = [...found.values()].slice(1);
  return {
    branches: branches.slice(0, LIMITS.branchesPerResource),
    isCut: isCut || branches.length > LIMITS.branchesPerResource,
  };
}

/** What `other`, the same resource in another revision, is with the inputs of a branch. Undefined if it is not there. */
function inSameBranch(branch: Target, other: Target | undefined, home = other): Target | undefined {
  const { address, branch: inputs = [] } = branch.resource;
  if (!other?.alternatives) return undefined;
  const { base, conflicts, ...target } = other;
  const wanted = address === home?.resource.address ? other.resource.address : address;
  const resource = other.alternatives
    .inBranch(other.resource, inputs)
    ?.instances.find((each) => each.address === wanted);
  return resource && other.alternatives.allows(resource) ? { ...target, resource } : undefined;
}

/** Each of these targets that is a branch of a deployment's resource, with the same branch once a fix is laid over it. */
export function branchPairs(
  wanted: Iterable<Target>,
  before: readonly Target[],
  after: readonly Target[],
): (readonly [Target, Target | undefined])[] {
  return [...wanted].flatMap((branch) => {
    const isHome = ({ resource }: Target) =>
      known.get(resource)?.branches.some((each) => each.resource === branch.resource);
    const home = branch.resource.branch ? before.findIndex(isHome) : -1;
    return home === -1 ? [] : [[branch, inSameBranch(branch, after[home])] as const];
  });
}

/**
 * Nothing is deployed from a branch, and the resources beside it are known only as they are written. Whoever fills in a
 * blank may also clear an input that excludes it, so there a refusal needs a known cause.
 */
export function asInBranch(diagnosed: Diagnosed, { resource }: Target): Diagnosed {
  const fillsABlank = resource.branch?.some(({ is }) => is === "other");
  return withEachDiagnosis(diagnosed, (diagnosis) => {
    const { effect, failure, hypothesis } = diagnosis;
    const isAboutCluster = effect === "destroys" || failure?.stage === "update" || failure?.kind === "late-kind";
    return effect === "note" || isAboutCluster || (fillsABlank && hypothesis.isVague) ? undefined : diagnosis;
  });
}

export interface Branches {
  /** The faults that only a branch has. */
  readonly occurrences: readonly Occurrence[];
  /** Each branch with what it was in the base. */
  readonly pairs: readonly Pair[];
}

/** A branch to check. The simplest of each resource has rank 0. */
export interface Branch {
  readonly home: Checked;
  readonly branch: Target;
  readonly rank: number;
}

/** The branches of the resources that pass as they are written. Cut anywhere, each resource keeps its simplest. */
export function branchesAmong(checked: readonly Checked[]): Branch[] {
  return checked
    .filter(passes)
    .flatMap((home) => branchesOf(home.target).map((branch, rank) => ({ home, branch, rank })))
    .sort((a, b) => a.rank - b.rank);
}

export async function checkBranches(
  wanted: readonly Branch[],
  pairs: readonly Pair[],
  head: Revision,
): Promise<Branches> {
  const predecessors = new Map(pairs.map(({ after, predecessor }) => [after?.resource, predecessor]));
  const results = await head.checks.slots.map(wanted, async ({ home, branch }) => {
    const { base, resource } = home.target;
    const before = inSameBranch(branch, base?.target, home.target);
    const target = base && before ? { ...branch, base: { ...base, target: before } } : branch;
    const shared = home.diagnosed.diagnoses;
    const diagnosed = await head.checks.of(target, shared.length > 0 ? shared : undefined);
    const own = occurrencesIn({ target, diagnosed }).filter(
      ({ diagnosis }) => !shared.some((each) => isSameFault(each, diagnosis)),
    );
    const predecessor = own.length > 0 ? inSameBranch(branch, predecessors.get(resource), home.target) : undefined;
    return { own, pair: { after: target, predecessor } };
  });
  return { occurrences: results.flatMap(({ own }) => own), pairs: results.map(({ pair }) => pair) };
}

function passes({ diagnosed: { diagnoses, unchecked } }: Checked): boolean {
  return diagnoses.every(({ effect }) => effect !== "fails") && !(unchecked && STOPPED.includes(unchecked.code));
}

/** A resource that has branches, as plain data. */
export interface Branching extends Pick<Notice, "file" | "line"> {
  /** How many of `branchesAmong` must be checked to reach its last one. Null if not all of its own were found. */
  readonly needs: number | null;
}

export function branchingsOf(checked: readonly Checked[]): Branching[] {
  const ends = new Map(branchesAmong(checked).map(({ home }, at) => [home, at + 1]));
  return checked.filter(passes).flatMap((home) => {
    const needs = foundFor(home.target).isCut ? null : ends.get(home);
    if (needs === undefined) return [];
    const { file, line } = linesOf(home.target.files, homeOf(home.target));
    return { file, line, needs };
  });
}

/** One for each block that has branches past a limit, where only the first `count` are checked. */
export function branchNotices(branchings: readonly Branching[], count: number): Notice[] {
  const cut = branchings.filter(({ needs }) => needs === null || needs > count);
  return distinctBy(cut, ({ file, line }) => `${file}:${line}`).map(({ file, line }) => ({
    kind: "branches",
    file,
    line,
    message: PAST_LIMIT,
    minor: true,
  }));
}
