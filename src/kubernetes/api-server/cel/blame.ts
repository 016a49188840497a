import { distinctBy } from "../../../collections.ts";
import { jsonAt, startsWith } from "../../../value/path.ts";
import type { Json, Path } from "../../../value/value.ts";
import { type CelRule, type Schema, schemaAt } from "../../schema/schema.ts";
import { changeIn } from "./correlation.ts";
import type { RuleBudget } from "./outcome.ts";

/** A part of an object, with what it was before an update. */
export interface Part {
  readonly json: Json;
  readonly old: Json | undefined;
  readonly schema: Schema;
  readonly path: Path;
}

const MOST_READS = 200;

/** Each place once, as late as it was read, and none that was only passed on the way to another. */
export function distinctReads(reads: readonly Path[]): Path[] {
  const latest = distinctBy(reads.slice(-10 * MOST_READS).reverse(), (path) => JSON.stringify(path));
  const paths = latest.slice(0, MOST_READS).reverse();
  return paths.filter((path) => !paths.some((other) => other.length > path.length && startsWith(other, path)));
}

/**
 * The field that says most about a broken rule: one that the update changes, else the one that the rule or its message
 * names, else the last that it read, which settled it. A default has no line, so the field is one that `written` has.
 */
export function tellingField(
  rule: CelRule,
  reads: readonly Path[],
  part: Part,
  written: Json,
  budget: RuleBudget,
): Path {
  const isWritten = (path: Path) => jsonAt(written, path) !== undefined;
  const changed = part.old === undefined ? [] : reads.flatMap((path) => changeAt(path, part, budget));
  const candidates = (changed.length > 0 ? changed : reads).filter(isWritten);
  const named = [...part.path, ...stepsOf(rule.fieldPath ?? "")];
  const words = rule.message?.match(/[\w-]+/g)?.slice(0, MOST_READS) ?? [];
  const field =
    candidates.findLast((path) => rule.fieldPath && startsWith(path, named)) ??
    (rule.fieldPath && changed.length === 0 && isWritten(named) ? named : undefined) ??
    words.map((word) => candidates.findLast((path) => path.at(-1) === word)).find((path) => path) ??
    candidates.at(-1) ??
    changed.at(-1) ??
    (rule.fieldPath ? named : (reads.at(-1) ?? part.path));
  return field.slice(0, field.findLastIndex((_, at) => isWritten(field.slice(0, at + 1))) + 1);
}

function changeAt(path: Path, { json, old, schema, path: top }: Part, budget: RuleBudget): Path[] {
  const steps = path.slice(top.length);
  const inner = schemaAt(schema, steps) ?? {};
  const change = changeIn(jsonAt(json, steps), jsonAt(old, steps), inner, budget);
  return change ? [[...path, ...change]] : [];
}

/** Such as `.limits['max.size']`. */
function stepsOf(fieldPath: string): string[] {
  return Array.from(fieldPath.matchAll(/\.([^.[]+)|\['([^']*)'\]/g), ([, name, quoted = ""]) => name ?? quoted);
}
