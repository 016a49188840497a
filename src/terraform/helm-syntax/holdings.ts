import type { Block, Expression, ExpressionOf, Loop } from "../../hcl/syntax.ts";
import { attributeOf, constantText } from "../../hcl/walk.ts";
import { LIMITS } from "../../limits.ts";
import { oncePer } from "../../memo.ts";
import type { ModuleNode } from "../modules/tree.ts";

/** What an expression holds of a release, whatever the inputs are. */
export type Holding =
  | { readonly kind: "release"; readonly release: Block }
  | Single
  /** A list or a map. */
  | { readonly kind: "many"; readonly each: Holding }
  | { readonly kind: "object"; readonly field: (name: string) => Holding | undefined };

/** An attribute that is a list of one object in provider 2, and that object in provider 3. */
export interface Single {
  readonly kind: "single";
  readonly release: Block;
  readonly name: string;
  /** A fallback may put something else with items in its place. */
  readonly isMixed?: boolean;
}

/** A module, and the names that loops and meta-arguments have bound around an expression. */
export interface Site {
  readonly node: ModuleNode;
  readonly bound: ReadonlyMap<string, Holding | undefined>;
}

export const SINGLES = ["metadata", "postrender"];
const SPLAT_ITEM = "*";
const KEEPS_ELEMENTS = new Set(["values", "tolist", "tomap", "merge", "concat", "reverse", "slice", "coalescelist"]);

/** Follows releases through locals, outputs, loops and the functions that only pick or pass on. */
export class Holdings {
  readonly #known = oncePer((_: ModuleNode) => new Map<Expression, Holding | undefined>());
  #depth = 0;

  of(expression: Expression | undefined, site: Site): Holding | undefined {
    if (!expression || this.#depth > LIMITS.evaluationDepth) return undefined;
    const known = this.#known(site.node);
    if (!known.has(expression)) {
      // Set first, so that a cycle ends.
      known.set(expression, undefined);
      this.#depth += 1;
      known.set(expression, this.#follow(expression, site));
      this.#depth -= 1;
    }
    return known.get(expression);
  }

  inLoop({ keyName, valueName, collection }: Loop, site: Site): Site {
    return bind(bind(site, keyName, undefined), valueName, elementOf(this.of(collection, site)));
  }

  inSplat({ target }: ExpressionOf<"splat">, site: Site): Site {
    const source = this.of(target, site);
    // A splat takes an object as a list of one, so it reads `metadata` alike under both providers.
    return bind(site, SPLAT_ITEM, source?.kind === "single" ? undefined : (elementOf(source) ?? source));
  }

  /** Inside a block whose `for_each` binds this name. */
  inBlock({ body }: Block, name: string, site: Site): Site {
    const element = elementOf(this.of(attributeOf(body, "for_each"), site));
    return bind(site, name, { kind: "object", field: (field) => (field === "value" ? element : undefined) });
  }

  #follow(expression: Expression, site: Site): Holding | undefined {
    switch (expression.kind) {
      case "variable":
        return site.bound.has(expression.name) ? site.bound.get(expression.name) : this.#named(expression.name, site);
      case "splat-item":
        return site.bound.get(SPLAT_ITEM);
      case "member":
        return below(this.of(expression.target, site), expression.name);
      case "index":
        return below(this.of(expression.target, site), constantText(expression.key));
      case "splat":
        return many(this.of(expression.each, this.inSplat(expression, site)));
      case "for": {
        const each = this.of(expression.value, this.inLoop(expression, site));
        return many(expression.groups ? many(each) : each);
      }
      case "parentheses":
        return this.of(expression.inner, site);
      case "template": {
        const [only, ...others] = expression.parts;
        return only?.kind === "interpolation" && others.length === 0 ? this.of(only.expression, site) : undefined;
      }
      case "tuple":
        return many(this.#either(expression.items, site));
      case "object":
        return {
          kind: "object",
          field: (name) => this.of(expression.items.findLast(({ key }) => constantText(key) === name)?.value, site),
        };
      case "conditional": {
        const results = [expression.whenTrue, expression.whenFalse];
        const either = this.#either(results, site);
        // Beside a list it must be one itself, which is mended there.
        return either?.kind === "single" && results.some(({ kind }) => kind === "tuple") ? undefined : either;
      }
      case "call":
        return this.#called(expression, site);
      default:
        return undefined;
    }
  }

  #named(name: string, { node }: Site): Holding | undefined {
    const { blocks, locals } = node.module;
    if (name === "local") return { kind: "object", field: (local) => this.of(locals.get(local)?.value, siteOf(node)) };
    if (name !== "helm_release" && name !== "module") return undefined;
    const field = (label: string): Holding | undefined => {
      const block = blocks.get(name === "module" ? `module.${label}` : `resource.helm_release.${label}`);
      if (!block) return undefined;
      const one =
        name === "module" ? this.#outputs(node.children.get(label)) : { kind: "release" as const, release: block };
      return isRepeated(block) ? many(one) : one;
    };
    return { kind: "object", field };
  }

  #outputs(node: ModuleNode | undefined): Holding | undefined {
    if (!node) return undefined;
    const field = (name: string): Holding | undefined => {
      const output = node.module.blocks.get(`output.${name}`);
      return output && this.of(attributeOf(output.body, "value"), siteOf(node));
    };
    return { kind: "object", field };
  }

