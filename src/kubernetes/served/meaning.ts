import { isJsonObject, jsonAt, jsonList } from "../../value/path.ts";
import type { Json, JsonObject } from "../../value/value.ts";
import type { ObjectType } from "../names.ts";

type Change = (object: JsonObject) => string | false;

const onDelete: Change = (object) =>
  !jsonAt(object, ["spec", "updateStrategy", "type"]) &&
  "the update strategy defaults to RollingUpdate, and not OnDelete";

const webhookDefaults: Change = ({ webhooks }) =>
  jsonList(webhooks).some((hook) =>
    ["failurePolicy", "matchPolicy", "timeoutSeconds"].some((key) => !jsonAt(hook, [key])),
  ) && "the failure policy, the match policy and the timeout have other defaults";

const zeroShares: Change = (object) =>
  jsonAt(object, ["spec", "limited", "nominalConcurrencyShares"]) === 0 && "0 shares mean none, and not 30";

/** What a schema does not show: an object that is valid under both names, and that does something else under the new one. */
const CHANGES: ReadonlyMap<string, Change> = new Map([
  ["admissionregistration.k8s.io/v1beta1/MutatingWebhookConfiguration", webhookDefaults],
  ["admissionregistration.k8s.io/v1beta1/ValidatingWebhookConfiguration", webhookDefaults],
  ["apiextensions.k8s.io/v1beta1/CustomResourceDefinition", () => "each version needs a schema, which prunes"],
  ["apps/v1beta1/StatefulSet", onDelete],
  ["extensions/v1beta1/DaemonSet", onDelete],
  ["flowcontrol.apiserver.k8s.io/v1beta3/PriorityLevelConfiguration", zeroShares],
  [
    "policy/v1beta1/PodDisruptionBudget",
    (object) =>
      isEmptySelector(jsonAt(object, ["spec", "selector"])) && "an empty selector takes every pod, and not none",
  ],
]);

/** How the successor of a removed API reads the object otherwise, as a clause. */
export function changeOfMeaning({ apiVersion, kind }: ObjectType, object: JsonObject): string | undefined {
  return CHANGES.get(`${apiVersion}/${kind}`)?.(object) || undefined;
}

function isEmptySelector(selector: Json | undefined): boolean {
  return isJsonObject(selector) && Object.values(selector).every((part) => Object.keys(part ?? {}).length === 0);
}
