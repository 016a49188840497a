import type { ErrorObject } from "ajv";
import { isJsonObject, jsonAt } from "../../value/path.ts";
import { hasMarker } from "../../value/unknown.ts";
import type { Json, JsonObject, Path } from "../../value/value.ts";
import type { SchemaProblem } from "../model.ts";
import { pointerSteps } from "./hint.ts";
import { needsOf } from "./needs.ts";

/** One problem for each thing that is wrong, and none that an unknown's marker may have caused. */
export function problemsOf(errors: readonly ErrorObject[], values: JsonObject): SchemaProblem[] {
  const problems = withoutBranches(errors)
    .filter((error) => !dependsOnUnknown(error))
    .map((error) => problemOf(error, values));
  const unique = new Map(problems.map((problem) => [JSON.stringify([problem.path, problem.keyword]), problem]));
  return [...unique.values()];
}

/** ajv lists the errors of every branch, and then the error of the keyword that holds the branches. */
function withoutBranches(errors: readonly ErrorObject[]): ErrorObject[] {
  const kept: ErrorObject[] = [];
  for (const error of errors) {
    if (error.propertyName !== undefined) continue;
    if (!["anyOf", "oneOf", "contains", "if"].includes(error.keyword)) {
      kept.push(error);
      continue;
    }
    const inner = kept.splice(kept.findLastIndex((other) => !isBranchOf(error, other)) + 1);
    if (error.keyword === "if") kept.push(...(conditionIsUnknown(error) ? [] : inner));
    else
      kept.push(...(error.keyword === "contains" || error.params.passingSchemas ? [error] : summarise(error, inner)));
  }
  return kept;
}

function isBranchOf(holder: ErrorObject, error: ErrorObject): boolean {
  if (!`${error.instancePath}/`.startsWith(`${holder.instancePath}/`)) return false;
  const branches =
    holder.keyword === "if" ? holder.schemaPath.replace(/if$/, holder.params.failingKeyword) : holder.schemaPath;
  // Past a `$ref`, the path starts again at the definition.
  const isReferred = !error.schemaPath.startsWith("#/") || /^#\/(?:definitions|\$defs)\//.test(error.schemaPath);
  return error.schemaPath.startsWith(`${branches}/`) || isReferred;
}

/** Branches of another type say nothing about a value that fits one branch's type. */
function summarise(holder: ErrorObject, inner: readonly ErrorObject[]): ErrorObject[] {
  const isOwn = (error: ErrorObject, ...keywords: string[]) =>
    error.instancePath === holder.instancePath && keywords.includes(error.keyword);
  const rest = inner.filter((error) => !isOwn(error, "type"));
  if (inner.length > 0 && rest.length === 0) {
    return [{ ...holder, keyword: "type", params: { type: inner.flatMap(typesOf) } }];
  }
  if (rest.length > 0 && rest.every((error) => isOwn(error, "enum", "const"))) {
    return [{ ...holder, keyword: "enum", params: { allowedValues: rest.flatMap(allowedOf) } }];
  }
  const branchOf = ({ schemaPath }: ErrorObject) =>
    schemaPath.startsWith(holder.schemaPath)
      ? schemaPath.slice(holder.schemaPath.length).split("/")[1]
      : schemaPath.split("/")[2];
  return new Set(rest.map(branchOf)).size === 1 ? rest : [holder];
}

function conditionIsUnknown({ schema, data }: ErrorObject): boolean {
  const read = jsonAt(schema as Json, ["properties"]);
  return holdsMarker(isJsonObject(read) ? Object.keys(read).map((key) => jsonAt(data as Json, [key])) : data);
}

function dependsOnUnknown(error: ErrorObject): boolean {
  const { keyword, data } = error;
  const key = keyOf(error);
  if (key !== undefined) return holdsMarker(error.params.missingProperty ? Object.keys(Object(data)) : key);
  // A list is no map, whatever is in it.
  return keyword === "type" && typeof data === "object" ? false : holdsMarker(data);
}

function holdsMarker(data: unknown): boolean {
  return hasMarker(JSON.stringify(data));
}

function problemOf(error: ErrorObject, values: JsonObject): SchemaProblem {
  const key = keyOf(error);
  const path = [...pathOf(error.instancePath, values), ...(key === undefined ? [] : [key])];
  const [types, allowed] = [typesOf(error), allowedOf(error)];
  return { path, keyword: error.keyword, types, allowed, needs: needsOf(error, types, allowed) };
}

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

function pathOf(pointer: string, values: JsonObject): Path {
  const path: (string | number)[] = [];
  for (const step of pointerSteps(pointer)) path.push(Array.isArray(jsonAt(values, path)) ? Number(step) : step);
  return path;
}
