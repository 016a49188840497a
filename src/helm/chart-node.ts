import { LIMITS, LimitError } from "../limits.ts";
import { once } from "../memo.ts";
import { isJsonObject, jsonList } from "../value/path.ts";
import type { JsonObject } from "../value/value.ts";
import { YamlError } from "../yaml/error.ts";
import { loadYamlDocuments } from "../yaml/json.ts";
import { ChartError, type ChartOpener, type ChartTree, encodingFault, subtree, textOf } from "./chart-tree.ts";
import { type CrdDocument, crdDocumentsOf } from "./crd-files.ts";

/** Its Chart.yaml or values.yaml cannot be read. The chart is safe to hand to helm, which has the last word. */
export class ChartYamlError extends ChartError {}

/** Undefined if the chart's defaults, which are read only when they are first needed, turn out to be unreadable. */
export function unlessInvalid<Result>(use: () => Result): Result | undefined {
  try {
    return use();
  } catch (error) {
    if (error instanceof ChartYamlError) return undefined;
    throw error;
  }
}

/** The same for a promise's `catch`, with the error as its result. */
export function keptIfInvalid(error: unknown): ChartYamlError {
  if (error instanceof ChartYamlError) return error;
  throw error;
}

/** A chart or a subchart, as Helm holds it once aliases are resolved. */
export interface ChartNode {
  readonly name: string;
  readonly version: string;
  readonly appVersion: string;
  /** Its key in its parent's values, and its folder in the names of templates. */
  readonly alias: string;
  /** Its entry in its parent's `dependencies`. A subchart that merely lies in charts/ has none. */
  readonly dependency?: JsonObject;
  readonly children: readonly ChartNode[];
  readonly tree: ChartTree;
  readonly values: () => JsonObject;
  readonly schemaText: () => string | undefined;
  readonly crds: () => readonly CrdDocument[];
}

export async function readChartNode(tree: ChartTree, opener: ChartOpener, depth = 0): Promise<ChartNode> {
  if (depth > LIMITS.subchartDepth)
    throw new LimitError(`Subcharts are nested more than ${LIMITS.subchartDepth} deep.`);
  if (!tree.has("Chart.yaml")) throw new ChartError(`${depth > 0 ? "A subchart" : "The chart"} has no Chart.yaml.`);
  const metadata = { ...readMap(tree, "Chart.yaml"), ...readMap(tree, "requirements.yaml") };
  const name = String(metadata.name ?? "");
  const subcharts: ChartNode[] = [];
  for (const files of await subchartTrees(tree, opener)) subcharts.push(await readChartNode(files, opener, depth + 1));
  const node: ChartNode = {
    name,
    version: String(metadata.version ?? ""),
    appVersion: String(metadata.appVersion ?? ""),
    alias: name,
    children: withAliases(subcharts, jsonList(metadata.dependencies).filter(isJsonObject)),
    tree,
    values: once(() => readMap(tree, "values.yaml")),
    schemaText: once(() => {
      const read = tree.get("values.schema.json");
      return read && textOf(read);
    }),
    crds: once(() => crdDocumentsOf(tree)),
  };
  // Aliases multiply: ten at each of ten levels would be ten billion subcharts.
  if (allNodes(node).length > LIMITS.subcharts)
    throw new LimitError(`The chart has over ${LIMITS.subcharts} subcharts.`);
  return node;
}

/** The chart and its subcharts at every depth, parents first. */
export function allNodes(node: ChartNode): ChartNode[] {
  return [node, ...node.children.flatMap(allNodes)];
}

async function subchartTrees(tree: ChartTree, opener: ChartOpener): Promise<ChartTree[]> {
  const folder = subtree(tree, "charts");
  const trees: ChartTree[] = [];
  for (const [path, read] of folder) {
    if (/^[^_./][^/]*\.tgz$/.test(path)) trees.push(await opener.unpack(read()));
    if (/^[^_./][^/]*\/Chart\.yaml$/.test(path)) trees.push(subtree(folder, path.slice(0, path.indexOf("/"))));
  }
  return trees;
}

function withAliases(subcharts: readonly ChartNode[], dependencies: readonly JsonObject[]): ChartNode[] {
  const undeclared = subcharts.filter(({ name }) => !dependencies.some((dependency) => dependency.name === name));
  const declared = dependencies.flatMap((dependency) => {
    const named = subcharts.filter(({ name }) => name === dependency.name);
    const node = named.find(({ version }) => version === dependency.version) ?? named[0];
    return node ? [{ ...node, alias: String(dependency.alias || node.name), dependency }] : [];
  });
  return [...undeclared, ...declared];
}

function readMap(tree: ChartTree, file: string): JsonObject {
  const read = tree.get(file);
  try {
    const [document = {}] = read ? loadYamlDocuments(textOf(read)) : [];
    if (isJsonObject(document)) return document;
  } catch (cause) {
    if (!(cause instanceof YamlError)) throw cause;
    const fault = encodingFault(tree, file) ?? `${file} is not valid: ${cause.message}`;
    throw new ChartYamlError(`The chart's ${fault}.`, { cause });
  }
  throw new ChartYamlError(`The chart's ${file} is not a map.`);
}
