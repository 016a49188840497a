import { groupBy } from "../../collections.ts";
import { once, oncePer } from "../../memo.ts";
import { isJsonObject, jsonAt, jsonList } from "../../value/path.ts";
import { isEmpty } from "../../value/shape.ts";
import { childrenOf, type TreeNode } from "../../value/tree.ts";
import { hasMarker } from "../../value/unknown.ts";
import type { Json, Path } from "../../value/value.ts";
import type { Chart } from "../chart.ts";
import type { ChartNode } from "../chart-node.ts";
import { textOf } from "../chart-tree.ts";
import { type Action, actionsByTemplate, actionsOf, namesCalledIn } from "./actions.ts";
import { COMPUTED, EACH, type Step, type Use, type Uses, usesIn } from "./value-uses.ts";

/** A place in the values that the chart's code comes to. */
interface Place {
  readonly below: Map<Step, Place>;
  readonly uses: Set<Use["how"]>;
}

/** A template, or a named one. */
type Piece = readonly Action[];

/** The keys that a chart has: in its defaults, or in its code, whichever of its features are on. */
export class ChartKeys {
  readonly #chart: Chart;
  readonly #code = once(() => codeOf(this.#chart));

  constructor(chart: Chart) {
    this.#chart = chart;
  }

  has(path: Path): boolean {
    return jsonAt(this.#chart.defaults, path) !== undefined || path.at(-1) === "global" || this.names(path);
  }

  /** Whether its code spells out this very key. */
  names(path: Path): boolean {
    return this.#placesAt(path.slice(0, -1), [EACH]).some(({ below }) => below.has(String(path.at(-1))));
  }

  /** It has the key, prints or goes through a map that holds it, or hands such a map to code that looks up a key of that name. */
  reads(path: Path): boolean {
    if (this.has(path) || this.#placesAt(path, [EACH]).length > 0) return true;
    if (this.#above(path, [EACH], 1).some(({ uses }) => uses.has("printed"))) return true;
    if (path.length > 1 && this.#code().looseKeys.has(path.join("."))) return true;
    const key = String(path.at(-1));
    if (this.#placesAt(path.slice(0, -1), [EACH, COMPUTED]).some(({ below }) => below.has(key))) return true;
    return this.#code().looseKeys.has(key) && this.#above(path, [EACH, COMPUTED], 0).some(isHandedOn);
  }

  /**
   * Errs on the side of yes. Many charts hand on all of their values for a checksum or a look-up by name, so that alone
   * does not count.
   */
  mayRead(path: Path): boolean {
    if (this.reads(path) || (path.length > 1 && this.#placesAt(path, [EACH, COMPUTED]).length > 0)) return true;
    const anyTopKey = this.#code().top.below.get(COMPUTED);
    return this.#above(path, [EACH, COMPUTED], 1).some((place) => place !== anyTopKey && isHandedOn(place));
  }

  /** The topmost keys below a node that the chart does not have. Where its defaults have no key, any is welcome. */
  straysIn(node: TreeNode): TreeNode[] {
    if (!("entries" in node.value) || this.declaredBelow(node.path).length === 0) return [];
    return childrenOf(node).flatMap((child) => {
      if (this.has(child.path)) return this.straysIn(child);
      return isEmpty(child.value) || hasMarker(String(child.path.at(-1))) ? [] : [child];
    });
  }

  declaredBelow(path: Path): string[] {
    const fallback = jsonAt(this.#chart.defaults, path);
    return isJsonObject(fallback) ? Object.keys(fallback) : [];
  }

  below(path: Path): string[] {
    const named = this.#placesAt(path, [EACH]).flatMap(({ below }) => [...below.keys()]);
    return [...new Set([...this.declaredBelow(path), ...named.filter((step) => typeof step === "string")])];
  }

  /** A subchart that has an alias takes its values under that, and not under its name. */
  aliasesOf(path: Path): string[] {
    return this.#chart.subcharts.flatMap(({ name, alias }) =>
      path.length === 1 && name === path[0] && alias && alias !== name ? [alias] : [],
    );
  }

  #above(path: Path, wildcards: readonly Step[], fromDepth: number): Place[] {
    return path.flatMap((_, depth) => (depth < fromDepth ? [] : this.#placesAt(path.slice(0, depth), wildcards)));
  }

  #placesAt(path: Path, wildcards: readonly Step[]): Place[] {
    return path.reduce(
      (places, key) => places.flatMap(({ below }) => [String(key), ...wildcards].flatMap((to) => below.get(to) ?? [])),
      [this.#code().top],
    );
  }
}

/** Reading a large chart's templates for their keys is dear, so it is done once. */
export const chartKeys = oncePer((chart: Chart) => new ChartKeys(chart));

function isHandedOn({ uses }: Place): boolean {
  return uses.has("printed") || uses.has("passed");
}

function codeOf(chart: Chart): { top: Place; looseKeys: Set<string> } {
  const [top, looseKeys]: [Place, Set<string>] = [{ below: new Map(), uses: new Set() }, new Set()];
  const add = (path: readonly Step[], how: Use["how"]): void => {
    const place = path.reduce((parent, step) => {
      const child: Place = parent.below.get(step) ?? { below: new Map(), uses: new Set() };
      parent.below.set(step, child);
      return child;
    }, top);
    place.uses.add(how);
  };
  const actions = [...actionsByTemplate(chart).values()].flat();
  const byDefinition = groupBy(actions, ({ definition }) => definition);
  const byFolder = groupBy(actions, ({ template }) => template.slice(0, template.indexOf("/templates/")));
  const usesOf = oncePer(usesIn);

  const visit = (node: ChartNode, folder: string, scope: readonly string[]): void => {
    const own = byFolder.get(folder) ?? [];
    const pieces = [
      ...groupBy(own, ({ definition, template }) => definition ?? template).values(),
      ...textsOf(node, own).map((text) => actionsOf("", text)),
    ];
    const found: Uses[] = withCalled(pieces, byDefinition).map(usesOf);
    for (const key of found.flatMap((each) => [...each.looseKeys])) looseKeys.add(key);
    for (const { path, how } of [...found.flatMap(({ uses }) => uses), ...usesOfDependencies(node)]) {
      // A chart's `global` is merged into that of each subchart.
      for (let depth = path[0] === "global" ? 0 : scope.length; depth <= scope.length; depth += 1)
        add([...scope.slice(0, depth), ...path], how);
    }
    for (const child of node.children) visit(child, `${folder}/charts/${child.alias}`, [...scope, child.alias]);
  };
  visit(chart.root, chart.root.alias, []);
  return { top, looseKeys };
}

/** With the named templates of other charts that they call, since a library's read the values of their caller. */
function withCalled(pieces: readonly Piece[], definitions: ReadonlyMap<string | undefined, Piece>): Piece[] {
  const all = [...pieces];
  const seen = new Set(pieces.map(([first]) => first?.definition)).add(undefined);
  // An array's iterator also visits what is added meanwhile.
  for (const piece of all) {
    const isComputed = piece.some(({ text }) => /\binclude\s+[^"\s]/.test(text) && !text.includes("Template."));
    for (const name of isComputed ? definitions.keys() : piece.flatMap(({ text }) => namesCalledIn(text))) {
      const called = seen.has(name) ? undefined : definitions.get(name);
      if (called) all.push(called);
      seen.add(name);
    }
  }
  return all;
}

/** What the chart may give to `tpl`: the texts in its defaults, and its other files. */
function textsOf({ values, tree }: ChartNode, actions: readonly Action[]): string[] {
  const hasFiles = actions.some(({ text }) => text.includes(".Files"));
  const files = hasFiles ? [...tree].filter(([path]) => !/^(templates|charts|crds)\/|^values\.|\.md$/.test(path)) : [];
  return [...stringsIn(values()), ...files.map(([, read]) => textOf(read))].filter((text) => text.includes("Values"));
}

function stringsIn(json: Json): string[] {
  if (typeof json === "string") return [json];
  return typeof json === "object" && json !== null ? Object.values(json).flatMap(stringsIn) : [];
}

function usesOfDependencies({ children }: ChartNode): Use[] {
  return children.flatMap(({ alias, dependency = {} }): Use[] => [
    { path: [alias], how: jsonList(dependency["import-values"]).length > 0 ? "passed" : "named" },
    ...jsonList(dependency.tags).map((tag): Use => ({ path: ["tags", String(tag)], how: "named" })),
    ...String(dependency.condition ?? "")
      .split(",")
      .map((condition): Use => ({ path: condition.trim().split("."), how: "named" })),
  ]);
}
