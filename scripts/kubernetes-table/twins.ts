// Faults that no change of a single field reaches, each beside objects that look alike and are valid.
import { packageFile } from "../../src/package-root.ts";
import type { JsonObject } from "../../src/value/value.ts";

export const TWIN_VERDICTS_FILE = packageFile("test/fixtures/kubernetes/twin-verdicts.json");

export interface Twins {
  readonly name: string;
  /** The field that is at fault in each refused object. */
  readonly path: string;
  readonly refused: readonly JsonObject[];
  readonly accepted: readonly JsonObject[];
}

const MIB = 1024 * 1024;
const GPU = "nvidia.com/gpu";
const LOGIN = '{"auths":{}}';

const base64 = (text: string) => Buffer.from(text).toString("base64");
const filler = (length: number) => "x".repeat(length);
const app = (fields: JsonObject = {}) => ({ name: "app", image: "app:1", ...fields });

function object(apiVersion: string, kind: string, fields: JsonObject): JsonObject {
  return { apiVersion, kind, metadata: { name: "twin" }, ...fields };
}

function deployment(spec: JsonObject): JsonObject {
  const labels = { app: "a" };
  const template = { metadata: { labels }, spec };
  return object("apps/v1", "Deployment", { spec: { selector: { matchLabels: labels }, template } });
}

function cronJob(schedule: string): JsonObject {
  const template = { spec: { restartPolicy: "Never", containers: [app()] } };
  return object("batch/v1", "CronJob", { spec: { schedule, jobTemplate: { spec: { template } } } });
}

const pod = (spec: JsonObject) => object("v1", "Pod", { spec });
const configMap = (fields: JsonObject) => object("v1", "ConfigMap", fields);
const secret = (fields: JsonObject) => object("v1", "Secret", fields);
const login = (fields: JsonObject) => secret({ type: "kubernetes.io/dockerconfigjson", ...fields });
const encodedLogin = (text: string) => login({ data: { ".dockerconfigjson": base64(text) } });
const oldLogin = (text: string) => secret({ type: "kubernetes.io/dockercfg", stringData: { ".dockercfg": text } });
const priority = (value: number, name = "twin") =>
  object("scheduling.k8s.io/v1", "PriorityClass", { metadata: { name }, value });
const service = (second: JsonObject) => object("v1", "Service", { spec: { ports: [{ name: "a", port: 53 }, second] } });
const listener = (hostPort: number) => app({ ports: [{ containerPort: 80, hostPort }] });
const onHost = (hostPort: number) => ({ hostNetwork: true, containers: [listener(hostPort)] });
const withInit = (container: JsonObject) => ({ containers: [app({ name: "main" })], initContainers: [container] });
const asking = (requests: JsonObject, limits: JsonObject) =>
  deployment({ containers: [app({ resources: { requests, limits: { memory: "1Gi", ...limits } } })] });

const RESOURCES = "spec.template.spec.containers[0].resources";

