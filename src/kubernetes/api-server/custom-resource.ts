import { isDeepStrictEqual } from "node:util";
import { groupBy } from "../../collections.ts";
import { isJsonObject, jsonAt } from "../../value/path.ts";
import type { Json, JsonObject, Path } from "../../value/value.ts";
import type { Problem } from "../problem.ts";
import type { KindSchema, Schema } from "../schema/schema.ts";
import { isUnchangedAt } from "./cel/correlation.ts";
import { RuleBudget } from "./cel/outcome.ts";
import { checkRules } from "./cel/rules.ts";
import { checkConstraints } from "./constraints.ts";
import { REFUSED } from "./decode.ts";
import { prune } from "./prune.ts";

/** What a CRD's rules need beside the object. */
export interface Circumstances {
  /** Present for an update. */
  readonly stored?: StoredObject;
  /** Shared by the objects of one resource. */
  readonly budget?: RuleBudget;
}

/** What the cluster holds under an object's name. */
export interface StoredObject {
  readonly body: JsonObject;
  /** False where it may hold more or other fields than the body shows. */
  readonly isExact: boolean;
  /** From Kubernetes 1.30, an update may keep a value that a newer rule refuses. */
  readonly ratchets: boolean;
}

export function checkCustomResource(object: JsonObject, kind: KindSchema, circumstances: Circumstances): Problem[] {
  const { schema, custom } = kind;
  const { stored, budget = new RuleBudget() } = circumstances;
  const { status: _, ...withoutStatus } = object;
  const dropped: Problem[] = [];
  const pruned = prune(custom?.hasStatusSubresource ? withoutStatus : object, schema, [], dropped);
  const refused = checkConstraints(pruned, schema, []);
  // The server runs no rule on an object that lacks a field or has one of the wrong type. With the refused values
  // unknown, a rule fails only if it will still fail once they are mended.
  const json = withServerFields(
    withRefused(
      pruned,
      refused.map(({ path }) => path),
    ),
    kind,
    stored !== undefined,
  );
  const old = stored && withServerFields(prune(stored.body, schema, [], []), kind, true);
  const run = { written: object, ratchets: stored?.ratchets === true, isOldInexact: stored?.isExact === false, budget };
  const standing = stored ? inUpdate(refused, pruned, stored, schema) : refused;
  return [...(custom?.prunes ? dropped : []), ...standing, ...checkRules({ json, old, schema, path: [] }, run)];
}

/** A newer CRD may refuse what the cluster holds already. */
function inUpdate(refused: readonly Problem[], json: Json, stored: StoredObject, schema: Schema): readonly Problem[] {
  if (refused.length === 0) return refused;
  const old = prune(stored.body, schema, [], []);
  const isRatcheted = ({ code, path }: Problem): boolean =>
    stored.ratchets &&
    (code === "invalid-value" || code === "missing-field") &&
    isUnchangedAt(code === "missing-field" ? path.slice(0, -1) : path, json, old, schema);
  const isUnsent = isDeepStrictEqual(json, old);
  return refused.flatMap((problem) => (isRatcheted(problem) ? [] : { ...problem, isUnsent }));
}

/** A new object has no status, an old one has what its controller wrote, and a name may be the server's to make up. */
function withServerFields(json: Json, { custom }: KindSchema, isUpdate: boolean): Json {
  if (!isJsonObject(json)) return json;
  const { status, ...rest } = json;
  const kept = (custom?.hasStatusSubresource ? undefined : status) ?? (isUpdate ? REFUSED : undefined);
  const object = kept === undefined ? rest : { ...rest, status: kept };
  return jsonAt(json, ["metadata", "name"]) ? object : withRefused(object, [["metadata", "name"]]);
}

function withRefused(json: Json | undefined, paths: readonly Path[]): Json {
  if (json !== undefined && paths.length === 0) return json;
  if (typeof json !== "object" || json === null || paths.some(({ length }) => length === 0)) return REFUSED;
  const byStep = groupBy(paths, ([step = ""]) => step);
  const below = (step: string | number): Json =>
    withRefused(jsonAt(json, [step]), byStep.get(step)?.map((path) => path.slice(1)) ?? []);
  if (Array.isArray(json)) return json.map((_, index) => below(index));
  const changed = [...byStep.keys()].map((key) => [key, below(key)]);
  return { ...json, ...Object.fromEntries(changed) };
}
