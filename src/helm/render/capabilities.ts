import { oncePer } from "../../memo.ts";
import { walk } from "../../value/tree.ts";
import type { Value } from "../../value/value.ts";
import type { Chart } from "../chart.ts";
import { allNodes, type ChartNode } from "../chart-node.ts";
import type { ChartTree } from "../chart-tree.ts";
import { HELMIGNORE } from "../helmignore.ts";

const APIS = "APIVersions";

/** An action that prints Helm's own object for the version, which a map would print otherwise. */
const PRINTS_VERSION = /(\{\{-?\s*[$\w.]*\.Capabilities\.KubeVersion)(?=\s*-?\}\})/g;

/** Only then does the prelude replace `.Capabilities`. `tpl` runs values and any of the chart's files. */
export function asksForApis(chart: Chart, values: Value): boolean {
  return (
    scanOf(chart).asks || [...walk(values)].some(({ value }) => value.kind === "string" && value.value.includes(APIS))
  );
}

/** The chart's files, with `.Version` added wherever a template prints the whole version. Undefined if none does. */
export function filesThatNameTheVersion(chart: Chart): ChartTree | undefined {
  return scanOf(chart).printsVersion ? new Map(respelt(chart.root, "")) : undefined;
}

const scanOf = oncePer(({ root }: Chart) => {
  const found = { asks: false, printsVersion: false };
  for (const tree of new Set(allNodes(root).map((node) => node.tree))) {
    for (const [path, read] of tree) {
      const bytes = /^(charts|crds)\/|\.md$/.test(path) ? undefined : read();
      found.asks ||= bytes?.includes(APIS) === true;
      if (isTemplate(path) && bytes?.includes("KubeVersion"))
        found.printsVersion ||= bytes.toString("latin1").search(PRINTS_VERSION) !== -1;
    }
  }
  return found;
});

/** No one reads what the notes print. */
function isTemplate(path: string): boolean {
  return path.startsWith("templates/") && path !== "templates/NOTES.txt";
}

/** Each subchart becomes a folder, whose name Helm ignores. The tree holds nothing that .helmignore leaves out. */
function respelt({ tree, children }: ChartNode, folder: string): [string, () => Buffer][] {
  const own = [...tree].filter(([path]) => !path.startsWith("charts/") && path !== HELMIGNORE);
  const subcharts = new Map(children.map((child) => [child.tree, child]));
  return [
    ...own.map(([path, read]): [string, () => Buffer] => {
      const named = () => Buffer.from(read().toString("latin1").replace(PRINTS_VERSION, "$1.Version"), "latin1");
      return [folder + path, isTemplate(path) ? named : read];
    }),
    ...[...subcharts.values()].flatMap((child, index) => respelt(child, `${folder}charts/${index}/`)),
  ];
}
