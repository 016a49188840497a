import { LRUCache } from "lru-cache";
import { LIMITS } from "../limits.ts";
import { once } from "../memo.ts";
import type { JsonObject } from "../value/value.ts";
import { allNodes, type ChartNode, readChartNode } from "./chart-node.ts";
import { ChartOpener, subtree, textOf } from "./chart-tree.ts";
import { defaultsOf } from "./coalesce.ts";
import type { ChartFiles } from "./model.ts";

export interface Chart {
  readonly files: ChartFiles;
  readonly name: string;
  readonly version: string;
  readonly root: ChartNode;
  /** With every subchart's under its alias, whether it is on or off. Parsed on first use. */
  readonly defaults: JsonObject;
  /** `alias` is the subchart's key in the values: its name, unless it was given another. */
  readonly subcharts: readonly { readonly name: string; readonly alias: string }[];
  /** From crds/, in subcharts too. Parses only the one that is asked for. */
  crd(group: string, kind: string): JsonObject | undefined;
  /** By the names that helm prints, such as `app/charts/db/templates/service.yaml`. */
  templates(): ReadonlyMap<string, string>;
}

/** What a chart is taken to hold in memory besides its archives, once its values and CRDs were read. */
const PARSED_BYTES = 2 * 1024 * 1024;

const charts = new LRUCache<string, Chart, ChartFiles>({
  maxSize: LIMITS.chartBytes + PARSED_BYTES,
  max: 64,
  // A load that is pushed out of the cache is still awaited.
  ignoreFetchAbort: true,
  async fetchMethod(_key, _stale, { context: files, options }) {
    const opener = new ChartOpener();
    const root = await readChartNode(await opener.open(files.path), opener);
    options.size = opener.bytes + PARSED_BYTES;
    return chartOf(files, root);
  },
});

/** Reads only Chart.yaml and archives at once. Throws, in a sentence, on a chart that Helm could not load. */
export function loadChart(files: ChartFiles): Promise<Chart> {
  return charts.forceFetch(`${files.digest} ${files.path}`, { context: files });
}

function chartOf(files: ChartFiles, root: ChartNode): Chart {
  const defaults = once(() => defaultsOf(root));
  return {
    files,
    root,
    name: root.name,
    version: root.version,
    subcharts: root.children.map(({ name, alias }) => ({ name, alias })),
    get defaults() {
      return defaults();
    },
    crd: (group, kind) =>
      allNodes(root)
        .flatMap((node) => node.crds())
        .find((crd) => crd.group === group && crd.kind === kind)
        ?.body(),
    templates: once(() => new Map(templatesOf(root, root.alias))),
  };
}

function templatesOf(node: ChartNode, folder: string): (readonly [string, string])[] {
  return [
    ...Array.from(
      subtree(node.tree, "templates"),
      ([path, read]) => [`${folder}/templates/${path}`, textOf(read)] as const,
    ),
    ...node.children.flatMap((child) => templatesOf(child, `${folder}/charts/${child.alias}`)),
  ];
}
