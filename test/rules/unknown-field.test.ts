import {
  pod,
  release,
  releaseOf,
  releaseWith,
  strictRelease,
  testExamples,
  text,
  valuesFile,
  withTemplate,
} from "../support/examples.ts";

const sidecar = `apiVersion: v1
kind: Pod
metadata: { name: sidecar }
spec:
  containers:
    - { name: app, image: app, securityContext: {{ toJson .Values.sidecar.security }} }
`;

testExamples({
  rule: "unknown-field",
  faults: {
    "a field in the wrong case": valuesFile`
      securityContext:
    -   runasUser: 1000 <- warning
    +   runAsUser: 1000
    `,
    "a field that Kubernetes would only drop, and that the chart's schema refuses": {
      "app/values.schema.json": JSON.stringify({
        properties: { resources: { properties: { limits: {} }, additionalProperties: false } },
      }),
      "main.tf": release`
      - values = [yamlencode({ resources = { limts = { cpu = "1" } } })] <- error
      + values = [yamlencode({ resources = { limits = { cpu = "1" } } })]
      `,
    },
    "a key that the chart's schema forbids": strictRelease`
    - values = [yamlencode({ limits = { request = 5 } })] <- error
    + values = [yamlencode({ limits = { requests = 5 } })]
    `,
    "a field one level too deep": valuesFile`
      securityContext:
        capabilities:
          drop: [ALL]
    -     runAsUser: 1000 <- warning
    +   runAsUser: 1000
    `,
    "a field like no other, with no fix": valuesFile`
      securityContext:
        hardened: true <- warning
    `,
    "a field that nothing would read one level up, with no fix": withTemplate(
      sidecar,
      valuesFile`
        sidecar:
          security:
            fsGroup: 1000 <- warning
      `,
    ),
    "a key that the schema forbids, whose neighbour has other keys, with no fix": {
      "main.tf": releaseWith('values = [file("values.yaml")]', releaseOf("./web")),
      "values.yaml": text`
        logs: <- error
          general:
            level: debug
      `,
      "web/Chart.yaml": "apiVersion: v2\nname: web\nversion: 1.0.0\n",
      "web/values.yaml": "log: { level: info }\n",
      "web/values.schema.json": '{ "properties": { "log": {} }, "additionalProperties": false }',
      "web/templates/settings.yaml":
        "{ apiVersion: v1, kind: ConfigMap, metadata: { name: web }, data: { level: {{ .Values.log.level }} } }\n",
    },
    "a volume's source in the wrong case, which leaves an empty folder": pod`
      spec = {
        containers = [{ name = "app", image = "app" }]
    -   volumes    = [{ name = "bin", configmap = { name = "bin" } }] <- warning
    +   volumes    = [{ name = "bin", configMap = { name = "bin" } }]
      }
    `,
  },
  quiet: {
    "a dropped namespace that is the object's own": withTemplate(
      `apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: { name: app, namespace: web }
roleRef: {{ toJson .Values.role }}
`,
      releaseWith(
        'values = [yamlencode({ role = { apiGroup = "rbac.authorization.k8s.io", kind = "Role", name = "app", namespace = "web" } })]',
      ),
    ),
    "a key that the chart reads, although the server drops a copy": withTemplate(
      "{{ with .Values.securityContext.profile }}# {{ . }}{{ end }}\n",
      releaseWith('set = [{ name = "securityContext.profile", value = "strict" }]'),
    ),
    "any key in a free-form map": releaseWith("values = [yamlencode({ config = { runasUser = 1000 } })]"),
  },
});
