import { all, type Check, each, fields, keys, labels, oneOf, type Rules, required, text } from "../checks.ts";
import type { Field } from "../field.ts";
import {
  ANNOTATION_KEY,
  DNS_LABEL,
  DNS_NAME,
  type Format,
  LABEL_VALUE,
  PATH_SEGMENT,
  QUALIFIED_NAME,
  SERVICE_NAME,
} from "../formats.ts";

/** Built-in kinds that are not listed here are only held to the rule for every name. */
const NAME_FORMATS: [Format, RegExp][] = [
  [DNS_LABEL, /^(Namespace|StatefulSet)$/],
  [DNS_NAME, /^(ConfigMap|Secret|ServiceAccount|Pod|Deployment|DaemonSet|ReplicaSet|(Cron)?Job|Ingress(Class)?)$/],
  [DNS_NAME, /^(NetworkPolicy|HorizontalPodAutoscaler|PersistentVolume(Claim)?|(Storage|Priority|Runtime)Class)$/],
  [DNS_NAME, /^(LimitRange|ResourceQuota|Endpoints|EndpointSlice|Lease|\w+WebhookConfiguration)$/],
];

export const labelsAndAnnotations = fields({ labels, annotations: keys(ANNOTATION_KEY) });

export function nameFormatOf(kind: string, isNewerThanTable: boolean): Format {
  if (kind === "Service") return isNewerThanTable ? DNS_LABEL : SERVICE_NAME;
  return NAME_FORMATS.find(([, kinds]) => kinds.test(kind))?.[0] ?? PATH_SEGMENT;
}

/** An object's own metadata. That of a template is checked less, by the type that holds it. */
export function validateMetadata(metadata: Field, nameFormat: Format, namespaced: boolean): void {
  labelsAndAnnotations(metadata);
  text(nameFormat)(metadata.get("name"));
  each(text(QUALIFIED_NAME))(metadata.get("finalizers"));
  if (metadata.get("generateName").isUnset) required(metadata.get("name"));
  if (namespaced) text(DNS_LABEL)(metadata.get("namespace"));
}

/** `In` and `NotIn` need values, and the operators that only test for the key take none. */
export const valuesFitOperator: Check = (requirement) => {
  const [operator, values] = [requirement.get("operator").text, requirement.get("values")];
  if (operator === "In" || operator === "NotIn") required(values);
  if ((operator === "Exists" || operator === "DoesNotExist") && values.isSet)
    values.invalid(`no values for ${operator}`);
};

export const METADATA_RULES: Rules = {
  "meta.v1.LabelSelector": fields({ matchLabels: labels }),
  "meta.v1.LabelSelectorRequirement": all(
    valuesFitOperator,
    fields({
      key: text(QUALIFIED_NAME),
      operator: oneOf("In", "NotIn", "Exists", "DoesNotExist"),
      values: each(text(LABEL_VALUE)),
    }),
  ),
};
