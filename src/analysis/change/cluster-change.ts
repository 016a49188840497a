import { availableParallelism } from "node:os";
import pLimit from "p-limit";
import { diffObjects } from "../../kubernetes/diff.ts";
import type { ResourceBrief, ResourceChange } from "../../report/report.ts";
import { openResource } from "../../resources/registry.ts";
import { planOfArguments } from "../../resources/stages/planned-change.ts";
import { ifOn, type Target } from "../../resources/target.ts";
import { briefOf, type Side } from "../brief/brief.ts";
import { isRole } from "../brief/grants.ts";
import type { Destruction } from "../loss/destruction.ts";
import { addressOf, gateOf, throughGate } from "../reporting/gate.ts";
import { withEnvironmentsJoined } from "../reporting/resources.ts";
import type { Revision } from "../revision.ts";
import { type Deployed, deployedBy } from "./deployed.ts";
import type { Pair } from "./reach.ts";

const NOTHING = { objects: [], folded: { versionLabels: 0, checksums: 0, random: 0 } };
const NO_NEWS: ResourceBrief = { chart: null, images: [], risks: [] };

/** A whole change, which each of its resources is told against. */
interface Change extends Destruction {
  readonly old: Revision;
  readonly head: Revision;
}

/** What a change does to the objects of each resource. Environments in which it does the same are listed as one. */
export async function clusterChanges(
  destruction: Destruction,
  old: Revision,
  head: Revision,
): Promise<ResourceChange[]> {
  const whole = { ...destruction, old, head };
  // Each holds up to four renders, which is twice what a check holds.
  const changes = await pLimit(availableParallelism()).map(whole.pairs, (pair) => gatedChangeOf(pair, whole));
  return withEnvironmentsJoined(changes.filter((change) => change !== undefined));
}

async function gatedChangeOf(pair: Pair, whole: Change): Promise<ResourceChange | undefined> {
  const { before, after, predecessor } = pair;
  const { old, head } = whole;
  const target = after ?? before;
  if (!target) return undefined;
  const base = before && { target: before, context: old.context };
  const [was, is] = await Promise.all([deployedBy(before, old.context), deployedBy(after, head.context, base)]);
  const change = {
    address: addressOf(target),
    root: target.resource.rootFolder,
    environments: target.environment ? [target.environment] : [],
    ...(await briefFor(pair, was, is, whole)),
    ...(await differenceOf(pair, was, is)),
  };
  const { objects, images, risks, chart, reason, folded } = change;
  if (!chart && !reason && ![objects.length, images.length, risks.length, ...Object.values(folded)].some(Boolean))
    return undefined;
  const sides = [
    ...[...new Set([before, predecessor])].map((each) => each && openResource(each, old.context)),
    after && openResource(after, head.context),
  ];
  return throughGate(change, await gateOf(sides.filter((side) => side !== undefined)));
}

async function differenceOf(
  { before, after }: Pair,
  was: Deployed,
  is: Deployed,
): Promise<Pick<ResourceChange, "objects" | "folded" | "reason" | "reasonCode">> {
  if (!was.objects || !is.objects)
    return { ...NOTHING, reason: is.reason ?? `At the base: ${was.reason}`, reasonCode: is.code ?? was.code };
  const first = diffObjects(was.objects, is.objects);
  if (!before || !after || first.objects.length === 0) return { ...first, reason: null };
  const [beforeAgain, afterAgain] = await Promise.all([was.again(), is.again()]);
  return { ...diffObjects(was.objects, is.objects, { before: beforeAgain, after: afterAgain }), reason: null };
}

/** A resource whose code has moved is told once, at its new place, against what it was. */
async function briefFor(pair: Pair, was: Deployed, is: Deployed, whole: Change): Promise<ResourceBrief> {
  const { old, head, pairs, destroyed } = whole;
  const after = ifOn(pair.after);
  const before = ifOn(pair.before ?? pair.predecessor);
  const hasMoved = !after && pairs.some((other) => other.predecessor === before && !other.before && ifOn(other.after));
  if (!after && (!before || hasMoved || !destroyed.has(before))) return NO_NEWS;
  const plan = before && after && planOfArguments({ ...after, base: { target: before, context: old.context } });
  const isInstall = !before || destroyed.has(before) || (plan?.action === "replace" && !plan.keepsOld);
  return briefOf(
    await sideOf(before, before === pair.before ? was : await deployedBy(before, old.context), old, pairs, "before"),
    await sideOf(after, is, head, pairs, "after"),
    isInstall,
    (before && whole.losses.get(before)) ?? [],
  );
}

async function sideOf(
  target: Target | undefined,
  { objects }: Deployed,
  { context }: Revision,
  pairs: readonly Pair[],
  side: "before" | "after",
): Promise<Side> {
  const binds = objects?.some(({ kind }) => kind === "RoleBinding" || kind === "ClusterRoleBinding");
  const makesRole = (other: Target): boolean =>
    other.files === target?.files && isRole(openResource(other, context).objectType?.() ?? { kind: "" });
  const beside = binds ? pairs.flatMap((pair) => pair[side] ?? []).filter(makesRole) : [];
  const roles = await Promise.all(beside.map(async (other) => (await deployedBy(other, context)).objects ?? []));
  return { subject: target && openResource(target, context), objects, roles: roles.flat() };
}
