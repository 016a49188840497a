import { expect, test } from "vitest";
import { digestOf } from "../../src/digest.ts";
import { loadChart } from "../../src/helm/chart.ts";
import { ChartKeys } from "../../src/helm/templates/chart-keys.ts";
import { scratchFolder } from "../support/scratch-folder.ts";

const metadata = (name, rest = "") => `apiVersion: v2\nname: ${name}\nversion: 1.0.0\n${rest}`;

/** The most that the chart is known to do with each key. */
async function verdicts(files, ...keys) {
  const path = scratchFolder({ "Chart.yaml": metadata("web"), ...files });
  const chart = new ChartKeys(await loadChart({ path, digest: digestOf(files) }));
  return keys.map((key) => ["has", "reads", "mayRead"].find((verb) => chart[verb](key.split("."))) ?? "never");
}

test.each([
  ["{{ .Values.a.b }}", "has"],
  ["{{ .Values.a.c }}", "never"],
  ["{{/* .Values.a.b */}}", "never"],
  ["{{ if .Values.a }}{{ .b }}{{ end }}", "never"],
  ["{{- with .Values.a -}}{{ if true }}{{ .b }}{{ end }}{{ end }}", "has"],
  ["{{ with .Values.a }}{{ else }}{{ .b }}{{ end }}", "never"],
  ["{{ with .Values.a }}{{ with .c }}{{ else }}{{ .b }}{{ end }}{{ end }}", "has"],
  ["{{ with .Values.c }}{{ else with .Values.a }}{{ .b }}{{ end }}", "has"],
  ["{{ with .Values.a }}{{ end }}{{ .b }}", "never"],
  ["{{ with .Values.c }}{{ $.Values.a.b }}{{ end }}", "has"],
  ["{{ $x := .Values.c | default .Values.a }}{{ $x.b }}", "has"],
  ["{{ $x := .Values.a }}{{ if true }}{{ $x := .Values.c }}{{ end }}{{ $x.b }}", "has"],
  ["{{ ((.Values).a).b }}", "has"],
  ['{{ printf "{{%s}}" .Values.a.b }}', "has"],
  ['{{ include "password" (list "a.b") }}', "reads"],
  ['{{ index .Values "a" "b" }}', "has"],
  ['{{ dig "a" "b" false .Values }}', "has"],
  ['{{ .Values.a | dig "b" 1 }}', "has"],
  ['{{ if hasKey .Values.a "b" }}{{ end }}', "has"],
  ['{{ if hasKey .Values.a "c" }}{{ end }}', "never"],
  ['{{ define "x" }}{{ .context.Values.a.b }}{{ end }}', "has"],
  ["{{ toYaml .Values.a | nindent 2 }}", "reads"],
  ["{{ with .Values.a }}{{ toYaml . }}{{ end }}", "reads"],
  ["{{ range $key, $value := .Values.a }}{{ $key }}{{ end }}", "reads"],
  ["{{ (index .Values $name).b }}", "reads"],
  ['{{ include "x" .Values.a }}{{ define "x" }}{{ .b }}{{ end }}', "reads"],
  ['{{ include "x" (dict "own" .Values.a) }}', "mayRead"],
  ["{{ $_ := merge $other .Values.a }}", "mayRead"],
  ["{{ index .Values.a $name }}", "mayRead"],
  ['{{ include "x" (dict "Values" .Values) }}{{ define "x" }}{{ .b }}{{ end }}', "never"],
  ["{{ toYaml .Values | sha256sum }}", "never"],
  [`{{ ${"(".repeat(100_000)}.Values.a.b${")".repeat(100_000)} }}`, "has"],
])("case %#", async (template, verdict) => {
  expect(await verdicts({ "templates/a.yaml": template }, "a.b")).toEqual([verdict]);
});

test("a subchart reads below its alias, and a library where it is called", async () => {
  const files = {
    "Chart.yaml": metadata("web", "dependencies: [{ name: db, alias: store, condition: 'x.on, y.on', tags: [data] }]"),
    "templates/a.yaml": '{{ include "lib.name" . }}',
    "charts/db/Chart.yaml": metadata("db"),
    "charts/db/templates/a.yaml": "{{ .Values.size }}{{ .Values.global.zone }}",
    "charts/lib/Chart.yaml": metadata("lib"),
    "charts/lib/templates/_a.tpl":
      '{{ define "lib.name" }}{{ .Values.name }}{{ end }}{{ define "lib.other" }}{{ .Values.other }}{{ end }}',
  };
  const had = ["store.size", "global.zone", "name", "y.on", "tags.data"];
  expect(await verdicts(files, ...had)).toEqual(had.map(() => "has"));
  expect(await verdicts(files, "size", "db.size", "store.name", "other")).toEqual(Array(4).fill("never"));
});

test("the texts that a chart gives to tpl are code too", async () => {
  const files = {
    "values.yaml": 'url: "{{ .Values.host }}"',
    "templates/a.yaml": '{{ tpl (.Files.Get "files/a.conf") . }}',
    "files/a.conf": "{{ .Values.port }}",
    "README.md": "{{ .Values.old }}",
  };
  expect(await verdicts(files, "host", "port", "old")).toEqual(["has", "has", "never"]);
});
