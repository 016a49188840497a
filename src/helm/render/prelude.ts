import type { Json, Path } from "../../value/value.ts";
import type { ChartNode } from "../chart-node.ts";
import { HELMIGNORE, isLeftOut, readHelmignore } from "../helmignore.ts";

/** The key of the values under which the prelude finds its orders. No template of the chart sees it. */
export const ORDERS_KEY = "helmproof prelude";

/** Helm 3.17.1 to 3.19.4. */
const USUAL_VERSION = "^v?3[.](17[.][1-9]|18[.]|19[.][0-4]([^0-9]|$))";

/** One with no `value` takes the key away. */
export interface Correction {
  readonly path: Path;
  readonly value?: Json;
}

export interface Orders {
  readonly name: string;
  readonly namespace: string;
  /** How many APIs the command line names. Helm puts its own before them, and charts are then shown only these. */
  readonly apiCount?: number;
  /** What makes the merged values those of the provider's Helm, if the helm that runs merges as helmproof's own copy. */
  readonly fromUsual: readonly Correction[];
  /** The same for any other helm. */
  readonly fromOther: readonly Correction[];
  readonly integers: readonly { readonly path: Path; readonly digits: string }[];
}

/**
 * A template that runs before the chart's own, which all share its `.Release` and the maps of its `.Values`. It sets what
 * helm otherwise takes only on its command line, where every user of the machine can read it. A list cannot be changed
 * in place, so each one around an edit is made anew. Nor can `.Capabilities`, so each chart gets a map in its place.
 * `slice` keeps the type of the list of APIs, and with it the method `Has`.
 */
export const PRELUDE = `
{{- define "${ORDERS_KEY}" }}
  {{- $_ := set .chart "Capabilities" .capabilities }}
  {{- range .chart.Subcharts }}
    {{- template "${ORDERS_KEY}" dict "chart" . "capabilities" $.capabilities }}
  {{- end }}
{{- end }}
{{- $orders := get .Values "${ORDERS_KEY}" }}
{{- $_ := unset .Values "${ORDERS_KEY}" }}
{{- $_ = set .Release "Revision" (ternary 2 1 .Release.IsUpgrade) }}
{{- $_ = set .Release "Name" $orders.name }}
{{- $_ = set .Release "Namespace" $orders.namespace }}
{{- with $orders.apiCount }}
  {{- $own := $.Capabilities }}
  {{- $text := $own.KubeVersion.Version }}
  {{- $version := dict "Version" $text "GitVersion" $text "String" $text }}
  {{- $_ = set $version "Major" $own.KubeVersion.Major }}
  {{- $_ = set $version "Minor" $own.KubeVersion.Minor }}
  {{- $apis := slice $own.APIVersions (sub (len $own.APIVersions) .) }}
  {{- $shown := dict "KubeVersion" $version "APIVersions" $apis "HelmVersion" $own.HelmVersion }}
  {{- template "${ORDERS_KEY}" dict "chart" $ "capabilities" $shown }}
{{- end }}
{{- $isUsual := regexMatch "${USUAL_VERSION}" .Capabilities.HelmVersion.Version }}
{{- range $edit := concat (ternary $orders.fromUsual $orders.fromOther $isUsual) $orders.integers }}
  {{- $value := $.Values }}
  {{- $holders := list }}
  {{- range $step := $edit.path }}
    {{- if and (kindIs "map" $value) (kindIs "string" $step) }}
      {{- $holders = prepend $holders (list $value $step) }}
      {{- $value = get $value $step }}
    {{- else if and (kindIs "slice" $value) (kindIs "float64" $step) (lt (int $step) (len $value)) }}
      {{- $holders = prepend $holders (list $value (int $step)) }}
      {{- $value = index $value (int $step) }}
    {{- else }}
      {{- $holders = list }}
      {{- break }}
    {{- end }}
  {{- end }}
  {{- $value = ternary (int64 $edit.digits) $edit.value (hasKey $edit "digits") }}
  {{- range $holders }}
    {{- $holder := first . }}
    {{- $step := last . }}
    {{- if kindIs "slice" $holder }}
      {{- $value = concat (slice $holder 0 $step) (list $value) (slice $holder (add1 $step)) }}
      {{- continue }}
    {{- else if or (hasKey $edit "digits") (hasKey $edit "value") }}
      {{- $_ = set $holder $step $value }}
    {{- else }}
      {{- $_ = unset $holder $step }}
    {{- end }}
    {{- break }}
  {{- end }}
{{- end -}}
`;

/** Where the prelude goes in the chart. Helm runs the deepest template first. */
export function preludePath(root: ChartNode): string {
  return `templates/helmproof/${"0/".repeat(depthOf(root))}prelude.yaml`;
}

function depthOf({ tree, children }: ChartNode): number {
  const own = [...tree.keys()].filter((path) => path.startsWith("templates/")).map((path) => path.split("/").length);
  return Math.max(0, ...own, ...children.map((child) => depthOf(child) + 2));
}

/** Helm applies a folder's .helmignore to the prelude too. Where that would leave it out, these are the files to show it. */
export function filesWithoutRules(root: ChartNode): ChartNode["tree"] | undefined {
  const isIgnored = readHelmignore(root.tree.get(HELMIGNORE)?.());
  // Without Chart.yaml, Helm refuses the chart in its own words.
  if (!isIgnored || !isLeftOut(isIgnored, preludePath(root), "file") || isIgnored("Chart.yaml", "file"))
    return undefined;
  return new Map([...root.tree].filter(([path]) => path !== HELMIGNORE && !isLeftOut(isIgnored, path, "file")));
}
