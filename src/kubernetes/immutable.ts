import { isJsonObject, jsonAt } from "../value/path.ts";
import type { Json, JsonObject, Path } from "../value/value.ts";
import { decode } from "./api-server/decode.ts";
import { holdsUnknown, isWhollyUnknown } from "./api-server/shape.ts";
import { differences } from "./differences.ts";
import { parseQuantity } from "./quantity.ts";
import { builtInKind } from "./schema/table.ts";

const SELECTOR = ["spec", "selector"];
const CLUSTER_IP = ["spec", "clusterIP"];

const IMMUTABLE = new Map<string, Path[]>([
  ["apps/v1/Deployment", [SELECTOR]],
  ["apps/v1/DaemonSet", [SELECTOR]],
  ["apps/v1/ReplicaSet", [SELECTOR]],
  [
    "apps/v1/StatefulSet",
    [SELECTOR, ["spec", "serviceName"], ["spec", "volumeClaimTemplates"], ["spec", "podManagementPolicy"]],
  ],
  ["batch/v1/Job", [["spec", "template"]]],
  ["v1/Service", [CLUSTER_IP]],
  ["rbac.authorization.k8s.io/v1/RoleBinding", [["roleRef"]]],
  ["rbac.authorization.k8s.io/v1/ClusterRoleBinding", [["roleRef"]]],
]);

/** What the server fills in, by field name. Writing one of these out, or no longer doing so, changes nothing. */
const DEFAULTS = new Map<string, Json[]>([
  ["apiGroup", ["rbac.authorization.k8s.io"]],
  ["apiVersion", ["v1"]],
  ["kind", ["PersistentVolumeClaim"]],
  ["volumeMode", ["Filesystem"]],
  ["podManagementPolicy", ["OrderedReady"]],
  ["imagePullPolicy", ["IfNotPresent", "Always"]],
  ["dnsPolicy", ["ClusterFirst"]],
  ["schedulerName", ["default-scheduler"]],
  ["terminationGracePeriodSeconds", [30]],
  ["terminationMessagePath", ["/dev/termination-log"]],
  ["terminationMessagePolicy", ["File"]],
  ["protocol", ["TCP"]],
  ["scheme", ["HTTP"]],
  ["defaultMode", [0o644]],
]);

/** The fields in which two versions of one object differ, although an update cannot change them. */
export function immutableChanges(before: JsonObject, after: JsonObject): Path[] {
  // Helm makes a hook anew each time.
  if ([before, after].some((object) => jsonAt(object, ["metadata", "annotations", "helm.sh/hook"]))) return [];
  // A suspended Job's template may change in part.
  if (jsonAt(before, ["spec", "suspend"]) === true) return [];
  const paths = IMMUTABLE.get(`${after.apiVersion}/${after.kind}`);
  const kind = paths && builtInKind(String(after.apiVersion), String(after.kind));
  if (!kind) return [];
  // A field that the server drops changes nothing.
  const [was, is] = [decode(before, kind.schema, [], []), decode(after, kind.schema, [], [])];
  return paths.filter((path) =>
    path === CLUSTER_IP ? changesClusterIp(before, after) : changes(jsonAt(was, path), jsonAt(is, path), path),
  );
}

/** The server keeps the address when none is asked for, and one that is asked for may be the one that it chose. */
function changesClusterIp(before: JsonObject, after: JsonObject): boolean {
  if ([before, after].some((service) => jsonAt(service, ["spec", "type"]) === "ExternalName")) return false;
  const [was, is] = [jsonAt(before, CLUSTER_IP), jsonAt(after, CLUSTER_IP)];
  if (!is || was === is || holdsUnknown([was ?? null, is])) return false;
  return Boolean(was) || is === "None";
}

function changes(before: Json | undefined, after: Json | undefined, root: Path): boolean {
  return differences(before, after, "", root).some(({ path, before: was, after: is }) => {
    if (was !== undefined && is !== undefined && holdsUnknown([was, is])) return false;
    if (path.includes("resources") && amountOf(was) !== undefined && amountOf(was) === amountOf(is)) return false;
    const key = String(path.at(-1));
    const isEntry = ["labels", "matchLabels", "annotations", "nodeSelector"].includes(String(path.at(-2)));
    return isEntry || (was !== undefined && is !== undefined) || !isAsIfAbsent(was ?? is, key);
  });
}

function isAsIfAbsent(json: Json | undefined, key: string): boolean {
  if (isJsonObject(json)) return Object.entries(json).every(([name, inner]) => isAsIfAbsent(inner, name));
  if (Array.isArray(json)) return json.length === 0;
  return !json || isWhollyUnknown(json) || (DEFAULTS.get(key)?.includes(json) ?? false);
}

function amountOf(json: Json | undefined): string | undefined {
  return parseQuantity(String(json))?.amount.toString();
}
