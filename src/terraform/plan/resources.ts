import { isEmpty } from "../../value/shape.ts";
import { valueAt } from "../../value/tree.ts";
import { isKnown } from "../../value/unknown.ts";
import { isRemote } from "../../workspace/mount.ts";
import type { EvaluationNotice, ResourceInstance } from "../model.ts";
import type { ModuleNode } from "../modules/tree.ts";
import type { PlanAnswers } from "./answers.ts";
import { fetchesChart, withChangesIgnored, withGapsFilled } from "./arguments.ts";
import type { PlanFile, PlannedInstance } from "./file.ts";
import { attributesOf, checkedTypeIn, helmMajorOf, resourceFrom, type Standing, standingOf } from "./instances.ts";

/** What the state has of a resource. */
export interface PriorResource {
  readonly planned: PlannedInstance;
  /** Made when it is asked for, since most of a state does not change. */
  readonly resource: () => ResourceInstance;
  /** The code still has its block. */
  readonly isDeclared: boolean;
}

export interface PriorState {
  readonly resources: readonly PriorResource[];
  /** The `kubernetes_namespace` resources that the plan destroys or replaces. */
  readonly lostNamespaces: readonly (Standing & { readonly address: string; readonly name: string })[];
}

export interface PlannedResources {
  /** What there is once the plan is applied. */
  readonly resources: readonly ResourceInstance[];
  readonly prior?: PriorState;
  readonly notices: readonly EvaluationNotice[];
}

/** The resources of a root module as a plan has them: none is missing because its code is. */
export function plannedResources(
  own: readonly ResourceInstance[],
  { file, fitting: { gaps } }: PlanAnswers,
  root: ModuleNode,
  unitFile: string | undefined,
): PlannedResources {
  const rootFolder = root.module.folder;
  if (!gaps) return { resources: own, notices: [] };

  const resources = new Map<string, ResourceInstance>();
  const notices: EvaluationNotice[] = [];
  for (const resource of own) {
    const planned = file.instances.get(resource.address);
    const isLeftOut = planned ? planned.action === "left-out" : resource.enabled === "on";
    if (isLeftOut && !file.hasFailed) notices.push(leftOutNotice(resource));
    if (!planned?.after && !file.hasFailed) continue;
    const answers = gaps.get(resource.address);
    resources.set(
      resource.address,
      planned && answers
        ? asPlanned(withGapsFilled(withChangesIgnored(resource, planned, file), answers), planned, file)
        : resource,
    );
  }

  const prior: PriorResource[] = [];
  const usual = own.find(({ connection }) => connection.name === "")?.connection;
  for (const planned of file.instances.values()) {
    const { address, before, after } = planned;
    const type = checkedTypeIn(planned);
    if (!type) continue;
    const twin = resources.get(address);
    const { span, isDeclared } = standingOf(planned, root, !after);
    const place = {
      span: { ...span, file: span.file || (unitFile ?? "") },
      rootFolder,
      connection: twin?.connection ?? usual,
    };
    if (after && !twin) {
      const resource = resourceFrom(planned, type, attributesOf(file, after, address), place);
      resources.set(address, { ...resource, isPlanned: true });
    }
    if (!before) continue;
    const resource = () =>
      withWriteOnly(resourceFrom(planned, type, attributesOf(file, before, address, twin), place), twin);
    prior.push({ planned, resource, isDeclared });
  }
  const lostNamespaces = lostNamespacesIn(file, root);
  return { resources: [...resources.values()], prior: { resources: prior, lostNamespaces }, notices };
}

function lostNamespacesIn(file: PlanFile, root: ModuleNode): PriorState["lostNamespaces"] {
  return [...file.instances.values()].flatMap((planned) => {
    const { type, action, keepsOld, address, before } = planned;
    const goes =
      /^kubernetes_namespace(_v1)?$/.test(type) && (action === "destroy" || (action === "replace" && !keepsOld));
    const name = goes && before && valueAt(attributesOf(file, before, address), ["metadata", 0, "name"]);
    return name && name.kind === "string" ? { ...standingOf(planned, root, true), address, name: name.value } : [];
  });
}

function leftOutNotice({ calls, block }: ResourceInstance): EvaluationNotice {
  const message =
    "The plan leaves this out, as it may with `-target`, `-refresh-only` or `-destroy`, so it was not checked.";
  const { header: span } = [...calls, block].findLast((each) => !isRemote(each.span.file)) ?? block;
  return { kind: "config", span, message, cutsCode: false };
}

/** With what the provider has chosen where the code leaves it open: a namespace from its environment, and a version. */
function asPlanned(resource: ResourceInstance, planned: PlannedInstance, file: PlanFile): ResourceInstance {
  const given = new Map(resource.arguments);
  const chart = given.get("chart");
  const attributes = chart && planned.after && attributesOf(file, planned.after, planned.address);
  for (const name of ["namespace", ...(fetchesChart(resource) ? ["version"] : [])]) {
    const value = attributes && valueAt(attributes, [name]);
    const isOpen = (given.get(name)?.value.kind ?? "null") === "null";
    if (chart && isOpen && value && !isEmpty(value) && isKnown(value))
      given.set(name, { attribute: { ...chart.attribute, name }, value: { ...value, origin: chart.value.origin } });
  }
  const helmProvider = resource.helmProvider ?? helmMajorOf(planned);
  return { ...resource, arguments: given, helmProvider, enabled: "on", isPlanned: true };
}

/** No state holds these entries, so the release is taken to have had those that it has now. */
function withWriteOnly(before: ResourceInstance, after: ResourceInstance | undefined): ResourceInstance {
  const entries = after?.arguments.get("set_wo");
  const hasSome = entries && before.arguments.has("set_wo_revision");
  return hasSome ? { ...before, arguments: new Map(before.arguments).set("set_wo", entries) } : before;
}
