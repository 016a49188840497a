// Maps to which the server adds entries. Its reply then differs from the plan, unless the map is computed.
import { valueAt } from "../../value/tree.ts";
import type { Mapping } from "../../value/value.ts";
import type { Problem } from "../problem.ts";
import { isGiven } from "./envelope.ts";

export function checkAdditions(kind: string, manifest: Mapping, computed: ReadonlySet<string>): Problem[] {
  if (kind === "v1/Secret") return checkStringData(manifest, computed);
  if (kind === "v1/Namespace" && !valueAt(manifest, ["metadata", "labels", "kubernetes.io/metadata.name"])) {
    return checkLabels(manifest, ["metadata", "labels"], computed);
  }
  const labelsItsPods = kind === "batch/v1/Job" && !valueAt(manifest, ["spec", "manualSelector"]);
  return labelsItsPods ? checkLabels(manifest, ["spec", "template", "metadata", "labels"], computed) : [];
}

function checkLabels(manifest: Mapping, path: string[], computed: ReadonlySet<string>): Problem[] {
  const isComputed = path.some((_, index) => computed.has(`.${path.slice(0, index + 1).join(".")}`));
  if (isComputed || !isGiven(valueAt(manifest, path))) return [];
  const needs = `${path.join(".")} in computed_fields, as it adds labels of its own`;
  return [{ code: "rewritten", outcome: "fails", path, needs, shapes: ["map"] }];
}

/** The server moves a Secret's `stringData` into its `data`. */
function checkStringData(secret: Mapping, computed: ReadonlySet<string>): Problem[] {
  const [stringData, data] = [valueAt(secret, ["stringData"]), valueAt(secret, ["data"])];
  if (!stringData || !("entries" in stringData)) return [];
  if (![...stringData.entries.values()].some(({ value }) => value.kind !== "null")) return [];
  const changed = isGiven(data) ? ["stringData", "data"] : ["stringData"];
  if (changed.every((name) => computed.has(`.${name}`))) return [];
  const needs = `${changed.join(" and ")} in computed_fields, as it never returns stringData`;
  return [{ code: "write-only", outcome: "fails", path: ["stringData"], needs }];
}
