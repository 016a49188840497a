import { groupBy } from "../collections.ts";
import type { Diagnosis } from "../diagnose/diagnosis.ts";
import { say } from "../report/phrase.ts";
import { openResource } from "../resources/registry.ts";
import { argumentFailure } from "../resources/stages/arguments.ts";
import type { Target } from "../resources/target.ts";
import { hypothesesForFailure } from "../rules/registry.ts";
import { DOUBTS } from "../terraform/doubts.ts";
import type { Break } from "../terraform/helm-syntax/breaks.ts";
import { object, written } from "../value/build.ts";
import { sameSpan } from "../workspace/span.ts";
import type { Reach } from "./change/reach.ts";
import type { Checked, Occurrence } from "./occurrence.ts";
import type { Deployment, Revision } from "./revision.ts";

/** Code that is written for the other major of the helm provider. No search gives it, since no input decides it. */
export interface BreakOccurrence extends Occurrence {
  readonly broken: Break;
}

export function isBreak(occurrence: Occurrence): occurrence is BreakOccurrence {
  return "broken" in occurrence;
}

type Outcome = Pick<Diagnosis, "effect" | "doubt">;

const TRAITS = { isRendered: false, convertsScalars: false };

/** Against a base, those of the roots that the change may alter. An old one counts only beside a resource that it reaches. */
export async function providerBreaks(
  checked: readonly Checked[],
  deployments: readonly Deployment[],
  head: Revision,
  change?: { readonly reach: Reach; readonly old: Revision },
): Promise<BreakOccurrence[]> {
  const byDeployment = groupBy(
    checked.map(({ target }) => target),
    ({ files }) => files,
  );
  const found = (is: Deployment, was?: Deployment): BreakOccurrence[] => {
    const own = byDeployment.get(is.files) ?? [];
    const excuses = groupBy(was?.helmSyntax.breaks() ?? [], keyOf);
    return is.helmSyntax.breaks().flatMap((broken) => {
      const isOld = excuses.get(keyOf(broken))?.pop() !== undefined;
      if (isOld && own.length === 0) return [];
      const outcome = outcomeOf(broken, is, was !== undefined && !isOld);
      return carriersOf(broken, is, own).flatMap((target) => {
        const identity = target.resource.arguments.size > 0 ? openResource(target, head.context).identity : undefined;
        const diagnosed = { identity: identity ?? target.resource.address, diagnoses: [], method: "" };
        return diagnosesOf(broken, target, outcome).map((diagnosis) => ({
          target,
          diagnosed,
          diagnosis,
          broken,
          isOld,
        }));
      });
    });
  };
  if (!change) return deployments.flatMap((deployment) => found(deployment));
  const all = change.reach.places.map(async ({ before, after }) =>
    after
      ? found(
          await head.deployment(after.root, after.environment),
          before && (await change.old.deployment(before.root, before.environment)),
        )
      : [],
  );
  return (await Promise.all(all)).flat();
}

function prefixOf({ calls }: Break): string {
  return calls.map(({ labels }) => `module.${labels[0]}.`).join("");
}

function keyOf(broken: Break): string {
  const what = "part" in broken ? broken.part.block : broken.kind === "reference" && broken.use;
  return JSON.stringify([prefixOf(broken), broken.address, broken.kind, what]);
}

/** The instances of its block, or else an empty resource in its place. Terraform refuses it even if it is off. */
function carriersOf(broken: Break, deployment: Deployment, checked: readonly Target[]): Target[] {
  const { root, environment, files, parsed, targets } = deployment;
  const { span, block, calls } = broken;
  const isOwn = ({ resource }: Target): boolean => block !== undefined && sameSpan(resource.block.header, block.header);
  const reached = checked.filter(isOwn);
  const instances = reached.length > 0 ? reached : targets.filter(isOwn);
  const switchedOn = (target: Target): Target =>
    target.resource.enabled === "off"
      ? { ...target, resource: { ...target.resource, enabled: "on", switch: undefined } }
      : target;
  if (instances.length > 0) return instances.map(switchedOn);
  const address = prefixOf(broken) + broken.address;
  const body = { span, attributes: [], blocks: [] };
  const resource: Target["resource"] = {
    ...{ type: "helm_release", rootFolder: root.folder, address, calls, enabled: "on" },
    ...{ keys: [], arguments: new Map(), blocks: [], connection: { name: "", endpoint: {} } },
    block: { kind: "block", type: "resource", labels: [], span, header: block?.header ?? span, body },
  };
  return [{ resource, root: root.folder, environment: environment.name, files, parsed, charts: files.workspace }];
}

function diagnosesOf(broken: Break, { files, resource }: Target, { effect, doubt }: Outcome): Diagnosis[] {
  const failure = argumentFailure({ code: "other-major", broken }, broken.span);
  const context = { files, resource, traits: TRAITS, root: object([], written(broken.span)) };
  return hypothesesForFailure(failure, context).map((hypothesis) => ({
    hypothesis,
    effect,
    doubt: effect === "fails" && broken.doubt ? say`${broken.doubt}` : doubt,
    failure: { kind: failure.kind, stage: failure.stage },
  }));
}

function outcomeOf(broken: Break, { targets, notices, environment }: Deployment, isNew: boolean): Outcome {
  const failsUnless = (doubt: string | false | undefined) => ({
    effect: "fails" as const,
    doubt: doubt ? [doubt] : undefined,
  });
  if (broken.kind === "lock") return failsUnless("a pipeline may upgrade the lock file, or not use it");
  if (broken.kind === "constraint")
    return failsUnless(environment.terragrunt && "Terragrunt may override the constraint");
  if (broken.kind === "reference") {
    const { outcome, release } = broken;
    if (outcome === "caught") return { effect: "silent" };
    if (outcome !== "fails") return failsUnless(outcome === "may-fail" && "Terraform may not evaluate it");
    const instances = targets.filter(({ resource }) => sameSpan(resource.block.header, release.header));
    const states = instances.map(({ resource }) => resource.enabled);
    return failsUnless(!states.includes("on") && (states.includes("unknown") ? DOUBTS.maybeOff : DOUBTS.off));
  }
  if (broken.block?.type !== "provider")
    return { effect: broken.kind === "blocks" && broken.isDropped ? "silent" : "fails" };
  // Terraform does not read a configuration that nothing uses.
  const name = prefixOf(broken) + broken.address.replace(/^provider\.helm\.?/, "");
  if (targets.some(({ resource }) => resource.type.startsWith("helm_") && resource.connection.name === name))
    return { effect: "fails" };
  // If an unread module did, code that has stood so would never have applied.
  return isNew && notices.length > 0
    ? failsUnless("only code that was not read can use this configuration")
    : { effect: "note" };
}
