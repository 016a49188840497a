import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { dump, load } from "js-yaml";
import { isJsonObject } from "../src/value/path.ts";
import type { Json, JsonObject } from "../src/value/value.ts";

export interface Chart {
  readonly name: string;
  readonly version: string;
  readonly folder: string;
  readonly defaults: JsonObject;
}

interface Leaf {
  readonly parents: readonly string[];
  readonly key: string;
  readonly value: Json;
}

export function chartsIn(chartsFolder: string): Chart[] {
  return readdirSync(chartsFolder)
    .sort()
    .flatMap((entry) => {
      const [, name, version] = /^(.+?)-(v?\d+\.\d+\.\d+.*)$/.exec(entry) ?? [];
      const folder = join(chartsFolder, entry);
      const valuesFile = join(folder, "values.yaml");
      if (!name || !version || !existsSync(valuesFile)) return [];
      const defaults = load(readFileSync(valuesFile, "utf8"), { json: true }) as Json;
      return isJsonObject(defaults) ? [{ name, version, folder, defaults }] : [];
    });
}

/** What teams commonly set. `variant` makes each release's values its own. */
function commonSettings(variant: number): JsonObject {
  return {
    podAnnotations: { "example.com/team": `team-${variant}`, "example.com/scrape": "true" },
    podLabels: { tier: `tier-${variant}` },
    nodeSelector: { "example.com/pool": `pool-${variant}` },
    tolerations: [{ key: "dedicated", operator: "Equal", value: `pool-${variant}`, effect: "NoSchedule" }],
    resources: { requests: { cpu: "100m", memory: `${128 + variant}Mi` }, limits: { memory: "4Gi" } },
  };
}

/**
 * Values of about that many lines: the common settings, wherever the chart's defaults leave them empty, and then
 * defaults that are spelt out again, as real values files have them.
 */
export function valuesFor(chart: Chart, variant: number, lines: number): string {
  const settings = new Map(Object.entries(commonSettings(variant)));
  const leaves = leavesOf(chart.defaults).sort((a, b) => a.parents.length - b.parents.length);
  const own = leaves
    .filter(({ key, value }) => settings.has(key) && ["{}", "[]"].includes(JSON.stringify(value)))
    .map((leaf) => ({ ...leaf, value: settings.get(leaf.key) }));
  const repeated = leaves.filter(({ value }) => typeof value !== "object" && /^[\w./-]+$/.test(String(value)));

  const values: Record<string, unknown> = {};
  const asYaml = (): string => dump(values, { noRefs: true });
  for (const { parents, key, value } of [...own, ...repeated]) {
    if (asYaml().split("\n").length > lines) break;
    let parent = values;
    for (const name of parents) {
      parent[name] ??= {};
      parent = parent[name] as typeof values;
    }
    parent[key] = value;
  }
  return asYaml();
}

function leavesOf(map: JsonObject, parents: readonly string[] = []): Leaf[] {
  return Object.entries(map).flatMap(([key, value]) =>
    isJsonObject(value) && Object.keys(value).length > 0
      ? leavesOf(value, [...parents, key])
      : [{ parents, key, value }],
  );
}
