import { oncePer } from "../memo.ts";
import type { EmbeddedHelm } from "../terraform/provider-table.ts";
import { isJsonObject, jsonAt, jsonMap } from "../value/path.ts";
import type { JsonObject, Path, Value } from "../value/value.ts";
import type { Chart } from "./chart.ts";
import { allNodes, type ChartNode } from "./chart-node.ts";
import { encodingFault } from "./chart-tree.ts";
import { installed } from "./coalesce.ts";
import type { SchemaProblem } from "./model.ts";
import { type Hint, hintAt } from "./schema/hint.ts";
import { validate } from "./schema/validate.ts";

export interface SchemaVerdict {
  readonly problems: SchemaProblem[];
  /** Why a schema could not be used, as a clause. The other schemas were still checked. */
  readonly unusable?: string;
}

/** Checks the values, with the chart's defaults, against the values.schema.json of the chart and each subchart in use. */
export async function checkValuesSchema(chart: Chart, values: Value, helm: EmbeddedHelm): Promise<SchemaVerdict> {
  if (!allNodes(chart.root).some((node) => node.schemaText())) return { problems: [] };
  const release = installed(chart.root, values, helm);
  // Helm changed its validator in 3.18.5, so the first releases of provider 3 read a schema as provider 2 does.
  const major = helm === "3.15" || helm === "3.17" ? 2 : 3;
  const problems: SchemaProblem[] = [];
  let unusable: string | undefined;
  for (const { node, path } of placesOf(release.node, [])) {
    const [schema, own] = [node.schemaText(), jsonAt(release.values, path)];
    if (!schema || !isJsonObject(own)) continue;
    const verdict = await validate(schema, own, major);
    if (typeof verdict === "string") unusable ??= whyUnusable(node, verdict);
    else problems.push(...verdict.map((problem) => ({ ...problem, path: [...path, ...problem.path] })));
  }
  return unusable ? { problems, unusable } : { problems };
}

function whyUnusable({ name, tree }: ChartNode, verdict: string): string {
  const encoding = verdict === "is not JSON" && encodingFault(tree, "values.schema.json");
  return encoding ? `in ${name}, ${encoding}` : `the values.schema.json of ${name} ${verdict}`;
}

/** What the schemas say may stand at a path. The outermost chart that says anything is heard. */
export function schemaHint(chart: Chart, path: Path): Hint | undefined {
  let node: ChartNode | undefined = chart.root;
  for (let depth = 0; node; depth += 1) {
    const hint = hintAt(parsedSchema(node), path.slice(depth));
    if (hint) return hint;
    node = node.children.find(({ alias }) => alias === path[depth]);
  }
  return undefined;
}

function placesOf(node: ChartNode, path: Path): { node: ChartNode; path: Path }[] {
  return [{ node, path }, ...node.children.flatMap((child) => placesOf(child, [...path, child.alias]))];
}

const parsedSchema = oncePer((node: ChartNode): JsonObject => parseOrEmpty(node.schemaText() ?? "{}"));

function parseOrEmpty(text: string): JsonObject {
  try {
    return jsonMap(JSON.parse(text));
  } catch {
    return {};
  }
}
