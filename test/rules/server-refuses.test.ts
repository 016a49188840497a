import { releaseWith, testExamples, text, valuesFile, withTemplate } from "../support/examples.ts";

const ADMIN = `apiVersion: v1
kind: Service
metadata: { name: admin }
spec:
  ports:
    - port: {{ add .Values.base 1000 }}
      name: first
    - port: {{ add .Values.base 2000 }}
      name: second
`;

const trimming = (ending, mark = "") =>
  withTemplate(text`
    # Owned by the platform team.
    {{- if .Values.replicaCount ${ending}${mark}
    apiVersion: v1
    kind: ConfigMap
    metadata: { name: extra }
    {{- end }}
  `);

const body = (first, mark = "") => text`
  resource "kubectl_manifest" "app" {${mark}
    yaml_body = yamlencode({ ${first}, kind = "ConfigMap", metadata = { name = "app" } })
  }
`;

testExamples({
  rule: "server-refuses",
  faults: {
    "one value from which the chart computes two ports": withTemplate(
      ADMIN,
      valuesFile`
        replicaCount: 2
        base: 65000 <- error
      `,
    ),
    "a number that the repository's chart puts in a ConfigMap": withTemplate(text`
      apiVersion: v1
      kind: ConfigMap
      metadata: { name: extra }
      data:
        mode: safe
        port: 80 <- error
    `),
    "a directive that joins apiVersion to a comment": trimming("-}}", " <- error"),
    "a manifest with no apiVersion": body('version = "v1"', " <- error"),
  },
  quiet: {
    "ports that stay in range": withTemplate(ADMIN, releaseWith("values = [yamlencode({ base = 6500 })]")),
    "a directive that keeps its line break": trimming("}}"),
    "a manifest that has it": body('apiVersion = "v1"'),
  },
});
