import {
  all,
  atLeast,
  between,
  type Check,
  distinct,
  distinctField,
  each,
  fields,
  forbidden,
  labels,
  type Rules,
  required,
  text,
} from "../checks.ts";
import { DNS_LABEL, DNS_NAME, IP, LABEL_VALUE, matching, QUALIFIED_NAME } from "../formats.ts";
import { userOrGroupId } from "./containers.ts";
import { labelsAndAnnotations, valuesFitOperator } from "./metadata.ts";

const SEARCH_DOMAIN = matching(/^[-a-z0-9_.]+$/, 254, "a lower-case domain name");

const distinctContainerNames: Check = (pod) => {
  distinct([...pod.get("containers").items, ...pod.get("initContainers").items].map((item) => item.get("name")));
};

const dnsConfigIfNeeded: Check = (pod) => {
  if (pod.get("dnsPolicy").text === "None") required(pod.get("dnsConfig", "nameservers"));
};

/** A hostPort may be left out: a Pod defaults it, and a template needs none. Init containers are not held to this. */
const hostPortsMatch: Check = (pod) => {
  if (pod.get("hostNetwork").json !== true) return;
  for (const port of pod.get("containers").items.flatMap((container) => container.get("ports").items)) {
    const { number } = port.get("containerPort");
    if (number)
      between(number, number, "the same port as containerPort where hostNetwork is true")(port.get("hostPort"));
  }
};

const toleration: Check = (field) => {
  const [operator, value, effect] = [field.get("operator"), field.get("value"), field.get("effect")];
  const comparesValue = operator.isUnset || operator.text === "Equal";
  text(QUALIFIED_NAME)(field.get("key"));
  if (comparesValue && field.get("key").isUnset) field.get("key").missing("a key, unless the operator is Exists");
  if (comparesValue) text(LABEL_VALUE)(value);
  if (operator.text === "Exists") forbidden("no value where the operator is Exists")(value);
  if (field.get("tolerationSeconds").isSet && !effect.isUnknown && effect.text !== "NoExecute") {
    effect.invalid("NoExecute where tolerationSeconds is set");
  }
};

const requiredNodeTerms = fields({
  nodeSelectorTerms: all(
    required,
    each(fields({ matchExpressions: each(fields({ values: each(text(LABEL_VALUE)) })) })),
  ),
});

const weight = fields({ weight: between(1, 100) });

export const POD_RULES: Rules = {
  "core.v1.PodTemplateSpec": fields({ metadata: labelsAndAnnotations, spec: required }),
  "core.v1.PodSpec": all(
    distinctContainerNames,
    dnsConfigIfNeeded,
    hostPortsMatch,
    fields({
      nodeSelector: labels,
      volumes: distinctField("name"),
      serviceAccountName: text(DNS_NAME),
      priorityClassName: text(DNS_NAME),
      nodeName: text(DNS_NAME),

      runtimeClassName: text(DNS_NAME),
      activeDeadlineSeconds: between(1, 2 ** 31 - 1),
    }),
  ),
  "core.v1.Toleration": toleration,
  "core.v1.PodSecurityContext": fields({
    runAsUser: userOrGroupId,
    runAsGroup: userOrGroupId,
    fsGroup: userOrGroupId,
    supplementalGroups: each(userOrGroupId),
  }),
  "core.v1.HostAlias": fields({ ip: text(IP), hostnames: each(text(DNS_NAME)) }),
  "core.v1.PodDNSConfig": fields({
    nameservers: each(text(IP)),
    searches: each(text(SEARCH_DOMAIN)),
    options: each(fields({ name: required })),
  }),
  "core.v1.NodeSelector": requiredNodeTerms,
  "core.v1.NodeSelectorTerm": fields({
    matchExpressions: each(all(valuesFitOperator, fields({ key: text(QUALIFIED_NAME) }))),
  }),
  "core.v1.PreferredSchedulingTerm": weight,
  "core.v1.WeightedPodAffinityTerm": weight,
  "core.v1.PodAffinityTerm": fields({ topologyKey: text(QUALIFIED_NAME), namespaces: each(text(DNS_LABEL)) }),
  "core.v1.TopologySpreadConstraint": fields({ maxSkew: atLeast(1), minDomains: atLeast(1) }),
};
