import type { Block, Expression, SyntaxNode } from "../../hcl/syntax.ts";
import { attributeOf, childNodes, constantText, isExpression } from "../../hcl/walk.ts";
import { scalarText } from "../../value/text.ts";
import { isKnown } from "../../value/unknown.ts";
import type { Value } from "../../value/value.ts";
import { spanKey } from "../../workspace/span.ts";
import { evaluatePart } from "../expressions/evaluate.ts";
import { Failures } from "../expressions/failures.ts";
import type { Scope } from "../expressions/scope.ts";
import { DATA_SOURCES } from "./data-sources.ts";
import type { ModuleInstance } from "./instance.ts";
import type { Instance } from "./repetition.ts";

/** Where an expression stands, with enough to follow each of its names back. */
export interface Site {
  readonly module: ModuleInstance;
  readonly scope: Scope;
  readonly caller?: { readonly call: Block; readonly site: Site };
  /** What `each.value`, and the value of each `dynamic` block's iterator, is a part of. */
  readonly loops?: ReadonlyMap<string, Part>;
}

/** The part at `keys` of what an expression gives. */
export interface Part {
  readonly node: SyntaxNode;
  readonly site: Site;
  readonly keys: readonly string[];
}

export function valueAtSite(expression: Expression, { scope }: Site): Value {
  return evaluatePart(expression, { ...scope, failures: new Failures() });
}

export function inLoop(site: Site, name: string, node: Expression, key: string | undefined, scope: Scope): Site {
  return { ...site, scope, loops: new Map(site.loops).set(name, { node, site, keys: key === undefined ? [] : [key] }) };
}

export function siteOf(block: Block, { key, scope }: Instance, outer: Site): Site {
  const forEach = attributeOf(block.body, "for_each");
  return forEach ? inLoop(outer, "each", forEach, key?.toString(), scope) : { ...outer, scope };
}

/** The inside of one instance of a called module, if that was read. */
export function siteIn(call: Block, instance: Instance, outer: Site): Site | undefined {
  const node = outer.module.node.children.get(call.labels[0] ?? "");
  const module = node && outer.module.child(call, node, instance);
  return module && { module, scope: module.scope, caller: { call, site: siteOf(call, instance, outer) } };
}

/**
 * An expression's value and, where that is not known, the values that go into it. `merge(unknown, local.tags)` is the
 * same unknown whatever the tags are, so its value alone would hide a change to them.
 */
export function ingredientsOf(expression: Expression, start: Site): Value[] {
  const found: Value[] = [];
  const seen = new Set<string>();
  const visit = (part: Part): void => {
    const { node, site, keys } = part;
    const id = JSON.stringify([site.scope.identity, spanKey(node.span), node.kind, keys]);
    if (seen.has(id)) return;
    seen.add(id);
    site.scope.run.budget.nested(() => {
      const narrower = keys.length > 0 ? (itemsAt(part) ?? referredTo(part)) : undefined;
      const value = !narrower && isExpression(node) ? valueAtSite(node, site) : undefined;
      if (value) found.push(value);
      if (value && isKnown(value)) return;
      const below = narrower ?? referredTo(part) ?? childNodes(node).map((child) => ({ node: child, site, keys: [] }));
      for (const each of below) visit(each);
      for (const index of indexesIn(node)) visit({ node: index, site, keys: [] });
    });
  };
  visit({ node: expression, site: start, keys: [] });
  return found;
}

/** In an object whose keys are all written out, only the item that is asked for counts. */
export function itemsAt({ node, site, keys: [key, ...keys] }: Part): Part[] | undefined {
  if (node.kind !== "object" || node.items.some((item) => constantText(item.key) === undefined)) return undefined;
  return node.items.flatMap((item) => (constantText(item.key) === key ? { node: item.value, site, keys } : []));
}

/** Undefined if it is no reference, or if its source is no expression of a module. */
export function referredTo({ node, site, keys: after }: Part): Part[] | undefined {
  const path = pathOf(node, site);
  if (!path) return undefined;
  const [kind = "", name = "", ...keys] = [...path, ...after];
  const { module, caller } = site;
  const home = { module, caller, scope: module.scope };
  const { locals, blocks } = module.node.module;
  const loop = site.loops?.get(kind);
  if (loop) return name === "key" ? [] : [{ ...loop, keys: loop.keys.length > 0 ? [...loop.keys, ...keys] : [] }];
  if (kind === "local") {
    const local = locals.get(name);
    return local && [{ node: local.value, site: home, keys }];
  }
  if (kind === "var") {
    const argument = caller && attributeOf(caller.call.body, name);
    return argument && [{ node: argument, site: caller.site, keys }];
  }
  const call = kind === "module" ? blocks.get(`module.${name}`) : undefined;
  if (call) return outputsOf(call, keys, home);
  const source = kind === "data" && DATA_SOURCES.has(name) ? blocks.get(`data.${name}.${keys[0]}`) : undefined;
  return source ? [{ node: source, site: home, keys: [] }] : [];
}

function outputsOf(call: Block, path: readonly string[], home: Site): Part[] {
  const { by, instances } = home.module.repetition(call);
  const [name, ...keys] = path.slice(by ? 1 : 0);
  return instances.flatMap((instance) => {
    const site = siteIn(call, instance, home);
    if (!site) return [];
    return [...site.module.node.module.blocks.values()].flatMap(({ type, labels, body }) => {
      const node = type === "output" && (name ?? labels[0]) === labels[0] ? attributeOf(body, "value") : undefined;
      return node ? { node, site, keys } : [];
    });
  });
}

/** The names in a reference such as `local.apps["web"].tags`, if all are known. */
export function pathOf(node: SyntaxNode, site: Site): string[] | undefined {
  if (node.kind === "variable") return [node.name];
  if (node.kind !== "member" && node.kind !== "index") return undefined;
  const key = node.kind === "index" ? valueAtSite(node.key, site) : undefined;
  const name = node.kind === "member" ? node.name : key && isKnown(key) ? scalarText(key) : undefined;
  const target = name === undefined ? undefined : pathOf(node.target, site);
  return target && name !== undefined ? [...target, name] : undefined;
}

function indexesIn(node: SyntaxNode): Expression[] {
  if (node.kind === "index") return [node.key, ...indexesIn(node.target)];
  return node.kind === "member" ? indexesIn(node.target) : [];
}
