import type { ErrorObject } from "ajv";
import { jsonAt } from "../../value/path.ts";
import type { Json, JsonObject, Path } from "../../value/value.ts";
import type { SchemaProblem } from "../model.ts";
import { withoutBranches } from "./branches.ts";
import { allowedOf, holdsMarker, keyOf, typesOf } from "./error.ts";
import { needsOf } from "./needs.ts";
import { pointerSteps } from "./pointer.ts";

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
