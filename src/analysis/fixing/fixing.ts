import type { Diagnosis } from "../../diagnose/diagnosis.ts";
import { SourceFiles } from "../../edits/source-files.ts";
import type { Codebase, VerifiedFix } from "../../fixes/fixes.ts";
import type { Group } from "../../fixes/proposal.ts";
import type { Edited } from "../../fixes/verifier.ts";
import { oncePer } from "../../memo.ts";
import { inputDigestOf } from "../../resources/inputs.ts";
import { uncheckedAfter } from "../../resources/model.ts";
import { openResource } from "../../resources/registry.ts";
import type { Target } from "../../resources/target.ts";
import { isRemote } from "../../workspace/mount.ts";
import { branchPairs } from "../inputs/branches.ts";
import type { Checked } from "../occurrence.ts";
import type { AnalysisRequest } from "../request.ts";
import type { Revision } from "../revision.ts";
import { sparesCharts } from "./chart-readers.ts";

/** Every file that some fix of these faults would edit, whether or not that fix holds. */
export function filesEditedFor(faults: Group): string[] {
  return [...new Set(faults.flatMap(({ diagnosis }) => editedFor(diagnosis)))];
}

const editedFor = oncePer(({ hypothesis }: Diagnosis): string[] => {
  try {
    const candidates = hypothesis.fixes?.() ?? [];
    const edits = candidates.flatMap(({ edits, joint }) => [...edits, ...(joint?.build([joint.part]) ?? [])]);
    return edits.map(({ span }) => span.file).filter((file) => !isRemote(file));
  } catch (error) {
    // A fix that runs into a limit, or cannot be worked out, costs only that finding its suggestion.
    uncheckedAfter(error);
    return [];
  }
});

/** Hands the head to fixes/, which is loaded only when there is something to mend. */
export async function fixesFor(
  groups: readonly Group[],
  checked: readonly Checked[],
  head: Revision,
  { base, skipSyntaxGate = false }: AnalysisRequest,
): Promise<Map<Group, VerifiedFix>> {
  const files = filesEditedFor(groups.flat());
  if (files.length === 0) return new Map();
  // Whatever was asked about, an edit reaches all that read its file. A fault's own root may do so only in a branch.
  const own = await Promise.all(groups.flat().map(({ target }) => head.deploymentOf(target)));
  const readers = await head.deployments(await head.readers.thatFixesReach(files));
  const deployments = [...new Set([...readers, ...own.flatMap((deployment) => deployment ?? [])])];
  // One that was checked knows its base, and a fix is an update of that too.
  const checkedAs = new Map(checked.map(({ target }) => [target.resource, target]));
  const asChecked = (target: Target): Target => checkedAs.get(target.resource) ?? target;
  const targets = deployments.flatMap((deployment) => deployment.targets.map(asChecked));

  const edited: Codebase["edited"] = async (texts, wanted) => {
    const fixed = head.withEdits(texts);
    const changes = new Map<Target, Edited>();
    for (const before of deployments.filter(({ reads }) => [...texts.keys()].some((file) => reads.has(file)))) {
      const after = await fixed.deployment(before.root, before.environment);
      if (after.notices.length > before.notices.length || after.targets.length !== before.targets.length)
        return undefined;
      if (after.helmSyntax.breaks().length > before.helmSyntax.breaks().length) return undefined;
      const pairs = before.targets.map((old, index) => [asChecked(old), after.targets[index]] as const);
      for (const [old, next] of [...pairs, ...branchPairs(wanted, before.targets, after.targets)]) {
        if (next?.resource.address !== old.resource.address) return undefined;
        if (!wanted.has(old) && inputDigestOf(next) === inputDigestOf(old)) continue;
        // One that was not checked may be deployed as it stands.
        const deployed =
          checkedAs.has(old.resource) || old.resource.branch ? old.base : { target: old, context: head.context };
        const target = { ...next, charts: old.charts, base: deployed, conflicts: old.conflicts };
        changes.set(old, {
          subject: openResource(old, head.context),
          edited: openResource(target, head.context),
          before: await head.checks.of(old),
          after: (known) => fixed.checks.of(target, known),
        });
      }
    }
    const verifiedIn = (folder: string): string[] =>
      [...changes.keys()].flatMap(({ root, resource }) => (root === folder ? resource.address : []));
    if (!(await head.readers.areSpared({ revision: fixed, texts, verifiedIn }))) return undefined;
    const unchanged = targets.filter((target) => !changes.has(target));
    return (await sparesCharts(texts, head.workspace, unchanged, head.context)) ? changes : undefined;
  };
  const { verifiedFixes } = await import("../../fixes/fixes.ts");
  return verifiedFixes(groups, {
    files: new SourceFiles(head.workspace),
    targets,
    edited,
    isInDiff: ({ file, line, endLine }) =>
      base?.changes
        .find(({ path }) => path === file)
        ?.hunks?.some((hunk) => hunk.line <= line && endLine <= hunk.endLine) ?? false,
    skipSyntaxGate,
  });
}
