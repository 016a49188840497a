import {
  all,
  between,
  type Check,
  exactlyOne,
  fields,
  keys,
  oneOf,
  portNumber,
  type Rules,
  required,
  text,
} from "../checks.ts";
import { DATA_KEY, DNS_NAME, PATH_SEGMENT, QUALIFIED_NAME } from "../formats.ts";
import { quantities } from "./containers.ts";
import { configMapFits, registryLoginIsJson, secretFits } from "./stored-data.ts";

const SECRET_KEYS = new Map([
  ["kubernetes.io/tls", ["tls.crt", "tls.key"]],
  ["kubernetes.io/dockerconfigjson", [".dockerconfigjson"]],
  ["kubernetes.io/dockercfg", [".dockercfg"]],
  ["kubernetes.io/ssh-auth", ["ssh-privatekey"]],
]);

const keysOfSecretType: Check = (secret) => {
  for (const key of SECRET_KEYS.get(secret.get("type").text ?? "") ?? []) {
    if (secret.get("stringData", key).isUnset) required(secret.get("data", key));
  }
};

const policyRule: Check = (rule) => {
  if (rule.get("nonResourceURLs").isUnset) fields({ apiGroups: required, resources: required })(rule);
};

const subject: Check = (field) => {
  oneOf("ServiceAccount", "User", "Group")(field.get("kind"));
  if (field.get("kind").text === "ServiceAccount") text(DNS_NAME)(field.get("name"));
};

const serviceAccountsHaveNamespaces: Check = (binding) => {
  for (const item of binding.get("subjects").items) {
    if (item.get("kind").text === "ServiceAccount") required(item.get("namespace"));
  }
};

const userPriority: Check = (priorityClass) => {
  const name = priorityClass.get("metadata", "name");
  if (name.isUnknown || name.text?.startsWith("system-")) return;
  between(
    -Infinity,
    1e9,
    "at most 1000000000, as higher priorities are kept for the system",
  )(priorityClass.get("value"));
};

const webhook = fields({ name: text(DNS_NAME), timeoutSeconds: between(1, 30) });

export const CONFIGURATION_RULES: Rules = {
  "core.v1.ConfigMap": all(configMapFits, fields({ data: keys(DATA_KEY), binaryData: keys(DATA_KEY) })),
  "core.v1.Secret": all(
    keysOfSecretType,
    registryLoginIsJson,
    secretFits,
    fields({ data: keys(DATA_KEY), stringData: keys(DATA_KEY) }),
  ),
  "core.v1.ResourceQuotaSpec": fields({ hard: all(keys(QUALIFIED_NAME), quantities) }),
  "scheduling.v1.PriorityClass": userPriority,
  "rbac.v1.PolicyRule": policyRule,
  "rbac.v1.RoleRef": fields({ apiGroup: oneOf("rbac.authorization.k8s.io"), name: text(PATH_SEGMENT) }),
  "rbac.v1.Subject": subject,
  "rbac.v1.RoleBinding": fields({ roleRef: fields({ kind: oneOf("Role", "ClusterRole") }) }),
  "rbac.v1.ClusterRoleBinding": all(
    serviceAccountsHaveNamespaces,
    fields({ roleRef: fields({ kind: oneOf("ClusterRole") }) }),
  ),
  "admissionregistration.v1.MutatingWebhook": webhook,
  "admissionregistration.v1.ValidatingWebhook": webhook,
  "admissionregistration.v1.RuleWithOperations": fields({
    apiGroups: required,
    apiVersions: required,
    operations: required,
    resources: required,
    scope: oneOf("*", "Cluster", "Namespaced"),
  }),
  "admissionregistration.v1.WebhookClientConfig": exactlyOne("url", "service"),
  "admissionregistration.v1.ServiceReference": fields({ port: portNumber }),
};
