import type { ErrorObject } from "ajv";
import { isJsonObject, jsonAt } from "../../value/path.ts";
import type { Json } from "../../value/value.ts";
import { allowedOf, holdsMarker, typesOf } from "./error.ts";
import { referredBy } from "./pointer.ts";

/** ajv lists the errors of every branch, and then the error of the keyword that holds them. This keeps what is wrong. */
export function withoutBranches(errors: readonly ErrorObject[], root: Json): ErrorObject[] {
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
