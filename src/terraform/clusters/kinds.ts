/** Something that makes a cluster, and the arguments that describe it. Of several names, the first that is set counts. */
export interface ClusterKind {
  /** A data source finds only the clusters of its own service. Absent if that is not known. */
  readonly service?: string;
  readonly version: readonly string[];
  readonly name: readonly string[];
  /** Makes no cluster if one of these is false. */
  readonly switches?: readonly string[];
  /** The service takes the cluster to later minor versions: always, or if one of these names such a channel. */
  readonly upgrades?: "always" | readonly string[];
}

const AKS_CHANNELS = ["automatic_upgrade_channel", "automatic_channel_upgrade", "auto_upgrade_profile"];

function kind(service: string, version: string, name = "name", rest: Partial<ClusterKind> = {}): ClusterKind {
  return { service, version: [version], name: [name], ...rest };
}

const TALOS = kind("talos", "kubernetes_version", "cluster_name");

/** By the type of the resource. A data source of the same type looks such a cluster up. */
export const CLUSTER_RESOURCES: ReadonlyMap<string, ClusterKind> = new Map([
  ["aws_eks_cluster", kind("eks", "version")],
  ["azurerm_kubernetes_cluster", kind("aks", "kubernetes_version", "name", { upgrades: AKS_CHANNELS })],
  ["google_container_cluster", kind("gke", "min_master_version", "name", { upgrades: "always" })],
  ["civo_kubernetes_cluster", kind("civo", "kubernetes_version")],
  ["digitalocean_kubernetes_cluster", kind("digitalocean", "version")],
  ["exoscale_sks_cluster", kind("exoscale", "version")],
  ["ibm_container_vpc_cluster", kind("ibm", "kube_version")],
  ["kind_cluster", kind("kind", "node_image")],
  ["linode_lke_cluster", kind("linode", "k8s_version", "label")],
  ["oci_containerengine_cluster", kind("oke", "kubernetes_version")],
  ["ovh_cloud_project_kube", kind("ovh", "version")],
  ["scaleway_k8s_cluster", kind("scaleway", "version")],
  ["talos_cluster", TALOS],
  ["vultr_kubernetes", kind("vultr", "version", "label")],
]);

/** A Talos cluster is what its machines are configured to be. */
export const CLUSTER_DATA: ReadonlyMap<string, ClusterKind> = new Map([["talos_machine_configuration", TALOS]]);

/** These give access to a cluster, and make none. */
export const CLUSTER_ACCESS: ReadonlyMap<string, Pick<ClusterKind, "service" | "name">> = new Map([
  ["ibm_container_cluster_config", { service: "ibm", name: [] }],
  ["oci_containerengine_cluster_kube_config", { service: "oke", name: [] }],
  ["talos_cluster_kubeconfig", { service: "talos", name: [] }],
]);

/** Their inputs are read whether or not they can be fetched, so that both give one answer. */
const PUBLIC_MODULES: readonly (readonly [RegExp, ClusterKind])[] = [
  [
    /^terraform-aws-modules\/eks$/,
    {
      service: "eks",
      version: ["kubernetes_version", "cluster_version"],
      name: ["name", "cluster_name"],
      switches: ["create", "create_eks"],
    },
  ],
  // Its `name` is only a part of the cluster's.
  [/^cloudposse\/eks-cluster$/, { service: "eks", version: ["kubernetes_version"], name: [], switches: ["enabled"] }],
  [/^azure\/aks(\/v4)?$/, kind("aks", "kubernetes_version", "cluster_name", { upgrades: AKS_CHANNELS })],
  [
    /^azure\/avm-res-containerservice-managedcluster$/,
    kind("aks", "kubernetes_version", "name", { upgrades: AKS_CHANNELS }),
  ],
  [
    /^terraform-google-modules\/kubernetes-engine(\/modules\/[\w-]+-cluster(-update-variant)?)?$/,
    { service: "gke", version: ["kubernetes_version", "min_master_version"], name: ["name"], upgrades: "always" },
  ],
  [
    /^oracle-terraform-modules\/oke$/,
    kind("oke", "kubernetes_version", "cluster_name", { switches: ["create_cluster"] }),
  ],
];

const LIKELY_MODULE = /[/_-](eks|aks|gke|(eks|aks|gke|k8s|kubernetes)[_-]cluster)$/;
const LIKELY_VERSIONS = ["kubernetes_version", "cluster_version", "k8s_version", "kube_version"];
const TYPES = [...CLUSTER_RESOURCES.keys()].join("|");

/** For a glance at a text. */
export const MAKES_CLUSTER = new RegExp(
  `resource[ \\t]+"?(?:${TYPES})\\b|"(?:${TYPES})"\\s*:|${[...CLUSTER_DATA.keys()].join("|")}`,
);
export const GIVES_VERSION = new RegExp(`\\b(?:${LIKELY_VERSIONS.join("|")}|min_master_version)"?[ \\t]*[=:]`);

/** Also in `v1.31.2+k3s1`, `1.31.2-gke.100` and `kindest/node:v1.31.2`. No service has the `1.3` that `1.30` becomes. */
export function versionIn(text = ""): string | undefined {
  return /^(?:[^@]*:)?v?(1\.[1-9]\d(?:\.\d{1,3})?)(?:$|[-+_.@])/.exec(text)?.[1];
}

export function publicModule(source: string): ClusterKind | undefined {
  const name = moduleName(source);
  return PUBLIC_MODULES.find(([pattern]) => pattern.test(name))?.[1];
}

/** What a module that could not be read makes, if it is named like a cluster's. */
export function likelyModule(source: string): ClusterKind | undefined {
  return LIKELY_MODULE.test(moduleName(source))
    ? { version: LIKELY_VERSIONS, name: ["cluster_name", "name"] }
    : undefined;
}

/** `owner/name/folder`, the same for a registry's address and for the git repository behind it. */
function moduleName(source: string): string {
  const [address = "", folder] = source
    .toLowerCase()
    .replace(/\?.*/s, "")
    .replace(/^(\w+::)?(\w+:\/\/)?/, "")
    .split("//");
  const parts = address.replace(/\.git$|\/$/, "").split(/[/:]/);
  const isRegistry = /^([\w-]+|[\w-]+\.[\w.-]+\/[\w-]+)\/[\w-]+\/[a-z\d]+$/.test(address);
  const [owner, name = ""] = isRegistry ? parts.slice(-3) : parts.slice(-2);
  return [owner, name.replace(/^terraform-[a-z]+-/, ""), folder?.replace(/\/$/, "")].filter(Boolean).join("/");
}
