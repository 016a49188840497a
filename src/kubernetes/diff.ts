import { structuredPatch } from "diff";
import { dump } from "js-yaml";
import type { FieldChange, ObjectChange, ResourceChange } from "../report/report.ts";
import { maskedObject } from "../secrets/markers.ts";
import { jsonText } from "../value/path.ts";
import type { Json, JsonObject } from "../value/value.ts";
import { type Difference, differences } from "./differences.ts";
import { keyingOf, nameOf, namespaceOf } from "./object-keys.ts";

const VERSION_LABELS = ["helm.sh/chart", "app.kubernetes.io/version", "chart", "version"];
const CHECKSUM = /checksum|(?:^|[^a-z])(?:hash|sha\d*(?:sum)?)(?:$|[^a-z])/i;
/** Beyond this many changed lines, both texts are given whole: finding the changes takes quadratic time. */
const MOST_CHANGED_LINES = 2000;

type Fold = keyof ResourceChange["folded"];
type Objects = readonly JsonObject[];

/**
 * `again` holds a second render of each side. What differs between two renders of one side is random.
 * A secret that its place gives away has a marker in the result.
 */
export function diffObjects(
  before: Objects,
  after: Objects,
  again: { before?: Objects; after?: Objects } = {},
): Pick<ResourceChange, "objects" | "folded"> {
  const keyed = keyingOf([...before, ...after]);
  const [old, oldAgain] = [keyed(before, again.before), keyed(again.before ?? [], before)];
  const [now, nowAgain] = [keyed(after, again.after), keyed(again.after ?? [], after)];
  const folded = { versionLabels: 0, checksums: 0, random: 0 };
  const objects: ObjectChange[] = [];
  for (const [key, object] of new Map([...old, ...now])) {
    const [was, is] = [old.get(key), now.get(key)];
    if (!was || !is) {
      objects.push({ change: was ? "removed" : "added", ...identityOf(object), fields: [] });
      continue;
    }
    if (differences(was, is).length === 0) continue;
    const random = new Set([...randomLabels(was, oldAgain.get(key)), ...randomLabels(is, nowAgain.get(key))]);
    const fields: FieldChange[] = [];
    for (const difference of differences(maskedObject(was), maskedObject(is))) {
      const fold = foldOf(difference, random);
      if (fold) folded[fold] += 1;
      else fields.push(describe(difference));
    }
    if (fields.length > 0) objects.push({ change: "changed", ...identityOf(object), fields });
  }
  return { objects, folded };
}

function identityOf(object: JsonObject): Pick<ObjectChange, "kind" | "name" | "namespace"> {
  return { kind: jsonText(object.kind) ?? "", name: nameOf(object), namespace: namespaceOf(object) || null };
}

function randomLabels(object: JsonObject, again: JsonObject | undefined): string[] {
  return again ? differences(object, again).map(({ label }) => label) : [];
}

function foldOf({ label, path, before, after }: Difference, random: ReadonlySet<string>): Fold | undefined {
  if (before === undefined || after === undefined) return undefined;
  if (random.has(label)) return "random";
  const [owner, map, key] = path.slice(-3);
  if (owner !== "metadata" || typeof key !== "string") return undefined;
  if (map === "labels" && VERSION_LABELS.includes(key)) return "versionLabels";
  return map === "annotations" && (CHECKSUM.test(key) || /^[\da-f]{64}$/.test(String(after))) ? "checksums" : undefined;
}

function describe({ label, before, after }: Difference): FieldChange {
  const show = (side: Json | undefined) => (side === undefined ? null : toYaml(side));
  const whole = { path: label, before: show(before), after: show(after) };
  if (whole.before === null || whole.after === null) return whole;
  const isText = typeof before === "string" && typeof after === "string" && `${before}${after}`.includes("\n");
  if (isText) return { ...whole, ...changedLines(before, after) };
  return Array.isArray(before) && Array.isArray(after)
    ? { ...whole, ...changedLines(whole.before, whole.after) }
    : whole;
}

/** Each side's changed lines with a little context, and `...` for each gap. */
function changedLines(before: string, after: string): { before: string; after: string } | undefined {
  const patch = structuredPatch("", "", `${before}\n`, `${after}\n`, "", "", {
    context: 2,
    maxEditLength: MOST_CHANGED_LINES,
  });
  if (!patch?.hunks.length) return undefined;
  const without = (sign: string) =>
    patch.hunks.map(({ lines }) => lines.flatMap((line) => (line.startsWith(sign) ? [] : line.slice(1))).join("\n"));
  return { before: without("+").join("\n...\n"), after: without("-").join("\n...\n") };
}

function toYaml(json: Json): string {
  return dump(json, { lineWidth: -1, noRefs: true }).trimEnd();
}
