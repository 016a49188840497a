const claim = (name, { metadata = "", spec = "" } = {}) => `apiVersion: v1
kind: PersistentVolumeClaim
metadata: { name: ${name}${metadata} }
spec: { accessModes: [ReadWriteOnce], resources: { requests: { storage: 1Gi } }${spec} }
`;

export const crd = (kind, metadata = "", schema = "type: object") => `apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: { name: ${kind.toLowerCase()}s.example.com${metadata} }
spec:
  group: example.com
  scope: Namespaced
  names: { kind: ${kind}, plural: ${kind.toLowerCase()}s }
  versions: [{ name: v1, served: true, storage: true, schema: { openAPIV3Schema: { ${schema} } } }]
`;

const ANNOTATED = ", annotations: {{ toJson .Values.annotations }}";

/** A chart with a claim, and with CRDs, a StatefulSet and a Namespace that values switch on. */
export const store = (folder = "db", version = "1.0.0") => ({
  [`${folder}/Chart.yaml`]: `apiVersion: v2\nname: db\nversion: ${version}\n`,
  [`${folder}/values.yaml`]: "mode: fast\npersistence: true\nannotations: {}\ncrds: false\n",
  [`${folder}/templates/settings.yaml`]:
    "apiVersion: v1\nkind: ConfigMap\nmetadata: { name: {{ .Release.Name }} }\ndata: { mode: {{ .Values.mode }} }\n",
  [`${folder}/templates/claim.yaml`]: `{{- if .Values.persistence }}\n${claim(
    "{{ .Values.fullnameOverride | default .Release.Name }}",
    { metadata: ANNOTATED, spec: "{{ with .Values.class }}, storageClassName: {{ . }}{{ end }}" },
  )}{{- end }}\n`,
  [`${folder}/templates/crds.yaml`]: `{{- if .Values.crds }}\n${["Queue", "Topic", "User"].map((kind) => crd(kind, ANNOTATED)).join("---\n")}{{- end }}\n`,
  [`${folder}/templates/set.yaml`]: `{{- with .Values.set }}
apiVersion: apps/v1
kind: StatefulSet
metadata: { name: nodes }
spec:
  replicas: {{ .replicas }}
  serviceName: nodes
  persistentVolumeClaimRetentionPolicy: {{ toJson (.policy | default dict) }}
  selector: { matchLabels: { app: db } }
  template:
    metadata: { labels: { app: db } }
    spec: { containers: [{ name: db, image: "db:1" }] }
  volumeClaimTemplates:
    - metadata: { name: data }
      spec: { accessModes: [ReadWriteOnce], resources: { requests: { storage: 1Gi } } }
{{- end }}
`,
});

export const HERE = " # here";
const KEEP = 'annotations = { "helm.sh/resource-policy" = "keep" }';

export function db({ label = "db", name = '"db"', chart = '"./db"', values = "", more = "", mark = "" } = {}) {
  return `resource "helm_release" "${label}" {${mark}
  name  = ${name}
  chart = ${chart}
  ${more}
  values = [yamlencode({
    ${values}
  })]
}
`;
}

const kubectl = (label, body, more = "") =>
  `resource "kubectl_manifest" "${label}" {\n  ${more}\n  yaml_body = <<-EOT\n${body}EOT\n}\n`;
const manifest = (label, body) =>
  `resource "kubernetes_manifest" "${label}" {\n  manifest = yamldecode(<<-EOT\n${body}EOT\n  )\n}\n`;
const storageClass = (policy, metadata = "") =>
  `apiVersion: storage.k8s.io/v1\nkind: StorageClass\nmetadata: { name: safe${metadata} }\nprovisioner: example.com/disk\nreclaimPolicy: ${policy}\n`;
const IS_DEFAULT = ', annotations: { storageclass.kubernetes.io/is-default-class: "true" }';
const NAMESPACE = "apiVersion: v1\nkind: Namespace\nmetadata: { name: shop }\n";
const typedNamespace = (name = '"shop"') =>
  `resource "kubernetes_namespace" "shop" {\n  metadata {\n    name = ${name}\n  }\n}\n`;
