import { immutableChanges } from "../../kubernetes/immutable.ts";
import { say } from "../../report/phrase.ts";
import { immutableField } from "../../rules/immutable-field.ts";
import type { RuleContext } from "../../rules/rule.ts";
import { replaceWith } from "../../rules/support/meaning.ts";
import { string, written } from "../../value/build.ts";
import { isJsonObject, jsonAt, startsWith } from "../../value/path.ts";
import { type TreeNode, toJson, valueAt, walk } from "../../value/tree.ts";
import type { JsonObject, Path, Value } from "../../value/value.ts";
import { isSet, sceneOf, type Target } from "../context.ts";
import { manifestOf } from "../manifest/read-manifest.ts";
import { canonical, type Fault } from "../outcome.ts";
import type { Inquiry } from "../release/inquiry.ts";
import type { Trial } from "../release/laboratory.ts";
import { renderedAsWritten } from "../release/open-inquiry.ts";
import { findLostKeys } from "../release/unread-keys.ts";
import type { Revision } from "../revision.ts";

const MOST_CAUSES = 6;

interface Move {
  readonly kind: string;
  readonly name: string;
  readonly field: Path;
}

/** The faults that only an update has: a key that the new chart no longer reads, and a field that cannot change. */
export async function updateFaults(before: Target, after: Target, old: Revision, head: Revision): Promise<Fault[]> {
  if (before.resource.enabled === "off" || after.resource.enabled === "off") return [];
  if (after.resource.type !== "helm_release") return isReplaced(before, after) ? [] : manifestMoves(before, after);
  const [was, is] = await Promise.all([renderedAsWritten(before, old.context), renderedAsWritten(after, head.context)]);
  if (!("trial" in was) || !("trial" in is)) return [];
  const lost =
    was.laboratory.chart.files.digest === is.laboratory.chart.files.digest ? [] : await findLostKeys(is, was);
  return [...lost, ...(isReplaced(before, after) ? [] : await releaseMoves(was, is))];
}

function isReplaced({ resource: was }: Target, { resource: is }: Target): boolean {
  const differs = (name: string): boolean => {
    const [left, right] = [was, is].map((resource) => resource.arguments.get(name)?.value);
    return (left && canonical(left)) !== (right && canonical(right));
  };
  const isTriggered = is.block.body.blocks.some(({ body }) =>
    body.attributes.some(({ name }) => name === "replace_triggered_by"),
  );
  return differs("name") || differs("namespace") || isTriggered || isSet(is, "force_new");
}

function movesBetween(before: readonly JsonObject[], after: readonly JsonObject[]): Move[] {
  const identity = (object: JsonObject): string =>
    JSON.stringify([object.kind, jsonAt(object, ["metadata", "name"]), jsonAt(object, ["metadata", "namespace"])]);
  const old = new Map(before.map((object) => [identity(object), object]));
  return after.flatMap((object) => {
    const was = old.get(identity(object));
    return (was ? immutableChanges(was, object) : []).map((field) => ({
      kind: String(object.kind),
      name: String(jsonAt(object, ["metadata", "name"])),
      field,
    }));
  });
}

function bodies({ objects = [] }: Trial): JsonObject[] {
  return objects.filter(({ kind }) => kind !== "CustomResourceDefinition").map(({ body }) => body);
}

function changedLeaves(before: Value, after: Value): TreeNode[] {
  return [...walk(after)].filter(({ path, value }) => {
    const old = valueAt(before, path);
    return !("entries" in value || "items" in value) && (!old || canonical(old) !== canonical(value));
  });
}

function fault(cause: TreeNode, { kind, name, field }: Move, scene: RuleContext): Fault {
  return {
    suspect: immutableField(cause, kind, name, field, scene),
    effect: "fails",
    caveat: say`it holds only where the base is what is deployed`,
  };
}

async function releaseMoves(was: Inquiry, is: Inquiry): Promise<Fault[]> {
  const moves = movesBetween(bodies(was.trial), bodies(is.trial));
  if (moves.length === 0) return [];
  const again = await is.laboratory.render(is.trial.values, is.trial.standIns, true);
  const random = again.ok
    ? movesBetween(bodies(is.trial), bodies({ ...is.trial, objects: again.objects })).map((move) =>
        JSON.stringify(move),
      )
    : [];
  const causes = new Map<string, TreeNode>();
  for (const leaf of changedLeaves(was.trial.values, is.trial.values).slice(0, MOST_CAUSES)) {
    const reverted = await is.attempt({ patches: replaceWith(leaf.path, valueAt(was.trial.values, leaf.path)) });
    const left =
      reverted?.objects && movesBetween(bodies(was.trial), bodies(reverted)).map((move) => JSON.stringify(move));
    for (const key of moves.map((move) => JSON.stringify(move)))
      if (left && !left.includes(key) && !causes.has(key)) causes.set(key, leaf);
  }
  const { resource } = is.scene;
  const chart =
    resource.arguments.get("version")?.value ??
    resource.arguments.get("chart")?.value ??
    string("", written(resource.block.header));
  return moves
    .filter((move) => !random.includes(JSON.stringify(move)))
    .map((move) => fault(causes.get(JSON.stringify(move)) ?? { path: [], value: chart }, move, is.scene));
}

function manifestMoves(before: Target, after: Target): Fault[] {
  const [was, is] = [manifestOf(before.resource), manifestOf(after.resource)];
  const [left, right] = [was && toJson(was), is && toJson(is)];
  if (!was || !is || !isJsonObject(left) || !isJsonObject(right)) return [];
  return movesBetween([left], [right]).map((move) => {
    const cause = changedLeaves(was, is).find(({ path }) => startsWith(path, move.field));
    return fault(
      cause ?? [...walk(is)].findLast(({ path }) => startsWith(move.field, path)) ?? { path: [], value: is },
      move,
      sceneOf(after, is),
    );
  });
}
