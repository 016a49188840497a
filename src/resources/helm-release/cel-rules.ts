import type { Chart } from "../../helm/chart.ts";
import { codeOfField, valuesReadBy } from "../../helm/templates/code.ts";
import { RuleBudget } from "../../kubernetes/api-server/cel/outcome.ts";
import { checkObject, type Sender } from "../../kubernetes/check-object.ts";
import type { BrokenRule, Problem } from "../../kubernetes/problem.ts";
import type { Schemas } from "../../kubernetes/schemas.ts";
import { isCustom } from "../../kubernetes/served/served.ts";
import { formatPath, jsonAt, keysOf } from "../../value/path.ts";
import { replaceMarkers } from "../../value/unknown.ts";
import type { Path, Value } from "../../value/value.ts";
import type { KubeObject, Subject } from "../model.ts";
import { StoredObjects } from "../stages/stored-objects.ts";
import type { Target } from "../target.ts";
import { unknownsOf } from "./stand-ins.ts";

/** An object, and what it was rendered from. */
interface Rendered {
  readonly object: Pick<KubeObject, "template" | "body">;
  readonly chart: Chart | undefined;
  readonly values: Value | undefined;
}

/** Checks the objects of one render, each against what the base has stored under its name. */
export async function objectChecker(
  target: Target,
  base: Subject | undefined,
  { objects, chart, values }: { objects: readonly KubeObject[]; chart: Chart; values: Value },
  sender: Sender,
): Promise<(object: KubeObject, schemas: Schemas) => Problem[]> {
  const old = base && objects.some(isCustom) ? await StoredObjects.of(target, base) : undefined;
  const budget = new RuleBudget();
  return (object, schemas) => {
    const stored = object.hooks?.length ? undefined : old?.find(object.body);
    const before = stored && { object: stored, chart: old?.base?.chart, values: old?.base?.values };
    return checkObject(object.body, schemas, { sender, stored, budget }).map((problem): Problem => {
      const { rule, code } = problem;
      const sides = [{ object, chart, values }, ...(before && code === "cel-transition" ? [before] : [])];
      if (!rule || !sides.some((side) => readsStandIn(rule, side))) return problem;
      const needs = `the CEL rule at ${formatPath(rule.at) || "the top"}, as it reads a value that is known only at apply`;
      return { code: "rule-not-run", outcome: "silent", path: [], needs };
    });
  };
}

/** A rule sees an unknown only by its marker. One that stands in as a number, or that the chart converts, shows none. */
function readsStandIn({ reads, at }: BrokenRule, { object, chart, values }: Rendered): boolean {
  if (!chart || !values) return false;
  const text = JSON.stringify(object.body);
  const unseen = unknownsOf(values).filter(({ value }) => {
    const markers: string[] = value.kind === "unknown" ? [value.marker] : [];
    if (value.kind === "string") replaceMarkers(value.value, (marker) => String(markers.push(marker)));
    return !markers.every((marker) => text.includes(marker));
  });
  if (unseen.length === 0) return false;
  const places = (reads.length > 0 ? reads : [at]).flatMap((path) => placesIn(object, path));
  const distinct = new Map(places.map((path) => [String(keysOf(path)), path]));
  const mayRead = valuesReadBy(
    [...distinct.values()].map((path) => codeOfField(chart, object.template, path)).join("\n"),
  );
  return unseen.some(({ path }) => mayRead(path));
}

/** A rule that compares a map or a list reads all that is in it. */
function placesIn(object: Rendered["object"], path: Path): Path[] {
  const json = jsonAt(object.body, path);
  const steps =
    typeof json === "object" && json !== null ? (Array.isArray(json) ? json.keys() : Object.keys(json)) : [];
  return [path, ...[...steps].flatMap((step) => placesIn(object, [...path, step]))];
}