const documents = (...texts) => ({
  "all.yaml": texts.join("---\n"),
  "main.tf": `data "kubectl_file_documents" "all" {\n  content = file("all.yaml")\n}
resource "kubectl_manifest" "all" {\n  for_each = data.kubectl_file_documents.all.manifests\n  yaml_body = each.value\n}\n`,
});
const IN_DEFAULT = { metadata: ", namespace: default" };

const UNMOVED_CLAIM = `resource "kubectl_manifest" "db" {
  override_namespace = ""
  yaml_body = ${JSON.stringify(claim("db", { metadata: ", namespace: shop" }))}
}
`;

const other = (mark = "") => `locals {${mark}\n  team = "core"\n}\n`;
const removed = (from, destroy, mark = "") =>
  `removed {${mark}\n  from = ${from}\n  lifecycle {\n    destroy = ${destroy}\n  }\n}\n`;
const moved = (from, to) => `moved {\n  from = ${from}\n  to   = ${to}\n}\n`;
const call = (name, more = "", mark = "") => `module "${name}" {${mark}\n  source = "./module"\n  ${more}\n}\n`;
const MODULE = { "module/main.tf": db({ chart: '"${path.root}/db"' }) };
const set = (replicas, policy = "", mark = "") =>
  `persistence = false\n    set = {\n      policy = { ${policy} }\n      replicas = ${replicas}${mark}\n    }`;
const each = (keys) =>
  `${db({ name: "each.key", more: "for_each = local.names" })}locals {\n  names = toset([\n${keys}  ])\n}\n`;
const SWITCHED = `${db({ more: "count = local.on ? 1 : 0" })}variable "features" {}\nlocals {\n  on = var.features.db\n}\n`;
const features = (on, logs) => `features = {\n  logs = ${logs}\n  db = ${on}\n}\n`;
const withChart = (edit, folder = "db") => {
  const files = store(folder, "2.0.0");
  return { ...files, ...edit(files) };
};
const CLAIM_FILE = "db/templates/claim.yaml";

