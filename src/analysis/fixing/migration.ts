import { availableParallelism } from "node:os";
import pLimit from "p-limit";
import { groupBy } from "../../collections.ts";
import type { VerifiedFix } from "../../fixes/fixes.ts";
import type { Readings, Refusal } from "../../fixes/migration.ts";
import type { Group } from "../../fixes/proposal.ts";
import { isJsonFile } from "../../hcl/file-names.ts";
import { code, type Phrase, say } from "../../report/phrase.ts";
import { type Fix, type Lines, overlap } from "../../report/report.ts";
import { inputDigestOf } from "../../resources/inputs.ts";
import { uncheckedAfter } from "../../resources/model.ts";
import { openResource } from "../../resources/registry.ts";
import type { Context, Target } from "../../resources/target.ts";
import type { Break } from "../../terraform/helm-syntax/breaks.ts";
import type { Pin } from "../../terraform/modules/provider-major.ts";
import { isRemote } from "../../workspace/mount.ts";
import { contains, type Span, spanKey } from "../../workspace/span.ts";
import { linesOf, type Occurrence, type Occurrences } from "../occurrence.ts";
import { isBreak } from "../provider-breaks.ts";
import type { Deployment, Revision } from "../revision.ts";

export interface Migration {
  /** The same findings. One whose block is not migrated says why. */
  readonly groups: Occurrences[];
  readonly fixes: ReadonlyMap<Group, VerifiedFix>;
  /** Whether a fix of another fault edits a block that is rewritten, and so waits for the next review. */
  readonly isInTheWayOf: (fix: Fix) => boolean;
}

type Outcome = Refusal | VerifiedFix;

/** One fix for each top-level block that is written for the other provider. Blocks do not depend on each other. */
export async function migrationOf(
  reported: readonly Occurrences[],
  head: Revision,
  skipSyntaxGate: boolean,
): Promise<Migration> {
  const units = [
    ...groupBy(
      reported.filter(([first]) => isMigrated(first)),
      (group) => spanKey(blockOf(group)),
    ).values(),
  ];
  const deployments = units.length > 0 ? await head.everyDeployment() : [];
  const outcomes = new Map<Occurrences, Outcome>();
  const rewritten: Lines[] = [];
  await pLimit(availableParallelism()).map(units, async ([first, ...others]) => {
    const { files } = first[0].target;
    const breaks = [first, ...others].flat().flatMap((each) => (isBreak(each) ? each.broken : []));
    const outcome = await outcomeOf(blockOf(first), breaks, files, deployments, head.context, skipSyntaxGate).catch(
      (error): Refusal => ({
        refusal: say`it could not be checked. ${uncheckedAfter(error).reason.replace(/\.$/, "")}`,
      }),
    );
    for (const group of [first, ...others]) outcomes.set(group, outcome);
    if ("fix" in outcome) rewritten.push(linesOf(files, blockOf(first)));
  });

  const fixes = new Map<Group, VerifiedFix>();
  const groups = reported.map((group) => {
    const outcome = outcomes.get(group);
    if (outcome && "fix" in outcome)
      fixes.set(group, { ...outcome, words: [...group[0].diagnosis.hypothesis.advice, ...outcome.words] });
    return outcome && "refusal" in outcome ? withRefusal(group, outcome.refusal) : group;
  });
  const isInTheWayOf = ({ edits }: Fix): boolean => edits.some((edit) => rewritten.some((each) => overlap(each, edit)));
  return { groups, fixes, isInTheWayOf };
}

export function isMigrated(occurrence: Occurrence): boolean {
  if (!isBreak(occurrence)) return false;
  const { kind, span } = occurrence.broken;
  return (kind === "blocks" || kind === "reference") && !isRemote(span.file) && !isJsonFile(span.file);
}

function blockOf([{ target, diagnosis }]: Occurrences): Span {
  return (target.files.around(diagnosis.hypothesis.span).at(-1) ?? diagnosis.hypothesis).span;
}

function withRefusal([first, ...others]: Occurrences, refusal: Phrase): Occurrences {
  const { hypothesis } = first.diagnosis;
  const advice = say`${hypothesis.advice} There is no fix, as ${refusal}.`;
  return [{ ...first, diagnosis: { ...first.diagnosis, hypothesis: { ...hypothesis, advice } } }, ...others];
}

async function outcomeOf(
  block: Span,
  breaks: readonly Break[],
  files: Target["files"],
  deployments: readonly Deployment[],
  context: Context,
  skipSyntaxGate: boolean,
): Promise<Outcome> {
  const readers = deployments.filter(({ parsed }) => parsed.has(block.file));
  for (const pin of new Map(breaks.map((each) => [each.pin.major, each.pin])).values()) {
    const behind = readers.find((reader) => needsOtherMajor(reader, pin, deployments));
    const other = String(pin.major === 3 ? 2 : 3);
    if (behind)
      return { refusal: say`the root module ${code(behind.root.folder)} uses this code with provider ${other}` };
  }
  const { migrated, compareProviders } = await import("../../fixes/migration.ts");
  const rewrite = await migrated(block, breaks, files, skipSyntaxGate);
  if ("refusal" in rewrite) return rewrite;

  const releases = readers
    .flatMap(({ targets }) => targets)
    .filter(({ resource }) => resource.block.body.blocks.some(({ span }) => contains(block, span)));
  const distinct = breaks.some(({ kind }) => kind === "blocks") ? groupBy(releases, inputDigestOf).values() : [];
  let method: string | undefined;
  for (const [target] of distinct) {
    const comparison = await compareProviders(readingsOf(target, context));
    if ("refusal" in comparison) return comparison;
    method ??= comparison.method;
  }
  return { ...rewrite, method: method ?? "comparing the old code" };
}

/** A root that gives no version is on the other major if it has code for that one which no migrating root shares. */
function needsOtherMajor({ helmSyntax }: Deployment, pin: Pin, all: readonly Deployment[]): boolean {
  const own = helmSyntax.pin;
  if (own?.major === pin.major) return false;
  if ((own && own.by !== "syntax") || helmSyntax.breaks().some(({ kind }) => kind === "constraint")) return true;
  const moving = all.filter((each) => each.helmSyntax.pin?.major === pin.major);
  return helmSyntax.breaksUnder(pin).some(({ span }) => !moving.some(({ parsed }) => parsed.has(span.file)));
}

function readingsOf(target: Target, context: Context): Readings {
  const { resource } = target;
  const open = (changes: Partial<Target["resource"]>) =>
    openResource({ ...target, resource: { ...resource, ...changes } }, context);
  // Both providers keep the order of `set_list`.
  const [ordered, hashed] = [true, false].map((is) =>
    resource.blocks.filter(({ type }) => (type === "set_list") === is),
  );
  return {
    two: open({ helmProvider: 2 }),
    three: open({ helmProvider: 3 }),
    reversed: open({ helmProvider: 3, blocks: [...(ordered ?? []), ...(hashed ?? []).toReversed()] }),
  };
}
