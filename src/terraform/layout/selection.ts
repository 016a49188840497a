import { foldersAbove, isWithin } from "../../workspace/workspace.ts";
import type { ModuleGraph } from "./module-graph.ts";
import type { Unit } from "./units.ts";

export interface Selection {
  readonly folders: readonly string[];
  readonly units: readonly Unit[];
}

/** The roots that paths ask for. A module is checked through its callers in the paths, or else through all of them. */
export function selectRoots(graph: ModuleGraph, units: readonly Unit[], paths: readonly string[] = ["."]): Selection {
  const places = new Set([...graph.modules.keys(), ...units.map((unit) => unit.home)]);
  const wanted = new Set(
    paths.flatMap((given) => {
      const path = graph.workspace.realPath(given) ?? given;
      const inside = [...places].filter((folder) => isWithin(path, folder));
      return inside.length > 0 ? inside : (foldersAbove(path).find((folder) => places.has(folder)) ?? []);
    }),
  );
  const roots = [...new Set([...graph.roots(), ...units.map((unit) => unit.folder)])].sort();
  const wantedUnits = units.filter((unit) => wanted.has(unit.home));
  const direct = new Set([...roots.filter((root) => wanted.has(root)), ...wantedUnits.map((unit) => unit.folder)]);
  const covered = graph.reachedFrom(direct);
  const isCaller = (root: string) =>
    [...graph.reachedFrom([root])].some((each) => wanted.has(each) && !covered.has(each));
  return {
    folders: roots.filter((root) => direct.has(root) || isCaller(root)),
    units: units.filter(({ home, folder }) => wanted.has(home) || wanted.has(folder) || !direct.has(folder)),
  };
}
