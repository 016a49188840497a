import type { Chart } from "../helm/chart.ts";
import { toJson } from "../value/tree.ts";
import type { JsonObject } from "../value/value.ts";
import { inputsOf } from "./change/inputs.ts";
import { type Context, knownText, type Target } from "./context.ts";
import { DEFINES_A_KIND, defines, definitionIn, groupOf, namesKind, nearestFirst } from "./crd-catalogue.ts";
import { headOf, manifestOf } from "./manifest/read-manifest.ts";
import { findChart } from "./release/find-chart.ts";
import { renderedAsWritten } from "./release/open-inquiry.ts";

/** The definition of a kind that one of these resources installs: as a manifest, in a chart's crds/, or from its templates. */
export async function installedDefinition(
  targets: readonly Target[],
  apiVersion: string,
  kind: string,
  rootFolder: string,
  context: Context,
): Promise<JsonObject | undefined> {
  const nearest = nearestFirst(targets, ({ resource }) => resource.rootFolder, rootFolder);
  for (const { resource } of nearest.filter((target) => target.resource.type !== "helm_release")) {
    const text = knownText(resource.arguments.get("yaml_body")?.value);
    const mayDefine = text === undefined || (DEFINES_A_KIND.test(text) && namesKind(text, kind));
    const manifest = mayDefine ? manifestOf(resource) : undefined;
    const definition = manifest && DEFINES_A_KIND.test(headOf(manifest).kind ?? "") ? toJson(manifest) : undefined;
    if (defines(definition, apiVersion, kind)) return definition;
  }
  const all = nearest.filter(({ resource }) => resource.type === "helm_release");
  const releases = [
    ...new Map(all.toReversed().map((target) => [inputsOf(target.resource), target])).values(),
  ].reverse();
  const charts = await Promise.all(releases.map((target) => findChart(target, context)));
  for (const [index, target] of releases.entries()) {
    const chart = charts[index]?.found;
    const shipped = chart?.crd(groupOf(apiVersion), kind);
    if (defines(shipped, apiVersion, kind)) return shipped;
    if (!chart || !definingTemplates(chart).some((text) => namesKind(text, kind) || text.includes(".Files"))) continue;
    const inquiry = await renderedAsWritten(target, context);
    const rendered = "trial" in inquiry && definitionIn(inquiry.trial.objects ?? [], apiVersion, kind);
    if (rendered) return rendered;
  }
  return undefined;
}

const definingByChart = new WeakMap<Chart, readonly string[]>();

function definingTemplates(chart: Chart): readonly string[] {
  const texts =
    definingByChart.get(chart) ??
    [...chart.templates().values()].filter((text) => DEFINES_A_KIND.test(text) || /\.Files.*crd/i.test(text));
  definingByChart.set(chart, texts);
  return texts;
}