export const TWINS: readonly Twins[] = [
  {
    name: "a Service port twice",
    path: "spec.ports[1].port",
    refused: [service({ name: "b", port: 53 }), service({ name: "b", port: 53, protocol: "TCP", targetPort: 54 })],
    accepted: [service({ name: "b", port: 53, protocol: "UDP" }), service({ name: "b", port: 54, targetPort: 53 })],
  },
  {
    name: "a Service port's name twice",
    path: "spec.ports[1].name",
    refused: [service({ name: "a", port: 54 })],
    accepted: [service({ name: "b", port: 54 })],
  },
  {
    name: "another hostPort on the host's network, in a Pod",
    path: "spec.containers[0].ports[0].hostPort",
    refused: [pod(onHost(81))],
    accepted: [onHost(80), onHost(0), { ...onHost(81), hostNetwork: false }].map(pod),
  },
  {
    name: "another hostPort on the host's network, in a template",
    path: "spec.template.spec.containers[0].ports[0].hostPort",
    refused: [deployment(onHost(81))],
    accepted: [onHost(80), onHost(0), { hostNetwork: true, ...withInit(listener(81)) }].map(deployment),
  },
  {
    name: "an extended resource without a limit",
    path: `${RESOURCES}.limits["${GPU}"]`,
    refused: [asking({ [GPU]: 1 }, {}), asking({ [GPU]: 0 }, {})],
    accepted: [asking({}, { [GPU]: 1 }), asking({ cpu: 1 }, {}), asking({ "example.kubernetes.io/gpu": 1 }, {})],
  },
  {
    name: "an extended resource below its limit",
    path: `${RESOURCES}.requests["${GPU}"]`,
    refused: [asking({ [GPU]: 1 }, { [GPU]: 2 })],
    accepted: [asking({ [GPU]: "2000m" }, { [GPU]: 2 }), asking({ cpu: 1 }, { cpu: 2 })],
  },
  {
    name: "huge pages without a limit",
    path: `${RESOURCES}.limits.hugepages-2Mi`,
    refused: [asking({ "hugepages-2Mi": "2Mi" }, {})],
    accepted: [asking({}, { "hugepages-2Mi": "2Mi" })],
  },
  {
    name: "huge pages below their limit",
    path: `${RESOURCES}.requests.hugepages-2Mi`,
    refused: [asking({ "hugepages-2Mi": "2Mi" }, { "hugepages-2Mi": "1Gi" })],
    accepted: [asking({ "hugepages-2Mi": "1024Mi" }, { "hugepages-2Mi": "1Gi" })],
  },
  {
    name: "a registry login that is not JSON",
    path: 'data[".dockerconfigjson"]',
    refused: ["user:hunter2", "", "[]", base64(LOGIN)].map(encodedLogin),
    accepted: [
      ...[LOGIN, "null", " {}\n"].map(encodedLogin),
      { ...encodedLogin("user:hunter2"), type: "Opaque" },
      { ...encodedLogin("user:hunter2"), stringData: { ".dockerconfigjson": LOGIN } },
    ],
  },
  {
    name: "an old-style registry login that is not JSON",
    path: 'stringData[".dockercfg"]',
    refused: [oldLogin("user:hunter2")],
    accepted: [oldLogin("{}")],
  },
  {
    name: "a ConfigMap over 1 MiB",
    path: "data.a",
    refused: [
      configMap({ data: { a: "é".repeat(MIB / 2 + 1) } }),
      configMap({ data: { a: filler(MIB) }, binaryData: { b: base64("x") } }),
    ],
    accepted: [configMap({ data: { a: filler(MIB) } }), configMap({ binaryData: { a: base64(filler(MIB)) } })],
  },
  {
    name: "a Secret over 1 MiB",
    path: "data.a",
    refused: [secret({ data: { a: base64(filler(MIB)) }, stringData: { b: "x" } })],
    accepted: [
      secret({ data: { a: base64(filler(MIB)) } }),
      secret({ data: { a: base64(filler(MIB + 1)) }, stringData: { a: "x" } }),
    ],
  },
  {
    name: "a priority that is kept for the system",
    path: "value",
    refused: [priority(1_000_000_001)],
    accepted: [priority(1_000_000_000), priority(-2_000_000_000)],
  },
  {
    name: "white space around a Pod's image",
    path: "spec.containers[0].image",
    refused: [" app:1", "app:1\n"].map((image) => pod({ containers: [app({ image })] })),
    accepted: [pod({ containers: [app({ image: "app 1" })] }), deployment({ containers: [app({ image: "app:1\n" })] })],
  },
  {
    name: "white space around the image of a Pod's init container",
    path: "spec.initContainers[0].image",
    refused: [pod(withInit(app({ image: "app:1 " })))],
    accepted: [deployment(withInit(app({ image: "app:1 " })))],
  },
  {
    name: "a schedule out of range",
    path: "spec.schedule",
    refused: ["60 * * * *", "0 24 * * *", "0 0 0 * *", "0 0 32 * *", "0 0 1 13 *", "0 0 * * 7", "0 1,2-24/2 * * *"].map(
      cronJob,
    ),
    accepted: ["59 23 31 12 6", "00 0 1 1 0", "*/90 0-23/24 ? JAN-dec sun", "0 0 31 2 *", "@every 60m"].map(cronJob),
  },
];
