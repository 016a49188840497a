import { isJsonObject, jsonAt, jsonList } from "../../value/path.ts";
import { hasMarker } from "../../value/unknown.ts";
import type { JsonObject, Path } from "../../value/value.ts";
import { decode } from "../api-server/decode.ts";
import { holdsUnknown } from "../api-server/shape.ts";
import { CRD } from "../names.ts";
import { builtInKind } from "../schema/table.ts";
import { fixed, type Refusal, type Update, type UpdateCheck } from "./changes.ts";
import { serviceRefusals } from "./service.ts";
import { CLAIM, VOLUME } from "./storage.ts";
import { jobRefusals, podRefusals } from "./workloads.ts";

const SELECTOR = fixed("spec.selector");

const IMMUTABLE = new Map<string, readonly UpdateCheck[]>([
  ["apps/v1/Deployment", [SELECTOR]],
  ["apps/v1/DaemonSet", [SELECTOR]],
  ["apps/v1/ReplicaSet", [SELECTOR]],
  [
    "apps/v1/StatefulSet",
    [
      SELECTOR,
      fixed("spec.serviceName"),
      fixed("spec.volumeClaimTemplates"),
      fixed("spec.podManagementPolicy", "OrderedReady"),
    ],
  ],
  ["batch/v1/Job", [jobRefusals]],
  ["v1/Pod", [podRefusals]],
  ["v1/Service", [serviceRefusals]],
  ["v1/PersistentVolumeClaim", CLAIM],
  ["v1/PersistentVolume", VOLUME],
  ["v1/ConfigMap", [sealedData]],
  ["v1/Secret", [fixed("type", "Opaque"), sealedData]],
  ["v1/ResourceQuota", [fixed("spec.scopes")]],
  ["rbac.authorization.k8s.io/v1/RoleBinding", [fixed("roleRef")]],
  ["rbac.authorization.k8s.io/v1/ClusterRoleBinding", [fixed("roleRef")]],
  [
    "storage.k8s.io/v1/StorageClass",
    [
      fixed("provisioner"),
      fixed("parameters"),
      fixed("reclaimPolicy", "Delete"),
      fixed("volumeBindingMode", "Immediate"),
    ],
  ],
  [
    "storage.k8s.io/v1/CSIDriver",
    [fixed("spec.attachRequired", true), fixed("spec.volumeLifecycleModes", ["Persistent"])],
  ],
  ["storage.k8s.io/v1/VolumeAttributesClass", [fixed("driverName"), fixed("parameters")]],
  ["scheduling.k8s.io/v1/PriorityClass", [fixed("value"), fixed("preemptionPolicy", "PreemptLowerPriority")]],
  ["networking.k8s.io/v1/IngressClass", [fixed("spec.controller")]],
  ["node.k8s.io/v1/RuntimeClass", [fixed("handler")]],
  ["discovery.k8s.io/v1/EndpointSlice", [fixed("addressType")]],
  ["apiextensions.k8s.io/v1/CustomResourceDefinition", [fixed("spec.scope"), fixed("spec.names.kind"), storedVersion]],
]);

/** What the cluster fills in and never lets change, so that an object which is sent whole must have it. */
const FILLED_IN = new Map<string, string[]>([
  ["v1/PersistentVolumeClaim", ["volumeName", "storageClassName"]],
  ["batch/v1/Job", ["selector"]],
  ["v1/Pod", ["nodeName"]],
]);

/** The fields in which two versions of one object differ, although an update cannot change them. */
export function immutableChanges(
  before: JsonObject,
  after: JsonObject,
  beside: Update["beside"] = () => undefined,
): Refusal[] {
  const checks = IMMUTABLE.get(`${after.apiVersion}/${after.kind}`);
  if (!checks) return [];
  const schema = after.kind === CRD ? undefined : builtInKind(`${after.apiVersion}`, `${after.kind}`)?.schema;
  // A field that the server drops changes nothing.
  const [was, is] = [before, after].map((object) => (schema ? decode(object, schema, [], []) : object));
  if (!isJsonObject(was) || !isJsonObject(is)) return [];
  return checks.flatMap((check) => check({ before: was, after: is, beside }));
}

/** A ConfigMap or a Secret with `immutable: true`. */
function sealedData(update: Update): Refusal[] {
  if (update.before.immutable !== true) return [];
  const stored = { ...update, before: withEncodedData(update.before), after: withEncodedData(update.after) };
  return ["immutable", "data", "binaryData"].flatMap((field) => fixed(field)(stored));
}

function withEncodedData(object: JsonObject): JsonObject {
  const { data, stringData } = object;
  if (!isJsonObject(stringData)) return object;
  const encoded = Object.entries(stringData).map(([key, text]) => [
    key,
    hasMarker(String(text)) ? text : Buffer.from(String(text)).toString("base64"),
  ]);
  return { ...object, data: { ...(isJsonObject(data) && data), ...Object.fromEntries(encoded) } };
}

/** The version that objects were stored in stays in the CRD's status until someone migrates them. */
function storedVersion({ before, after }: Update): Refusal[] {
  const path = ["spec", "versions"];
  const stored = jsonList(jsonAt(before, path)).find((version) => jsonAt(version, ["storage"]) === true);
  const [name, names] = [
    jsonAt(stored, ["name"]),
    jsonList(jsonAt(after, path)).map((version) => jsonAt(version, ["name"]) ?? null),
  ];
  if (!name || names.length === 0 || names.includes(name) || holdsUnknown([name, ...names])) return [];
  return [{ path, at: path, needs: "the version that objects are stored in to stay" }];
}

/** The first field that the cluster has filled in, and that an object which is sent whole lacks. */
export function lostInReplacement(object: JsonObject): Path | undefined {
  return FILLED_IN.get(`${object.apiVersion}/${object.kind}`)
    ?.map((field) => ["spec", field])
    .find((path) => (jsonAt(object, path) ?? null) === null);
}
