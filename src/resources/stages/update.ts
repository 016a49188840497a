import { tellsUpgrades } from "../../helm/templates/code.ts";
import { LimitError } from "../../limits.ts";
import { type Phrase, say } from "../../report/phrase.ts";
import { lifecycleOf } from "../../terraform/modules/lifecycle.ts";
import { isEmpty } from "../../value/shape.ts";
import type { Failure, Simulation, Subject, Unchecked } from "../model.ts";
import { isSet, type Target } from "../target.ts";
import { argumentFailure, writtenAt } from "./arguments.ts";
import { type Plan, planOfArguments } from "./planned-change.ts";
import { refusedUpdates, type Sending } from "./refused-updates.ts";
import { readYamlText } from "./unreadable.ts";

/** The base as it is written. Undefined if it deploys nothing, or passes a limit. */
export async function deployedBase(base: Subject | undefined): Promise<Simulation | undefined> {
  if (!base || base.target.resource.enabled === "off") return undefined;
  try {
    return await base.simulate([]);
  } catch (error) {
    if (error instanceof LimitError) return undefined;
    throw error;
  }
}

/** Says that a limit kept the base from being simulated, which leaves the `update` stage with nothing to compare. */
export function uncheckedUpdate({ target, base }: Subject, deployed: Simulation | undefined): Unchecked | undefined {
  const isCut = deployed ? !deployed.objects && deployed.unchecked?.code === "limit" : base !== undefined;
  if (!isCut || !isUpdate(target)) return undefined;
  return { code: "limit", reason: "Its base passes a limit, so the update from it was not checked." };
}

/** What Terraform plans for a resource against its base. Of a chart, the provider compares only the version. */
export async function planOf(subject: Pick<Subject, "target" | "base" | "chart">): Promise<Plan> {
  const plan = planOfArguments(subject.target);
  const { resource } = subject.target;
  if (plan.action !== "nothing" || resource.enabled === "off" || keepsInstalledVersion(subject.target)) return plan;
  const [was, is] = await Promise.all([subject.base?.chart?.(), subject.chart?.()]);
  return was?.version === is?.version ? plan : { ...plan, action: "update" };
}

export function preventedReplacement(target: Target): Failure[] {
  const { action, forcedBy, doubt } = planOfArguments(target);
  const { block } = target.resource;
  if (action !== "replace" || !lifecycleOf(block).preventsDestroy) return [];
  return [
    argumentFailure({ code: "prevented-replacement" }, forcedBy ? writtenAt(forcedBy, target) : block.header, {
      doubt,
    }),
  ];
}

/** Whether even a chart's new version plans nothing. */
export function keepsInstalledVersion({ resource }: Target): boolean {
  const isUnpinned = (resource.arguments.get("version")?.value.kind ?? "null") === "null";
  return (
    (isUnpinned && isSet(resource, "upgrade_install")) ||
    lifecycleOf(resource.block).ignored.some(({ length }) => !length)
  );
}

/** Whether the base has deployed the resource, and the change keeps it, with or without an update. */
export function isUpdate(target: Target): boolean {
  const { action, mayReplace } = planOfArguments(target);
  return target.resource.enabled !== "off" && (action === "update" || action === "nothing") && !mayReplace;
}

/** Whether an update may deploy other objects than a first apply of the same code would. */
export async function dependsOnBase(subject: Subject): Promise<boolean> {
  const chart = await subject.chart?.();
  if (!chart) return false;
  const values = subject.read();
  return isSet(subject.target.resource, "reuse_values") || (values && isEmpty(values)) || tellsUpgrades(chart);
}

/** The `update` stage: what the server takes in a new object, and refuses as a change to the base's. */
export async function updateFailures(
  target: Target,
  base: Subject | undefined,
  { objects, again }: Pick<Simulation, "objects" | "again">,
  sending: Sending = manifestSending(target),
): Promise<Failure[]> {
  if (!objects || !isUpdate(target)) return [];
  const plan = planOfArguments(target);
  if (plan.action === "nothing" && plan.ignoresAChange) return [];
  const deployed = await deployedBase(base);
  const failures = deployed?.objects ? refusedUpdates(deployed.objects, objects, sending) : [];
  if (!deployed || failures.length === 0) return [];
  const random = new Set(refusedUpdates(objects, (await again?.()) ?? [], sending).map(({ key }) => key));
  const doubt = doubtAboutBase(target, deployed);
  return failures.flatMap((each) => (random.has(each.key) ? [] : { ...each, doubt: each.doubt ?? doubt }));
}

/** Why the update may not be the one from the base's objects to these. */
export function doubtAboutBase(target: Target, deployed: Simulation): Phrase | undefined {
  const { doubt, ignoresAChange } = planOfArguments(target);
  if (deployed.failures.some(({ isSilent }) => !isSilent))
    return say`the base may fail too, and then is not what is deployed`;
  return ignoresAChange ? IGNORED : doubt;
}

export const IGNORED = say`ignore_changes keeps a part of this change from the provider`;

function manifestSending(target: Target): Sending {
  const { resource, base } = target;
  const hasUnknownLines = ({ resource: { arguments: given } }: Target): boolean => {
    const body = given.get("yaml_body")?.value;
    const read = body?.kind === "string" ? readYamlText("read", "read", body, "manifest") : undefined;
    return read?.value !== undefined && read.hasUnknownLines;
  };
  return {
    by: resource.type === "kubectl_manifest" && !isSet(resource, "server_side_apply") ? "patch" : "apply",
    about: () => ({
      doubt: [target, base?.target ?? target].some(hasUnknownLines)
        ? say`some lines are known only at apply`
        : undefined,
    }),
  };
}
