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

/** Fills in the common settings wherever the chart's defaults leave them empty, until there are that many lines. */
export function valuesFor(chart: Chart, variant: number, lines: number): string {
  const settings = commonSettings(variant);
  const values: Record<string, unknown> = {};
  const asYaml = (): string => dump(values, { noRefs: true });
  for (const { parents, key } of emptyKeys(chart.defaults).filter(({ key }) => Object.hasOwn(settings, key))) {
    if (asYaml().split("\n").length > lines) break;
    let parent = values;
    for (const name of parents) {
      parent[name] ??= {};
      parent = parent[name] as typeof values;
    }
    parent[key] = settings[key];
  }
  return asYaml();
}

/** Keys with an empty map or list as their default, the shallowest first. */
function emptyKeys(
  defaults: JsonObject,
  parents: readonly string[] = [],
): { parents: readonly string[]; key: string }[] {
  return Object.entries(defaults)
    .flatMap(([key, value]) => {
      if (typeof value === "object" && value !== null && Object.keys(value).length === 0) return [{ parents, key }];
      return isJsonObject(value) ? emptyKeys(value, [...parents, key]) : [];
    })
    .sort((a, b) => a.parents.length - b.parents.length);
}
