import { parseQuantity } from "../../quantity.ts";
import {
  all,
  atLeastOne,
  atMostOne,
  between,
  type Check,
  distinctField,
  each,
  exactlyOne,
  fields,
  forbidden,
  keys,
  notNegative,
  portNumber,
  portNumberOrName,
  type Rules,
  required,
  text,
} from "../checks.ts";
import type { Field } from "../field.ts";
import {
  DATA_KEY,
  DNS_LABEL,
  DNS_NAME,
  ENV_NAME,
  type Format,
  matching,
  PORT_NAME,
  QUALIFIED_NAME,
  RELATIVE_PATH,
} from "../formats.ts";

const RESOURCE_NAME: Format = {
  needs: "cpu, memory, ephemeral-storage, hugepages-<size>, or a name such as nvidia.com/gpu",
  accepts: (name) => QUALIFIED_NAME.accepts(name) && /^(cpu|memory|ephemeral-storage)$|^hugepages-|\//.test(name),
};

const POD_FIELD = matching(
  /^(metadata\.(name|namespace|uid|(labels|annotations)\['.+'\])|spec\.(host|nodeName|serviceAccountName)|status\.(host|pod)IPs?)$/,
  Infinity,
  "a field of the pod, such as metadata.name or status.podIP",
);

// The server checks these names as prefixes, which may end in a dash.
const SOURCE_NAME: Format = { needs: DNS_NAME.needs, accepts: (name) => DNS_NAME.accepts(name.replace(/-$/, "a")) };

export const userOrGroupId = between(0, 2 ** 31 - 1);

export function amountOf(field: Field) {
  return field.isSet ? parseQuantity(String(field.json))?.amount : undefined;
}

export const quantities: Check = each((field) => {
  if (amountOf(field)?.lt(0)) field.invalid("a quantity that is not negative");
});

/** The server rounds up to a thousandth before it compares. */
function thousandthsOf(field: Field) {
  return amountOf(field)?.times(1000).ceil();
}

const requestsWithinLimits: Check = (resources) => {
  for (const request of resources.get("requests").entries) {
    const limit = resources.get("limits", request.key);
    const [least, most] = [thousandthsOf(request), thousandthsOf(limit)];
    if (least && most && least.gt(most)) request.invalid("a request that is at most its limit");
  }
};

function canOvercommit(resource: string): boolean {
  return !resource.startsWith("hugepages-") && (!resource.includes("/") || resource.includes("kubernetes.io/"));
}

/** For containers only, as a Pod's own limits can be defaulted from theirs. */
const exactRequests: Check = (resources) => {
  for (const request of resources.get("requests").entries) {
    if (canOvercommit(request.key) || !RESOURCE_NAME.accepts(request.key)) continue;
    const limit = resources.get("limits", request.key);
    const [asked, most] = [thousandthsOf(request), thousandthsOf(limit)];
    if (asked && limit.isUnset) limit.missing("a limit equal to the request, as this resource cannot be overcommitted");
    if (asked && most && !asked.eq(most)) {
      request.invalid("a request equal to its limit, as this resource cannot be overcommitted");
    }
  }
};

const valueOrSource: Check = (variable) => {
  if (variable.get("value").isSet) forbidden("no valueFrom beside a value")(variable.get("valueFrom"));
};

const singleSuccess: Check = (probe) =>
  between(1, 1, "1 in a liveness or startup probe")(probe.get("successThreshold"));

const privilegesAgree: Check = (context) => {
  const escalation = context.get("allowPrivilegeEscalation");
  if (escalation.json === false && context.get("privileged").json === true) {
    escalation.invalid("true in a privileged container");
  }
};

const resourceList = all(keys(RESOURCE_NAME), quantities);
const keyReference = fields({ name: all(required, text(DNS_NAME)), key: text(DATA_KEY) });
const envSource = fields({ name: all(required, text(SOURCE_NAME)) });

export const CONTAINER_RULES: Rules = {
  "core.v1.Container": fields({
    name: text(DNS_LABEL),
    image: required,
    resources: exactRequests,
    ports: distinctField("name"),
    volumeMounts: distinctField("mountPath"),
    livenessProbe: singleSuccess,
    startupProbe: singleSuccess,
  }),
  "core.v1.ContainerPort": fields({ name: text(PORT_NAME), containerPort: portNumber, hostPort: portNumber }),
  "core.v1.EnvVar": all(valueOrSource, fields({ name: text(ENV_NAME) })),
  "core.v1.EnvVarSource": all(
    atLeastOne("fieldRef", "resourceFieldRef", "configMapKeyRef", "secretKeyRef", "fileKeyRef"),
    atMostOne("fieldRef", "resourceFieldRef", "configMapKeyRef", "secretKeyRef"),
    fields({ fieldRef: fields({ fieldPath: text(POD_FIELD) }) }),
  ),
  "core.v1.ResourceFieldSelector": fields({ resource: required }),
  "core.v1.ConfigMapKeySelector": keyReference,
  "core.v1.SecretKeySelector": keyReference,
  "core.v1.EnvFromSource": all(exactlyOne("configMapRef", "secretRef"), fields({ prefix: text(ENV_NAME) })),
  "core.v1.ConfigMapEnvSource": envSource,
  "core.v1.SecretEnvSource": envSource,
  "core.v1.ResourceRequirements": all(requestsWithinLimits, fields({ limits: resourceList, requests: resourceList })),
  "core.v1.VolumeMount": all(
    atMostOne("subPath", "subPathExpr"),
    fields({ subPath: text(RELATIVE_PATH), subPathExpr: text(RELATIVE_PATH) }),
  ),
  "core.v1.Probe": all(
    exactlyOne("exec", "httpGet", "tcpSocket", "grpc"),
    fields({
      initialDelaySeconds: notNegative,
      timeoutSeconds: notNegative,
      periodSeconds: notNegative,
      successThreshold: notNegative,
      failureThreshold: notNegative,
    }),
  ),
  "core.v1.LifecycleHandler": exactlyOne("exec", "httpGet", "tcpSocket", "sleep"),
  "core.v1.ExecAction": fields({ command: required }),
  "core.v1.HTTPGetAction": fields({ port: portNumberOrName }),
  "core.v1.HTTPHeader": fields({ name: text(matching(/^[-A-Za-z0-9]+$/, Infinity, "an HTTP header name")) }),
  "core.v1.TCPSocketAction": fields({ port: portNumberOrName }),
  "core.v1.GRPCAction": fields({ port: portNumber }),
  "core.v1.SecurityContext": all(privilegesAgree, fields({ runAsUser: userOrGroupId, runAsGroup: userOrGroupId })),
};
