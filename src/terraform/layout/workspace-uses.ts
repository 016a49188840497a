import type { Expression, SyntaxNode } from "../../hcl/syntax.ts";
import { childNodes } from "../../hcl/walk.ts";
import type { Budget } from "../expressions/budget.ts";
import type { Module } from "../modules/module.ts";

/** A place where something that depends on the workspace is looked up in, or compared with, something that does not. */
export interface Choice {
  readonly key: Expression;
  readonly among: Expression;
  /** An index fails for any other workspace. */
  readonly isExhaustive: boolean;
}

/** Follows `terraform.workspace` through the locals of one module, by syntax alone. */
export class WorkspaceUses {
  readonly #dependents = new Set<string>();

  constructor(
    readonly module: Module,
    readonly budget: Budget,
  ) {
    const readers = new Map<string, Set<string>>();
    for (const [name, { value }] of module.locals) {
      if (this.#depends(value)) this.#dependents.add(name);
      for (const read of descendants(value).flatMap((node) => localName(node) ?? [])) {
        readers.set(read, (readers.get(read) ?? new Set<string>()).add(name));
      }
    }
    for (const name of this.#dependents) for (const reader of readers.get(name) ?? []) this.#dependents.add(reader);
  }

  choices(): Choice[] {
    const nodes = [...this.module.locals.values(), ...this.module.blocks.values()].flatMap(descendants);
    return nodes.flatMap(choicesAt).filter(({ key }) => this.#depends(key));
  }

  /** What the key takes away from the workspace's name, such as the second argument of `trimprefix`. */
  affixes(key: Expression): Expression[] {
    const sources = new Set([key]);
    const affixes: Expression[] = [];
    for (const source of sources) {
      for (const node of descendants(source)) {
        this.budget.spend(1);
        const local = this.module.locals.get(localName(node) ?? "");
        if (local && this.#dependents.has(local.name)) sources.add(local.value);
        if (node.kind === "call" && /^(trimprefix|trimsuffix|replace)$/.test(node.name))
          affixes.push(...node.arguments.slice(1, 2));
      }
    }
    return affixes;
  }

  #depends(expression: Expression): boolean {
    return descendants(expression).some((node) => this.#isUse(node));
  }

  #isUse(node: SyntaxNode): boolean {
    if (node.kind !== "member" || node.target.kind !== "variable") return false;
    if (node.target.name === "local") return this.#dependents.has(node.name);
    return node.name === "workspace" && (node.target.name === "terraform" || node.target.name === "tofu");
  }
}

function choicesAt(node: SyntaxNode): Choice[] {
  if (node.kind === "index") return [{ key: node.key, among: node.target, isExhaustive: true }];
  if (node.kind === "binary" && (node.operator === "==" || node.operator === "!=")) {
    return [
      { key: node.left, among: node.right, isExhaustive: false },
      { key: node.right, among: node.left, isExhaustive: false },
    ];
  }
  if (node.kind !== "call" || (node.name !== "lookup" && node.name !== "contains")) return [];
  const [among, key, fallback] = node.arguments;
  return among && key ? [{ key, among, isExhaustive: node.name === "lookup" && !fallback }] : [];
}

function localName(node: SyntaxNode): string | undefined {
  return node.kind === "member" && node.target.kind === "variable" && node.target.name === "local"
    ? node.name
    : undefined;
}

function descendants(root: SyntaxNode): SyntaxNode[] {
  const nodes = [root];
  for (const node of nodes) for (const child of childNodes(node)) nodes.push(child);
  return nodes;
}
