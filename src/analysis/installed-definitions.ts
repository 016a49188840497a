import { toJson } from "../value/tree.ts";
import type { JsonObject } from "../value/value.ts";
import type { Context, Target } from "./context.ts";
import { DEFINES_A_KIND, defines, definitionIn, groupOf, namesKind, nearestFirst } from "./crd-catalogue.ts";
import { headOf, manifestOf } from "./manifest/read-manifest.ts";
import { renderedAsWritten } from "./release/check-release.ts";
import { findChart } from "./release/find-chart.ts";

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
    const manifest = manifestOf(resource);
    const definition = manifest && DEFINES_A_KIND.test(headOf(manifest).kind ?? "") ? toJson(manifest) : undefined;
    if (defines(definition, apiVersion, kind)) return definition;
  }
  const releases = nearest.filter(({ resource }) => resource.type === "helm_release");
  const charts = await Promise.all(releases.map((target) => findChart(target, context)));
  for (const [index, target] of releases.entries()) {
    const chart = charts[index]?.found;
    const shipped = chart?.crd(groupOf(apiVersion), kind);
    if (defines(shipped, apiVersion, kind)) return shipped;
    if (
      !chart ||
      ![...chart.templates().values()].some(
        (text) => DEFINES_A_KIND.test(text) && (namesKind(text, kind) || text.includes(".Files")),
      )
    )
      continue;
    const inquiry = await renderedAsWritten(target, context);
    const rendered = "trial" in inquiry && definitionIn(inquiry.trial.objects ?? [], apiVersion, kind);
    if (rendered) return rendered;
  }
  return undefined;
}
