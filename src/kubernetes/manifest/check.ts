import { formatPath, jsonMap } from "../../value/path.ts";
import { valueAt, withValueAt } from "../../value/tree.ts";
import { hasMarker } from "../../value/unknown.ts";
import type { JsonObject, Value } from "../../value/value.ts";
import { admit } from "../api-server/admit.ts";
import { RuleBudget } from "../api-server/cel/outcome.ts";
import type { Circumstances, StoredObject } from "../api-server/custom-resource.ts";
import { wrongType } from "../api-server/shape.ts";
import { repeatedKeys } from "../apply-modes.ts";
import { isGap, type Problem, problemKey } from "../problem.ts";
import type { KindSchema, Schema } from "../schema/schema.ts";
import { objectMeta } from "../schema/table.ts";
import type { Schemas } from "../schemas.ts";
import { checkAdditions } from "./additions.ts";
import { convert } from "./convert.ts";
import { checkMetadata, checkTopLevel } from "./envelope.ts";
import { blameNullObjects, emptiedObjects } from "./null-objects.ts";
import { type Conversion, rootPlace } from "./place.ts";

/** Setting `computed_fields` replaces these. */
export const DEFAULT_COMPUTED_FIELDS = ["metadata.annotations", "metadata.labels"];
const FREE_FORM: Schema = {};

export interface ManifestOptions {
  readonly computedFields?: readonly string[];
  /** The manifest that was applied before, if this is an update. */
  readonly previous?: Value;
  /** Present if the cluster holds what that manifest made. */
  readonly stored?: StoredObject;
}

/** What fails, or is not stored as written, when `kubernetes_manifest` plans and applies the value. */
export function checkManifest(manifest: Value, schemas: Schemas, options: ManifestOptions = {}): Problem[] {
  if (manifest.kind === "unknown" || (manifest.kind === "string" && hasMarker(manifest.value))) return [];
  if (!("entries" in manifest)) return [wrongType([], { type: "object" })];
  const topLevel = checkTopLevel(manifest);
  const [apiVersion, kindName] = [knownField(manifest, "apiVersion"), knownField(manifest, "kind")];
  if (!apiVersion || !kindName) return topLevel;

  const kind = schemas.find(apiVersion, kindName);
  const computed = new Set((options.computedFields ?? DEFAULT_COMPUTED_FIELDS).map((path) => `.${path.trim()}`));
  const { sent, conversion } = send(manifest, kind, schemas, computed);
  const isUpdatedInPlace = options.previous && kind?.custom && !isSchemaless(kind);
  const before = isUpdatedInPlace && options.previous && send(options.previous, kind, schemas, computed).sent;
  const isKept = before && before.apiVersion === apiVersion;
  const stored = isKept && options.stored ? { ...options.stored, body: before } : undefined;
  const circumstances = { stored, budget: new RuleBudget() };
  return merge([
    ...topLevel,
    ...checkMetadata(manifest, kind, computed),
    ...checkAdditions(`${apiVersion}/${kindName}`, manifest, computed),
    ...(before && kind ? emptiedObjects(before, sent, kind.schema) : []),
    ...conversion.problems,
    ...blameNullObjects(sent, conversion.nullObjects, (object) => serverProblems(object, kind, schemas, circumstances)),
  ]);
}

function send(manifest: Value, kind: KindSchema | undefined, schemas: Schemas, computedFields: ReadonlySet<string>) {
  const conversion: Conversion = {
    isBuiltIn: kind !== undefined && !kind.custom,
    isNewerThanTable: schemas.isNewerThanTable,
    computedFields,
    problems: [],
    nullObjects: [],
  };
  const schema = providerSchema(kind);
  const keys = "entries" in manifest ? [...manifest.entries.keys()] : [];
  const skipped = keys.filter((key) => key === "status" || (!kind && !schema.properties?.has(key)));
  const checked = skipped.reduce((value, key) => withValueAt(value, [key], undefined), manifest);
  const sent = convert(checked, rootPlace(schema, conversion));
  return { sent: jsonMap(sent), conversion };
}

function isSchemaless({ schema }: KindSchema): boolean {
  return schema.type !== "object" || !schema.properties;
}

/** The provider gives every typed kind the built-in metadata. */
function providerSchema(kind: KindSchema | undefined): Schema {
  if (kind && isSchemaless(kind)) return FREE_FORM;
  const properties = new Map(kind?.schema.properties);
  properties.set("apiVersion", { type: "string" }).set("kind", { type: "string" }).set("metadata", objectMeta());
  properties.delete("status");
  return { ...kind?.schema, type: "object", properties };
}

/** An unknown field that reaches the server is missing from its reply, which fails the apply. */
function serverProblems(
  sent: JsonObject,
  kind: KindSchema | undefined,
  schemas: Schemas,
  circumstances: Circumstances,
): Problem[] {
  const repeated = kind && !kind.custom ? repeatedKeys(sent) : [];
  return [...admit(sent, kind, schemas.isNewerThanTable, circumstances), ...repeated].map((problem) =>
    isGap(problem) ? problem : { ...problem, outcome: "fails" },
  );
}

/** One problem to a path. What the server refuses never gets as far as a reply, and a garbled number is the cause. */
function merge(problems: readonly Problem[]): Problem[] {
  const merged = new Map<string, Problem>();
  for (const problem of problems) {
    const key = problem.rule || isGap(problem) ? problemKey(problem) : formatPath(problem.path);
    const earlier = merged.get(key);
    if (!earlier || earlier.code === "zero-dropped" || earlier.code === "rewritten") merged.set(key, problem);
    else if (earlier.code === "number-text") merged.set(key, { ...earlier, outcome: problem.outcome });
  }
  return [...merged.values()];
}

function knownField(manifest: Value, key: string): string | undefined {
  const value = valueAt(manifest, [key]);
  return value?.kind === "string" && !hasMarker(value.value) ? value.value : undefined;
}