/** Each is a base and a head, beside the chart. A text is main.tf, and `HERE` marks the finding's line. */
export const LOSSES = {
  "a value that switches a claim off, among others that change": [
    db({ values: 'mode = "fast"\n    persistence = true' }),
    db({ values: `mode = "slow"\n    persistence = false${HERE}` }),
    "the PersistentVolumeClaim `db`",
  ],
  "a value that is taken away": [
    db({ values: 'crds = true\n    mode = "slow"' }),
    db({ values: `mode = "slow"${HERE}` }),
    "the CRDs `queues.example.com`, `topics.example.com` and 1 more, with every object of those kinds",
  ],
  "a new fullnameOverride": [db(), db({ values: `fullnameOverride = "store"${HERE}` })],
  "a policy that comes with the deletion": [db(), db({ values: `${KEEP}\n    persistence = false${HERE}` })],
  "a policy that an upgrade does not take for keep": [
    db({ values: KEEP.replace('"keep"', '"Keep"') }),
    db({ values: `${KEEP.replace('"keep"', '"Keep"')}\n    persistence = false${HERE}` }),
  ],
  "a claim that becomes a hook": [db(), db({ values: `annotations = { "helm.sh/hook" = "pre-install" }${HERE}` })],
  "another chart that lacks the claim": [
    db(),
    { "main.tf": db({ chart: `"./next"${HERE}` }), ...withChart(() => ({ "next/templates/claim.yaml": "" }), "next") },
  ],
  "a template that renames the claim": [
    db(),
    {
      "main.tf": db(),
      ...withChart((files) => ({ [CLAIM_FILE]: files[CLAIM_FILE].replace(/name: \{\{.*/, `name: data }${HERE}`) })),
    },
  ],
  "a chart's new default": [
    db(),
    {
      "main.tf": db(),
      ...withChart(() => ({
        "db/values.yaml": `mode: slow\npersistence: false${HERE}\nannotations: {}\ncrds: false\n`,
      })),
    },
  ],
  "CRDs that move from templates to crds/": [
    db({ values: "crds = true" }),
    {
      "main.tf": db({ values: `crds = false${HERE}` }),
      ...withChart(() => ({ "db/crds/queue.yaml": crd("Queue") })),
    },
    "the CRDs",
  ],
  "a release's new name": [
    db({ values: 'fullnameOverride = "db"' }),
    db({ name: `"store"${HERE}`, values: 'fullnameOverride = "db"' }),
  ],
  "a release's new namespace": [db(), db({ more: `create_namespace = true\n  namespace = "shop"${HERE}` })],
  "a deleted block": [db() + other(), other(HERE)],
  "a deleted block at the end of its file": [`${other()}\n${db()}`, `locals {\n  team = "core"\n}${HERE}\n`],
  "a deleted file": [{ "db.tf": db(), "main.tf": other() }, other(HERE)],
  "a block that is renamed": [db(), db({ label: "store", mark: HERE })],
  "a block that goes into a module": [db(), { "main.tf": call("db", "", HERE), ...MODULE }],
  "a deleted module call": [
    { "main.tf": call("db") + other(), ...MODULE },
    { "main.tf": other(HERE), ...MODULE },
  ],
  "a removed block that destroys": [db(), removed("helm_release.db", true, HERE)],
  "a removed block for another resource": [db(), removed("helm_release.d", false, HERE)],
  "a count that a var file turns to zero": [
    { "main.tf": SWITCHED, "terraform.tfvars": features(true, true) },
    { "main.tf": SWITCHED, "terraform.tfvars": features(`false${HERE}`, false) },
  ],
  "a module that is switched off": [
    { "main.tf": call("db", "count = 1"), ...MODULE },
    { "main.tf": call("db", `count = 0${HERE}`), ...MODULE },
  ],
  "a key that for_each loses": [each('    "a",\n    "b",\n    "c",\n'), each(`    "a",\n    "c",${HERE}\n`), "`b`"],
  "a manifest's deleted claim": [manifest("data", claim("data", IN_DEFAULT)) + other(), other(HERE), "`data`"],
  "a manifest's renamed claim": [
    manifest("data", claim("data", IN_DEFAULT)),
    manifest("data", claim("next", IN_DEFAULT).replace("default }", `default }${HERE}`)),
    "`data`",
  ],
  "a manifest's CRD, whatever Helm's policy says": [
    kubectl("crd", crd("Queue", ", annotations: { helm.sh/resource-policy: keep }")) + other(),
    other(HERE),
    "the CRD `queues.example.com`, with every object of that kind",
  ],
  "apply_only that comes with the replacement": [
    kubectl("data", claim("data")),
    kubectl("data", claim("next").replace("next }", `next }${HERE}`), "apply_only = true"),
    "`data`",
  ],
  "a kubernetes_namespace with a claim": [
    db({ more: 'namespace = "shop"' }) + typedNamespace() + other(),
    db({ more: 'namespace = "shop"' }) + other(HERE),
    "the Namespace `shop`, with the claims of `helm_release.db`",
  ],
  "a kubernetes_namespace that gets a new name": [
    db({ more: 'namespace = "shop"' }) + typedNamespace(),
    db({ more: 'namespace = "shop"' }) + typedNamespace(`"store"${HERE}`),
    "the Namespace `shop`, with the claims of `helm_release.db`",
  ],
  "a Namespace with a claim whose override_namespace is empty": [
    UNMOVED_CLAIM + kubectl("shop", NAMESPACE) + other(),
    UNMOVED_CLAIM + other(HERE),
    "the Namespace `shop`, with the claims of `kubectl_manifest.db`",
  ],
  "a Namespace with a claim that Helm would keep": [
    db({ more: 'namespace = "shop"', values: KEEP }) + kubectl("shop", NAMESPACE) + other(),
    db({ more: 'namespace = "shop"', values: KEEP }) + other(HERE),
    "the Namespace `shop`, with the claims of `helm_release.db`",
  ],
  "a StatefulSet that deletes its claims": [
    db({ values: set(3, 'whenDeleted = "Delete"') }) + other(),
    other(HERE),
    "the claims of the StatefulSet `nodes`",
  ],
  "a StatefulSet that shrinks": [
    db({ values: set(3, 'whenScaled = "Delete"') }),
    db({ values: set(2, 'whenScaled = "Delete"', HERE) }),
    "the claims of the replicas taken from the StatefulSet `nodes`",
  ],
  "a class that retains only from this change on": [
    db({ values: 'class = "safe"' }) + kubectl("safe", storageClass("Delete")),
    db({ values: `class = "safe"\n    persistence = false${HERE}` }) +
      kubectl("safe", storageClass("Retain"), "force_new = true"),
  ],
};

const OFF = "persistence = false";
const retained = (before, values = "") => [
  { "main.tf": db({ values }), ...before },
  { "main.tf": db({ values: `${values}\n    ${OFF}` }), ...before },
];

export const NEAR_MISSES = {
  "a claim that the base keeps": [db({ values: KEEP }), db({ values: OFF })],
  "CRDs that the base keeps": [db({ values: `${KEEP}\n    crds = true` }), db({ values: KEEP })],
  "a deleted release whose claim is kept": [db({ values: KEEP }) + other(), other()],
  "a deleted release whose claim has any policy": [db({ values: KEEP.replace('"keep"', '"stay"') }) + other(), other()],
  "a hook": [db({ values: 'annotations = { "helm.sh/hook" = "pre-install" }' }) + other(), other()],
  "a deleted release with CRDs in crds/": [
    { "main.tf": db({ values: OFF }) + other(), "db/crds/queue.yaml": crd("Queue") },
    { "main.tf": other(), "db/crds/queue.yaml": crd("Queue") },
  ],
  "a change that leaves the claim": [db(), db({ values: 'mode = "slow"' })],
  "a claim that starts to name its own namespace": [
    db(),
    {
      "main.tf": db(),
      ...withChart((files) => ({ [CLAIM_FILE]: files[CLAIM_FILE].replace("{ name", "{ namespace: default, name") })),
    },
  ],
  "a namespace that is only spelt out": [db(), db({ more: 'namespace = "default"' })],
  "a moved block": [db(), db({ label: "store" }) + moved("helm_release.db", "helm_release.store")],
  "a moved module": [
    { "main.tf": call("db"), ...MODULE },
    { "main.tf": call("store") + moved("module.db", "module.store"), ...MODULE },
  ],
  "a count that comes": [db(), db({ more: "count = 1" })],
  "a removed block that forgets": [db(), removed("helm_release.db", false)],
  "a removed block that forgets a module": [
    { "main.tf": call("db", "count = 1"), ...MODULE },
    removed("module.db", false),
  ],
  apply_only: [kubectl("data", claim("data"), "apply_only = true") + other(), other()],
  "a StatefulSet that keeps its claims": [db({ values: set(3) }) + other(), other()],
  "a StatefulSet that shrinks and keeps them": [
    db({ values: set(3, 'whenDeleted = "Delete"') }),
    db({ values: set(2, 'whenDeleted = "Delete"') }),
  ],
  "a class that retains": retained({ "class.tf": kubectl("safe", storageClass("Retain")) }, 'class = "safe"'),
  "a default class that retains": retained({ "class.tf": kubectl("safe", storageClass("Retain", IS_DEFAULT)) }),
  "a class of the chart's own": retained({ "db/templates/class.yaml": storageClass("Retain") }, 'class = "safe"'),
  "a class of another root module": retained(
    { "disks/main.tf": kubectl("safe", storageClass("Retain")) },
    'class = "safe"',
  ),
  "an empty kubernetes_namespace": [db() + typedNamespace() + other(), db() + other()],
  "a namespace that is taken from its resource's id": [
    db({ more: 'namespace = "shop"' }) + typedNamespace(),
    db({ more: "namespace = kubernetes_namespace.shop.id" }) + typedNamespace(),
  ],
  "a document that is added before a claim's": [documents(claim("db")), documents(NAMESPACE, claim("db"))],
  "an empty Namespace": [db() + kubectl("shop", NAMESPACE) + other(), db() + other()],
};

export function filesWithChart(side) {
  return { ...store(), ...(typeof side === "string" ? { "main.tf": side } : side) };
}
