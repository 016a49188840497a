// What the provider asks of a manifest, whatever its schema.
import { valueAt } from "../../value/tree.ts";
import { hasMarker } from "../../value/unknown.ts";
import type { Mapping, Path, Value } from "../../value/value.ts";
import { missingField, wrongType } from "../api-server/shape.ts";
import type { Problem } from "../problem.ts";
import type { KindSchema } from "../schema/schema.ts";

/** The provider deletes these from the server's reply. */
const SERVER_FIELDS = ["uid", "creationTimestamp", "resourceVersion", "generation", "selfLink", "managedFields"];

export function checkTopLevel(manifest: Mapping): Problem[] {
  const problems = ["apiVersion", "kind"].flatMap((name) => {
    const value = valueAt(manifest, [name]);
    if (isMissing(manifest, name)) return [missingField([name], { type: "string" })];
    return !value || value.kind === "string" || value.kind === "unknown" ? [] : [wrongType([name], { type: "string" })];
  });
  if (isMissing(manifest, "metadata")) problems.push(missingField(["metadata"], { type: "object" }));
  if (manifest.entries.has("status")) problems.push(forbidden(["status"], "no status in a manifest"));
  return problems;
}

export function checkMetadata(
  manifest: Mapping,
  kind: KindSchema | undefined,
  computed: ReadonlySet<string>,
): Problem[] {
  const metadata = valueAt(manifest, ["metadata"]);
  if (!metadata || !("entries" in metadata)) return [];
  const problems = SERVER_FIELDS.filter((name) => isGiven(valueAt(metadata, [name])))
    .filter((name) => !computed.has(`.metadata.${name}`) && !computed.has(".metadata"))
    .map((name) => forbidden(["metadata", name], `no ${name} in a manifest, as the server sets it`));
  const path = ["metadata", "namespace"];
  if (kind?.namespaced && isMissing(metadata, "namespace"))
    problems.push(missingField(path, { type: "string" }, "a namespace"));
  if (kind && !kind.namespaced && isGiven(valueAt(manifest, path))) {
    problems.push(forbidden(path, "no namespace on a cluster-scoped kind"));
  }
  return problems;
}

export function isGiven(value: Value | undefined): boolean {
  return value !== undefined && value.kind !== "null" && value.kind !== "unknown";
}

function isMissing(mapping: Mapping, name: string): boolean {
  const value = valueAt(mapping, [name]);
  if (!value) return ![...mapping.entries.keys()].some(hasMarker);
  return value.kind === "null" || (value.kind === "string" && value.value === "");
}

function forbidden(path: Path, needs: string): Problem {
  return { code: "forbidden-field", outcome: "fails", path, needs };
}
