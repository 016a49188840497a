import { isDeepStrictEqual } from "node:util";
import type { Chart } from "../../helm/chart.ts";
import { installed } from "../../helm/coalesce.ts";
import { unlessPastLimit } from "../../limits.ts";
import { say } from "../../report/phrase.ts";
import type { JourneyRow } from "../../report/report.ts";
import type { EmbeddedHelm } from "../../terraform/provider-table.ts";
import { excerpt } from "../../value/excerpt.ts";
import { formatPath, isJsonObject, jsonAt } from "../../value/path.ts";
import { isEmpty } from "../../value/shape.ts";
import { fromJson, valueAt, withValueAt } from "../../value/tree.ts";
import type { Json, JsonObject, Path, Value } from "../../value/value.ts";
import { effectOf } from "../differences.ts";
import { countOf, type Failure } from "../model.ts";
import { maskedValuesOf } from "../secrets.ts";
import { argumentFailure, writtenAt } from "../stages/arguments.ts";
import { deployedBase, doubtAboutBase } from "../stages/update.ts";
import { isSet } from "../target.ts";
import { hasOpenValues } from "./arguments.ts";
import type { Installed, Installer } from "./install.ts";

/** From the values that the provider gives to those that render the chart as Helm's upgrade does. */
export type Carry = (values: Value) => Value;

/** What an upgrade takes over from the last release. Undefined if that is nothing. */
export async function carryOf(installer: Installer, written: Value): Promise<Carry | undefined> {
  const { target, base, release, chart } = installer;
  if (!base || isSet(target.resource, "reset_values") || !(release.reusesValues || isEmpty(written))) return undefined;
  // The base's secrets are no part of this revision, so nothing here would hide them.
  const [old, oldChart] = [unlessPastLimit(() => maskedValuesOf(base)), await base.chart?.()];
  if (!old || !oldChart) return undefined;
  if (!release.reusesValues) return isEmpty(old) || hasOpenValues(release) ? undefined : (values) => over(values, old);
  if (oldChart.files.digest === chart.files.digest) return (values) => over(values, old);
  const [helm] = release.helms;
  const defaults = installed(oldChart.root, old, helm).values;
  return (values) => withDefaults(over(values, old), defaults, chart, helm);
}

/** A null takes away nothing that the last release had, since its values are the defaults too. */
function over(values: Value, old: Value): Value {
  if (!("entries" in values) || !("entries" in old)) return values.kind === "null" ? old : values;
  const entries = new Map(values.entries);
  for (const [key, was] of old.entries) {
    const is = entries.get(key);
    entries.set(key, is ? { ...is, value: over(is.value, was.value) } : was);
  }
  return { ...values, entries };
}

/** Values with which the chart sees what it would with other defaults in its values.yaml. */
function withDefaults(values: Value, defaults: JsonObject, { root }: Chart, helm: EmbeddedHelm): Value {
  const correct = (tree: Value, found: Json | undefined, wanted: Json | undefined, path: Path): Value => {
    if (isDeepStrictEqual(found, wanted)) return tree;
    if (!isJsonObject(found) || !isJsonObject(wanted))
      return withValueAt(tree, path, fromJson(wanted ?? null, values.origin));
    return Object.keys({ ...found, ...wanted }).reduce(
      (each, key) => correct(each, jsonAt(found, [key]), jsonAt(wanted, [key]), [...path, key]),
      tree,
    );
  };
  const [found, wanted] = [root, { ...root, values: () => defaults }].map(
    (node) => installed(node, values, helm).values,
  );
  return correct(values, found, wanted, []);
}

/**
 * The failures of an upgrade that reuses values, given the same upgrade without them. What only the reuse brings about is
 * one failure at the argument. `mayBeSilent` asks also for a difference in the objects.
 */
export async function reuseFailures(
  installer: Installer,
  values: Value,
  reused: Installed,
  fresh: Installed,
  mayBeSilent: boolean,
): Promise<readonly Failure[]> {
  const { target, base, release } = installer;
  const shared = reused.failures.filter((each) => countOf(fresh, each) > 0);
  const own = reused.failures.find((each) => !each.isSilent && countOf(fresh, each) === 0);
  const deployed = await deployedBase(base);
  if (!deployed) return reused.failures;
  const argument = release.reusesValues ? target.resource.arguments.get("reuse_values")?.value : undefined;
  const span = argument ? writtenAt(argument, target) : target.resource.block.header;
  const problem = {
    code: "reused-values",
    kept: deployed.values && firstRemoved(deployed.values, values),
    isAsked: release.reusesValues,
  } as const;
  if (own) {
    const doubt = doubtAboutBase(target, deployed) ?? say`it depends on the values that earlier releases have left`;
    return [...shared, { ...argumentFailure(problem, span, { refusal: own.refusal, doubt }), stage: "update" }];
  }
  const refusal = mayBeSilent && reused.objects && !hasOpenValues(release) ? await contrast(reused, fresh) : undefined;
  if (!refusal) return shared;
  return [...shared, { ...argumentFailure(problem, span, { refusal, isSilent: true }), stage: "update" }];
}

/** What a new release of the same code would do otherwise, if anything. */
async function contrast(reused: Installed, fresh: Installed): Promise<JourneyRow | undefined> {
  const label = "A new release would";
  const stop = fresh.failures.find(({ isSilent }) => !isSilent);
  if (!fresh.objects) return stop && { label, text: stop.refusal ? say`fail: ${stop.refusal.text}` : say`not render` };
  const [difference] = await effectOf(reused, fresh);
  if (!difference) return undefined;
  const { kind, name, path } = difference;
  const field = path.length > 0 ? say`${excerpt(formatPath(path))} of ` : [];
  return { label, text: say`differ in ${field}${kind} ${excerpt(name)}` };
}

function firstRemoved(was: Value, is: Value, path: Path = []): Path | undefined {
  if (!("entries" in was) || !("entries" in is)) return is.kind === "null" && was.kind !== "null" ? path : undefined;
  for (const [key, { value }] of was.entries) {
    const kept = valueAt(is, [key]);
    const removed = kept ? firstRemoved(value, kept, [...path, key]) : [...path, key];
    if (removed) return removed;
  }
  return undefined;
}
