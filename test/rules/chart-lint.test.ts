import { chartYaml } from "../support/charts.ts";
import { release, releaseWith, testExamples, withTemplate } from "../support/examples.ts";

const configMap = (name, data = "{}") =>
  `apiVersion: v1\nkind: ConfigMap\nmetadata: { name: ${name} }\ndata: ${data}\n`;
const GLUED = `${configMap("a")}---\n{{- if true -}}\n${configMap("b")}{{- end }}\n`;
const READS_GATEWAY = configMap("a", "{ id: {{ quote .Values.gateway.id }} }");

const gateway = (source, mark = "") => release`
  lint   = true${mark}
  values = [yamlencode({ gateway = { id = ${source} } })]
`;

testExamples({
  rule: "chart-lint",
  faults: {
    "a separator that is joined to the next line": withTemplate(GLUED, releaseWith("lint = true <- error")),
    "a number for appVersion": {
      "main.tf": releaseWith("lint = true <- error"),
      "app/Chart.yaml": chartYaml("app", "appVersion: 1.2\n"),
    },
    "a value that the plan lacks": withTemplate(READS_GATEWAY, gateway("terraform_data.gateway.output", " <- warning")),
  },
  quiet: {
    "the same separator with no lint": withTemplate(GLUED),
    "a chart with only warnings": releaseWith("lint = true"),
    "a value that Terraform knows at plan": withTemplate(READS_GATEWAY, gateway("data.external.gateway.id")),
  },
});