  #called({ name, arguments: given, expandsLast }: ExpressionOf<"call">, site: Site): Holding | undefined {
    const [first, second] = given;
    if (expandsLast) return undefined;
    if (["try", "coalesce", "sensitive", "nonsensitive"].includes(name)) return this.#either(given, site);
    if (name === "one" || name === "element") return elementOf(this.of(first, site));
    if (name === "lookup") {
      const found = below(this.of(first, site), constantText(second));
      return given.slice(2).every(isBlank) ? found : mixed(found);
    }
    const source = KEEPS_ELEMENTS.has(name)
      ? this.#either(name === "slice" ? given.slice(0, 1) : given, site)
      : undefined;
    return source?.kind === "many" ? source : undefined;
  }

  /** What one of several results holds. */
  #either(results: readonly Expression[], site: Site): Holding | undefined {
    const held = results.filter((each) => !isBlank(each)).map((each) => this.of(each, site));
    const found = held.find((each) => each && each.kind !== "object") ?? held.find((each) => each);
    return held.every((each) => each?.kind === found?.kind && !isMixed(each)) ? found : mixed(found);
  }
}

export function siteOf(node: ModuleNode): Site {
  return { node, bound: new Map() };
}

export function bind(site: Site, name: string | undefined, holding: Holding | undefined): Site {
  return name === undefined ? site : { ...site, bound: new Map(site.bound).set(name, holding) };
}

export function isRepeated({ body }: Block): boolean {
  return body.attributes.some(({ name }) => name === "count" || name === "for_each");
}

function below(outer: Holding | undefined, name: string | undefined): Holding | undefined {
  if (outer?.kind === "many" || name === undefined) return elementOf(outer);
  if (outer?.kind === "object") return outer.field(name);
  return outer?.kind === "release" && SINGLES.includes(name)
    ? { kind: "single", release: outer.release, name }
    : undefined;
}

function elementOf(holding: Holding | undefined): Holding | undefined {
  return holding?.kind === "many" ? holding.each : undefined;
}

function many(each: Holding | undefined): Holding | undefined {
  return each && { kind: "many", each };
}

function mixed(holding: Holding | undefined): Holding | undefined {
  if (holding?.kind === "single") return { ...holding, isMixed: true };
  if (holding?.kind === "object") return { kind: "object", field: (name) => mixed(holding.field(name)) };
  return holding?.kind === "many" ? many(mixed(holding.each)) : holding;
}

function isMixed(holding: Holding | undefined): boolean {
  return holding?.kind === "many" ? isMixed(holding.each) : holding?.kind === "single" && holding.isMixed === true;
}

/** A null, `[]` or `{}`, in which there is nothing to look up. */
function isBlank(expression: Expression): boolean {
  return "items" in expression ? expression.items.length === 0 : expression.kind === "literal" && !expression.value;
}
