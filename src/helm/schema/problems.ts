import type { ErrorObject } from "ajv";
import { isJsonObject, jsonAt } from "../../value/path.ts";
import { hasMarker } from "../../value/unknown.ts";
import type { Json, JsonObject, Path } from "../../value/value.ts";
import type { SchemaProblem } from "../model.ts";
import { needsOf } from "./needs.ts";
import { pointerSteps, referredBy } from "./pointer.ts";

/** One problem for each thing that is wrong, and none that an unknown's marker may have caused. */
export function problemsOf(errors: readonly ErrorObject[], schema: Json, values: JsonObject): SchemaProblem[] {
  const problems = withoutBranches(errors, schema)
    .filter((error) => !dependsOnUnknown(error))
    .map((error) => problemOf(error, values));
  const unique = new Map(problems.map((problem) => [JSON.stringify([problem.path, problem.keyword]), problem]));
  return [...unique.values()];
}

function dependsOnUnknown(error: ErrorObject): boolean {
  const { keyword, data } = error;
  const key = keyOf(error);
  if (key !== undefined) return holdsMarker(error.params.missingProperty ? Object.keys(Object(data)) : key);
  // A list is no map, whatever is in it.
  return keyword === "type" && typeof data === "object" ? false : holdsMarker(data);
}

function problemOf(error: ErrorObject, values: JsonObject): SchemaProblem {
  const key = keyOf(error);
  const path = [...pathOf(error.instancePath, values), ...(key === undefined ? [] : [key])];
  const [types, allowed] = [typesOf(error), allowedOf(error)];
  return { path, keyword: error.keyword, types, allowed, needs: needsOf(error, types, allowed) };
}

function pathOf(pointer: string, values: JsonObject): Path {
  const path: (string | number)[] = [];
  for (const step of pointerSteps(pointer)) path.push(Array.isArray(jsonAt(values, path)) ? Number(step) : step);
  return path;
}

/** ajv lists the errors of every branch, and then the error of the keyword that holds them. This keeps what is wrong. */
function withoutBranches(errors: readonly ErrorObject[], root: Json): ErrorObject[] {
  const kept: ErrorObject[] = [];
  for (const error of errors.filter(({ propertyName }) => propertyName === undefined)) {
    const branches = branchesOf(error).map((branch) => schemasIn(branch, root));
    const isInner = ({ instancePath, parentSchema }: ErrorObject) =>
      `${instancePath}/`.startsWith(`${error.instancePath}/`) && branches.some((branch) => branch.has(parentSchema));
    const inner = kept.splice(kept.findLastIndex((other) => !isInner(other)) + 1);
    if (error.keyword === "if") kept.push(...(conditionIsUnknown(error) ? [] : inner));
    else if (error.keyword === "anyOf" || error.params.passingSchemas === null)
      kept.push(...choose(error, inner, branches));
    else kept.push(error);
  }
  return kept;
}

function branchesOf({ keyword, parentSchema, params }: ErrorObject): Json[] {
  if (keyword === "if") return [parentSchema?.[params.failingKeyword]];
  return ["anyOf", "oneOf", "contains"].includes(keyword) ? [parentSchema?.[keyword]].flat() : [];
}

/** Everything in a branch or referred to from it. An error's own `schemaPath` starts anew at each `$ref`. */
function schemasIn(branch: Json, root: Json): ReadonlySet<unknown> {
  const found = new Set<Json | undefined>([branch]);
  for (const json of found) {
    if (typeof json !== "object" || json === null) continue;
    for (const inner of Object.values(json)) found.add(inner);
    found.add(referredBy(jsonAt(json, ["$ref"]), root));
  }
  return found;
}

/** No branch fits. If the value has the type of just one, that one was meant. */
function choose(holder: ErrorObject, inner: ErrorObject[], branches: readonly ReadonlySet<unknown>[]): ErrorObject[] {
  const isOwn = (error: ErrorObject, ...keywords: string[]) =>
    error.instancePath === holder.instancePath && keywords.includes(error.keyword);
  const rest = inner.filter((error) => !isOwn(error, "type"));
  if (inner.length === 0) return [holder];
  if (rest.length === 0) return [{ ...holder, keyword: "type", params: { type: inner.flatMap(typesOf) } }];
  if (rest.every((error) => isOwn(error, "enum", "const"))) {
    return [{ ...holder, keyword: "enum", params: { allowedValues: rest.flatMap(allowedOf) } }];
  }
  return branches.some((branch) => rest.every(({ parentSchema }) => branch.has(parentSchema))) ? rest : [holder];
}

function conditionIsUnknown({ schema, data }: ErrorObject): boolean {
  const read = jsonAt(schema as Json, ["properties"]);
  return holdsMarker(isJsonObject(read) ? Object.keys(read).map((key) => jsonAt(data as Json, [key])) : data);
}

/** The key that is missing or not allowed, if the error is about one. */
function keyOf({ params }: ErrorObject): string | undefined {
  return params.missingProperty ?? params.additionalProperty ?? params.unevaluatedProperty ?? params.propertyName;
}

function typesOf({ keyword, params }: ErrorObject): string[] {
  return keyword === "type" ? [...new Set(String(params.type).split(","))] : [];
}

function allowedOf({ keyword, params, parentSchema }: ErrorObject): unknown[] {
  if (keyword === "additionalProperties") return Object.keys(parentSchema?.properties ?? {});
  return keyword === "const" ? [params.allowedValue] : (params.allowedValues ?? []);
}

function holdsMarker(data: unknown): boolean {
  return hasMarker(JSON.stringify(data));
}
