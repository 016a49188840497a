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
  labels,
  portNumber,
  portNumberOrName,
  type Rules,
  required,
  text,
} from "../checks.ts";
import {
  ABSOLUTE_PATH,
  CIDR,
  DNS_LABEL,
  DNS_NAME,
  type Format,
  HOST,
  IP,
  PORT_NAME,
  QUALIFIED_NAME,
} from "../formats.ts";

const SOURCE_RANGES_ANNOTATION = "service.beta.kubernetes.io/load-balancer-source-ranges";

const PADDED_CIDR: Format = { needs: CIDR.needs, accepts: (value) => CIDR.accepts(value.trim()) };
const CLUSTER_IP: Format = {
  needs: "an IP address, or None",
  accepts: (value) => value === "None" || IP.accepts(value),
};
const EXTERNAL_NAME: Format = { needs: DNS_NAME.needs, accepts: (value) => DNS_NAME.accepts(value.replace(/\.$/, "")) };
const RULE_HOST: Format = { needs: HOST.needs, accepts: (value) => HOST.accepts(value) && !IP.accepts(value) };

const CIDR_LIST: Format = {
  needs: "CIDRs with commas between them",
  accepts: (value) => value.trim() === "" || value.split(",").every(PADDED_CIDR.accepts),
};

const servicePorts: Check = (spec) => {
  const [type, ports] = [spec.get("type"), spec.get("ports")];
  const addresses = [spec.get("clusterIP"), spec.get("clusterIPs")];
  const mayNeedNone = type.isUnknown || type.text === "ExternalName" || addresses.some((address) => !address.isUnset);
  if (!mayNeedNone) required(ports);
  if (ports.items.filter((port) => port.isSet).length > 1) each(fields({ name: required }))(ports);
};

const distinctPorts: Check = (ports) => {
  const seen = new Set<string>();
  for (const item of ports.items) {
    const port = item.get("port");
    const protocol = item.get("protocol").isUnset ? "TCP" : item.get("protocol").text;
    if (port.number === undefined || protocol === undefined) continue;
    const key = `${port.number}/${protocol}`;
    if (seen.has(key)) port.invalid("a port that no other item has with the same protocol");
    seen.add(key);
  }
};

const fieldsFitServiceType: Check = (spec) => {
  const type = spec.get("type").isUnset ? "ClusterIP" : spec.get("type").text;
  if (type === "ExternalName") all(required, text(EXTERNAL_NAME))(spec.get("externalName"));
  if (type === "ClusterIP")
    each(fields({ nodePort: forbidden("no nodePort in a ClusterIP Service") }))(spec.get("ports"));
  if (type === "ClusterIP" && spec.get("externalIPs").isUnset) {
    forbidden("no externalTrafficPolicy in a ClusterIP Service")(spec.get("externalTrafficPolicy"));
  }
  if (type === "ClusterIP" || type === "NodePort" || type === "ExternalName") {
    const onlyForLoadBalancers = forbidden("a Service of type LoadBalancer");
    fields({ loadBalancerSourceRanges: onlyForLoadBalancers, loadBalancerClass: onlyForLoadBalancers })(spec);
  }
};

const sourceRangesAnnotation: Check = (service) => {
  if (!service.get("spec", "loadBalancerSourceRanges").isUnset) return;
  text(CIDR_LIST)(service.get("metadata", "annotations", SOURCE_RANGES_ANNOTATION));
};

const ingressPath: Check = (field) => {
  if (["Exact", "Prefix"].includes(field.get("pathType").text ?? "")) required(field.get("path"));
  text(ABSOLUTE_PATH)(field.get("path"));
  required(field.get("backend"));
};

export const NETWORK_RULES: Rules = {
  "core.v1.Service": all(sourceRangesAnnotation, fields({ spec: required })),
  "core.v1.ServiceSpec": all(
    servicePorts,
    fieldsFitServiceType,
    fields({
      selector: labels,
      ports: all(distinctField("name"), distinctPorts),
      clusterIP: text(CLUSTER_IP),
      loadBalancerClass: text(QUALIFIED_NAME),

      externalIPs: each(text(IP)),
      loadBalancerSourceRanges: each(text(PADDED_CIDR)),
    }),
  ),
  "core.v1.ServicePort": fields({
    name: text(DNS_LABEL),
    port: portNumber,
    appProtocol: text(QUALIFIED_NAME),
    nodePort: between(-Infinity, 65535, "a port number"),
    targetPort: portNumberOrName,
  }),
  "core.v1.EndpointAddress": fields({ ip: text(IP) }),
  "core.v1.EndpointPort": fields({ name: text(DNS_LABEL), port: portNumber }),
  "networking.v1.Ingress": fields({ spec: required }),
  "networking.v1.IngressSpec": all(atLeastOne("rules", "defaultBackend"), fields({ ingressClassName: text(DNS_NAME) })),
  "networking.v1.IngressRule": fields({ host: text(RULE_HOST) }),
  "networking.v1.IngressTLS": fields({ hosts: each(text(HOST)), secretName: text(DNS_NAME) }),
  "networking.v1.HTTPIngressPath": ingressPath,
  "networking.v1.IngressBackend": exactlyOne("service", "resource"),
  "networking.v1.IngressServiceBackend": fields({ name: text(DNS_LABEL), port: exactlyOne("name", "number") }),
  "networking.v1.ServiceBackendPort": fields({ name: text(PORT_NAME), number: portNumber }),
  "networking.v1.NetworkPolicyPort": (field) =>
    fields({
      port: portNumberOrName,
      endPort: between(field.get("port").number ?? 1, 65535, "a number from port to 65535"),
    })(field),
  "networking.v1.NetworkPolicyPeer": all(
    atLeastOne("podSelector", "namespaceSelector", "ipBlock"),
    atMostOne("ipBlock", "podSelector"),
    atMostOne("ipBlock", "namespaceSelector"),
  ),
  "networking.v1.IPBlock": fields({ cidr: text(CIDR), except: each(text(CIDR)) }),
};
