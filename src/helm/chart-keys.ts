import { oncePer } from "../once.ts";
import { isJsonObject, jsonAt } from "../value/path.ts";
import type { Path } from "../value/value.ts";
import type { Chart } from "./chart.ts";

/** The keys that a chart names: in its defaults, or as `.Values.a.b` in a template. */
export class ChartKeys {
  readonly #chart: Chart;
  #named: Map<string, Set<string>> | undefined;

  constructor(chart: Chart) {
    this.#chart = chart;
  }

  has(path: Path): boolean {
    if (jsonAt(this.#chart.defaults, path) !== undefined || path.at(-1) === "global") return true;
    return this.#namedBelow(path.slice(0, -1)).has(String(path.at(-1)));
  }

  /** Empty where the defaults have no key, so that any is welcome. */
  declaredBelow(path: Path): string[] {
    const fallback = jsonAt(this.#chart.defaults, path);
    return isJsonObject(fallback) ? Object.keys(fallback) : [];
  }

  below(path: Path): string[] {
    return [...new Set([...this.declaredBelow(path), ...this.#namedBelow(path)])];
  }

  /** A subchart that has an alias takes its values under that, and not under its name. */
  aliasesOf(path: Path): string[] {
    return this.#chart.subcharts.flatMap(({ name, alias }) =>
      path.length === 1 && name === path[0] && alias && alias !== name ? [alias] : [],
    );
  }

  #namedBelow(path: Path): ReadonlySet<string> {
    this.#named ??= namedKeys(this.#chart);
    return this.#named.get(path.join(".")) ?? new Set();
  }
}

/** Reading a large chart's templates for their keys is dear, so it is done once. */
export const chartKeys = oncePer((chart: Chart) => new ChartKeys(chart));

function namedKeys(chart: Chart): Map<string, Set<string>> {
  const named = new Map<string, Set<string>>();
  for (const [template, text] of chart.templates()) {
    const scope = [...template.matchAll(/\/charts\/([^/]+)/g)].map(([, subchart]) => subchart ?? "");
    for (const reference of new Set(text.match(/\.Values(?:\.\w+)+/g))) {
      const path = [...scope, ...reference.split(".").slice(2)];
      for (const [index, name] of path.entries()) {
        const parent = path.slice(0, index).join(".");
        named.set(parent, (named.get(parent) ?? new Set<string>()).add(name));
      }
    }
  }
  return named;
}
