import { Files } from "../files.ts";
import { FETCH_NOTHING, loadRoot } from "../load-root.ts";
import type { Root } from "../model.ts";
import type { ModuleGraph } from "./module-graph.ts";
import type { Unit } from "./units.ts";

/** The folders that look like roots, and reach a module call whose `source` is no plain string. */
export function withComputedCalls(graph: ModuleGraph, units: readonly Unit[]): string[] {
  const computing = [...graph.modules.keys()].filter((folder) => graph.outline(folder).hasComputedCalls);
  if (computing.length === 0) return [];
  return [...new Set([...graph.roots(), ...units.map((unit) => unit.folder)])].filter((root) => {
    const reached = graph.reachedFrom([root]);
    return computing.some((folder) => reached.has(folder));
  });
}

/** Tells the graph which folders these roots call, in any of their environments. */
export async function addComputedCalls(graph: ModuleGraph, roots: readonly Root[]): Promise<void> {
  for (const { folder, environments } of roots) {
    for (const environment of environments) {
      const loaded = await loadRoot(new Files(graph.workspace), folder, environment, FETCH_NOTHING);
      for (const node of loaded.nodes) {
        const callees = Array.from(node.children.values(), ({ module }) => module.folder);
        graph.addCalls(node.module.folder, callees, node === loaded.node && loaded.hasUnknownSource);
      }
    }
  }
}
