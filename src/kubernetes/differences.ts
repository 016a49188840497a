import { isDeepStrictEqual } from "node:util";
import { formatPath, isJsonObject, jsonAt } from "../value/path.ts";
import type { Json, Path } from "../value/value.ts";

/** A field that differs between two objects. A side is undefined where the field is absent or null. */
export interface Difference {
  /** An item of a named list is shown by its name: `spec.containers[name=app].image`. */
  readonly label: string;
  /** Its place in the object that has it; in the later one, if both do. */
  readonly path: Path;
  readonly before: Json | undefined;
  readonly after: Json | undefined;
}

type Side = Json | undefined;

export function differences(before: Side, after: Side, label = "", path: Path = []): Difference[] {
  if (before === after || (before ?? after ?? null) === null || isDeepStrictEqual(before, after)) return [];
  if (isJsonObject(before) && isJsonObject(after)) {
    return [...new Set([...Object.keys(before), ...Object.keys(after)])].flatMap((key) => {
      const step = formatPath([key]);
      const inner = label === "" || step.startsWith("[") ? label + step : `${label}.${step}`;
      return differences(jsonAt(before, [key]), jsonAt(after, [key]), inner, [...path, key]);
    });
  }
  const items = Array.isArray(before) && Array.isArray(after) ? itemDifferences(before, after, label, path) : undefined;
  return items ?? [{ label, path, before: before ?? undefined, after: after ?? undefined }];
}

/** Undefined where the items cannot be paired, so that the lists are compared whole. */
function itemDifferences(before: readonly Json[], after: readonly Json[], label: string, path: Path) {
  const [oldNames, newNames] = [indexByName(before), indexByName(after)];
  if (!oldNames || !newNames) {
    if (before.length !== after.length || !after.every(isJsonObject)) return undefined;
    return after.flatMap((item, index) => differences(before[index], item, `${label}[${index}]`, [...path, index]));
  }
  const changed = [...new Map([...oldNames, ...newNames])].flatMap(([name, index]) =>
    differences(before[oldNames.get(name) ?? -1], after[newNames.get(name) ?? -1], `${label}[name=${name}]`, [
      ...path,
      index,
    ]),
  );
  // Order matters to init containers and to variables that refer to each other.
  const oldOrder = [...oldNames.keys()].filter((name) => newNames.has(name));
  const newOrder = [...newNames.keys()].filter((name) => oldNames.has(name));
  if (isDeepStrictEqual(oldOrder, newOrder)) return changed;
  return [...changed, { label: `${label} (order)`, path, before: oldOrder, after: newOrder }];
}

function indexByName(items: readonly Json[]): Map<string, number> | undefined {
  const names = items.map((item) => jsonAt(item, ["name"])).filter((name) => typeof name === "string");
  const indexes = new Map(names.map((name, index) => [name, index]));
  return indexes.size === items.length ? indexes : undefined;
}
