import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { dirname } from "node:path";
import { create } from "tar";
import { describe, expect, test } from "vitest";
import { Renderer } from "../../src/helm/render/renderer.ts";
import { chartYaml, probe, writeChart } from "../support/charts.ts";
import { literal } from "../support/values.ts";

const renderer = new Renderer(process.env.HELM_BIN);

function pack({ path, digest }) {
  create({ file: `${path}.tgz`, cwd: dirname(path), gzip: true, sync: true }, ["app"]);
  return { path: `${path}.tgz`, digest };
}

async function seen(chart, { values = {}, ...request } = {}) {
  const render = await renderer.render({
    chart,
    name: "app",
    namespace: "default",
    values: literal(values),
    ...request,
  });
  return render.ok ? render.objects.map(({ body }) => body.seen) : render.failure;
}

const OLD = '"policy/v1beta1"';
const HAS_OLD = `.Capabilities.APIVersions.Has ${OLD}`;

describe.each([
  ["a folder", (chart) => chart],
  ["an archive", pack],
])("in %s", (_, form) => {
  test("every spelling and every subchart sees a removed API only where the version has it", async () => {
    const chart = form(
      writeChart({
        "Chart.yaml": chartYaml("app", "dependencies: [{ name: db, version: 1.0.0, alias: store }]"),
        "templates/_h.tpl": `{{ define "has" }}{{ .context${HAS_OLD} }}{{ end }}`,
        "templates/method.yaml": probe(HAS_OLD),
        "templates/has.yaml": probe(`has ${OLD} .Capabilities.APIVersions`),
        "templates/range.yaml": `{{ $is := false }}{{ range .Capabilities.APIVersions }}{{ $is = or $is (eq . ${OLD}) }}{{ end }}\n${probe("$is")}`,
        "templates/root.yaml": `{{ $root := deepCopy . }}\n${probe(`$root${HAS_OLD}`)}`,
        "templates/helper.yaml": probe('eq "true" (include "has" (dict "context" $))'),
        "templates/tpl.yaml": probe(`eq "true" (tpl \`{{ ${HAS_OLD} }}\` .)`),
        "charts/db/Chart.yaml": chartYaml("db"),
        "charts/db/templates/probe.yaml": probe(HAS_OLD),
        "charts/db/charts/meter/Chart.yaml": chartYaml("meter"),
        "charts/db/charts/meter/templates/probe.yaml": probe(HAS_OLD),
      }),
    );
    expect(await seen(chart)).toEqual(Array(8).fill(false));
    expect(await seen(chart, { kubeVersion: "1.21" })).toEqual(Array(8).fill(true));
  });

  test("the rest of .Capabilities reads as helm's own does", async () => {
    const fields = ["Version", "GitVersion", "String", "Major", "Minor"].map(
      (name) => `.Capabilities.KubeVersion.${name}`,
    );
    const template = `{{ define "whole" }}{{ $.Capabilities.KubeVersion -}}{{ end }}
${probe(`list ${fields.join(" ")} .Capabilities.HelmVersion (include "whole" .) (.Capabilities.APIVersions.Has "v1")`)}`;
    const subchart = pack(writeChart({ "Chart.yaml": chartYaml("db"), "templates/probe.yaml": template }));
    const chart = form(
      writeChart({ "templates/probe.yaml": probe("1"), "charts/db.tgz": readFileSync(subchart.path) }),
    );
    const real = execFileSync(process.env.HELM_BIN, ["template", chart.path, "--kube-version=1.30.2"], {
      encoding: "utf8",
    });
    const expected = Array.from(real.matchAll(/^seen: (.*)$/gm), ([, text]) => JSON.parse(text));
    expect(expected).toContainEqual(expect.arrayContaining(["v1.30.2", "30", true]));
    expect(await seen(chart, { kubeVersion: "1.30.2" })).toEqual(expected);
  });
});

test("a value that the chart runs as a template sees the same APIs", async () => {
  const chart = writeChart({ "templates/probe.yaml": probe("tpl .Values.text .") });
  expect(await seen(chart, { values: { text: `{{ ${HAS_OLD} }}` } })).toEqual(["false"]);
});

test("an older version shows its own APIs, and none that came later", async () => {
  const chart = writeChart({ "templates/probe.yaml": probe(".Capabilities.APIVersions") });
  const [apis] = await seen(chart, { kubeVersion: "1.21", apiVersions: ["example.com/v1"] });
  expect(apis).toEqual(expect.arrayContaining(["extensions/v1beta1/Ingress", "policy/v1", "example.com/v1"]));
  expect(apis.filter((api) => /^autoscaling\/v2(\/|$)|alpha|^apps\/v1beta|^resource/.test(api))).toEqual([]);
});
