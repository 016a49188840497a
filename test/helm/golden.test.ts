import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { loadChart } from "../../src/helm/chart.ts";
import { coalesce } from "../../src/helm/coalesce.ts";
import { Renderer } from "../../src/helm/render/renderer.ts";
import { computeValues } from "../../src/helm/values.ts";
import { toJson } from "../../src/value/tree.ts";
import { chartYaml, probe, writeChart } from "../support/charts.ts";
import { literal, valuesInput } from "../support/values.ts";

const table = (name) => readFileSync(new URL(`../fixtures/golden/${name}.json`, import.meta.url), "utf8");
const [rows, numbers, coalesced] = ["values-golden", "values-numbers", "values-coalesced"].map((name) =>
  JSON.parse(table(name)),
);
const inputOf = (name) => valuesInput(rows.find((row) => row.name === name).input);
const renderer = new Renderer(process.env.HELM_BIN);
const render = (chart, values) => renderer.render({ chart, name: "release", namespace: "default", values });

/** For each number below .Values, its JSON pointer with its Go type and printed text. */
const NUMBERS = `{{- define "numbers" }}
{{- $kind := kindOf .value }}
{{- if or (eq $kind "map") (eq $kind "slice") }}
{{- range $key, $value := .value }}
{{- include "numbers" (dict "value" $value "pointer" (printf "%s/%v" $.pointer $key)) }}
{{- end }}
{{- else if or (eq $kind "int64") (eq $kind "float64") }}
  {{ .pointer | quote }}: {{ printf "%T %v" .value .value | quote }}
{{- end }}
{{- end }}
apiVersion: v1
kind: Probe
seen:
{{- include "numbers" (dict "value" .Values "pointer" "") }}
`;

describe.each([2, 3])("provider %i", (major) => {
  test.each(rows)("stores $name", (row) => {
    const real = row[`v${major}`];
    const computed = computeValues(valuesInput(row.input), major);
    expect(computed.ok ? toJson(computed.values) : "refused").toEqual(real.error ? "refused" : real.values);
  });

  const numberRows = numbers.filter((row) => row[`v${major}`]);

  // One render takes every row, each under its own name.
  test("gives templates every number with the Go type and text that the provider does", async () => {
    const entries = numberRows.map(({ name }) => [
      name,
      { key: literal(name), value: computeValues(inputOf(name), major).values },
    ]);
    const values = { ...literal({}), entries: new Map(entries) };
    const { objects } = await render(writeChart({ "templates/numbers.yaml": NUMBERS }), values);
    const real = numberRows.flatMap((row) =>
      Object.entries(row[`v${major}`]).map(([pointer, text]) => [`/${row.name}${pointer}`, text]),
    );
    expect(objects[0].body.seen).toEqual(Object.fromEntries(real));
  });

  test.each(coalesced)("merges the chart's defaults in $name", async (row) => {
    const real = row[`v${major}`];
    const files = { ...row.chart, "charts/sub/Chart.yaml": chartYaml("sub"), "templates/probe.yaml": probe(".Values") };
    const chart = writeChart(files);
    const { values } = computeValues(valuesInput(row.input), major);
    if (real.error) {
      expect((await render(chart, values)).failure).toMatchObject({
        kind: "values",
        message: expect.stringContaining("type mismatch on sub"),
      });
    } else {
      expect(coalesce(await loadChart(chart), values)).toEqual(real.values);
    }
  });
});
