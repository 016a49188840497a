import { isJsonObject, jsonAt, startsWith } from "../../value/path.ts";
import type { Json, JsonObject, Path } from "../../value/value.ts";
import { REFUSED } from "../api-server/decode.ts";
import { isWhollyUnknown } from "../api-server/shape.ts";
import { isGap, type Problem, problemKey } from "../problem.ts";
import { type Schema, schemaBelow } from "../schema/schema.ts";
import { type Place, problemAt } from "./place.ts";

/** Built-in fields where `{}` selects or allows everything, and no value does not. */
const EMPTY_MEANS_ALL = new Set([
  "networking.v1.NetworkPolicyPeer.namespaceSelector",
  "networking.v1.NetworkPolicySpec.ingress",
  "networking.v1.NetworkPolicySpec.egress",
  "policy.v1.PodDisruptionBudgetSpec.selector",
  "core.v1.PodAffinityTerm.labelSelector",
  "core.v1.PodAffinityTerm.namespaceSelector",
  "core.v1.TopologySpreadConstraint.labelSelector",
]);

/** The server's problems with what is sent. Those that a null causes by being sent as `{}` are laid at that null. */
export function blameNullObjects(
  sent: JsonObject,
  nulls: readonly Place[],
  admit: (object: JsonObject) => Problem[],
): Problem[] {
  const problems = admit(sent);
  if (problems.length === 0 || nulls.length === 0) return [...problems, ...nulls.flatMap(changedMeaning)];

  const admitWithout = (places: readonly Place[]) =>
    admit(places.reduce((json, { path }) => without(json, path), sent));
  const unrelated = new Set(admitWithout(nulls).map(problemKey));
  const caused = new Set(
    problems
      .filter((each) => !isGap(each))
      .map(problemKey)
      .filter((key) => !unrelated.has(key)),
  );
  // A rule may name a null that it merely reads.
  const isIn = (place: Place, { path, rule }: Problem) => !rule && startsWith(path, place.path);
  const guilty = nulls.filter(
    (place) =>
      problems.some((problem) => isIn(place, problem)) ||
      (caused.size > 0 &&
        admitWithout(nulls.filter((other) => other !== place)).some((p) => caused.has(problemKey(p)))),
  );
  const isExplained = (problem: Problem) =>
    guilty.some((place) => isIn(place, problem) || caused.has(problemKey(problem)));
  return [
    ...problems.filter((problem) => !isExplained(problem)),
    ...nulls.flatMap((place) => (guilty.includes(place) ? becomesObject(place, "fails") : changedMeaning(place))),
  ];
}

function changedMeaning(place: Place): Problem[] {
  const field = typeof place.path.at(-1) === "number" ? place.parent : place;
  const isListed = EMPTY_MEANS_ALL.has(`${field?.parent?.schema.name}.${field?.path.at(-1)}`);
  return isListed || place.schema.emptySelectsAll ? [becomesObject(place, "silent")] : [];
}

function becomesObject(place: Place, outcome: Problem["outcome"]): Problem {
  const needs = `the field left out, as {} ${outcome === "fails" ? "is not valid" : "selects everything"} here`;
  return problemAt(place, "null-becomes-object", needs, { outcome, stored: {} });
}

function without<Container extends Json>(json: Container, [step, ...rest]: Path): Container {
  if (step === undefined) return json;
  const change = (inner: Json) => (rest.length > 0 ? without(inner, rest) : REFUSED);
  if (Array.isArray(json))
    return json.map((item, index) => (index === step ? change(item) : item)) as Json as Container;
  if (!isJsonObject(json)) return json;
  const kept = Object.entries(json).filter(([key]) => key !== step || rest.length > 0);
  return Object.fromEntries(kept.map(([key, inner]) => [key, key === step ? change(inner) : inner])) as Container;
}

const IDENTITY = [["apiVersion"], ["kind"], ["metadata", "name"], ["metadata", "namespace"]];

/** In a custom resource, server-side apply turns an object that loses all its fields into a null, and refuses that. */
export function emptiedObjects(before: JsonObject, after: JsonObject, schema: Schema): Problem[] {
  const isReplaced = IDENTITY.some((path) => jsonAt(before, path) !== jsonAt(after, path));
  return isReplaced ? [] : emptiedBelow({ ...before, metadata: null }, after, schema, []);
}

function emptiedBelow(before: Json | undefined, after: Json, schema: Schema, path: Path): Problem[] {
  if (!isJsonObject(before) || !isJsonObject(after) || schema.atomic) return [];
  const entries = Object.entries(after);
  if (entries.length > 0) {
    return entries.flatMap(([key, value]) => {
      const inner = schemaBelow(schema, key) ?? {};
      return emptiedBelow(jsonAt(before, [key]), value, inner, [...path, key]);
    });
  }
  const wasFilled = Object.values(before).some((value) => !isWhollyUnknown(value));
  const keepsADefault = [...(schema.properties?.values() ?? [])].some((inner) => inner.default !== undefined);
  if (!wasFilled || keepsADefault || schema.nullable || schema.default) return [];
  const needs = "the field left out, as an update cannot empty an object";
  return [{ code: "emptied-object", outcome: "fails", path, needs, shapes: ["map"] }];
}
