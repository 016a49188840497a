import type { Block } from "../../hcl/syntax.ts";
import { attributeOf, constantText, dottedName } from "../../hcl/walk.ts";
import type { EvaluatedBody } from "../model.ts";
import { evaluateResourceBody } from "./body.ts";
import type { ModuleInstance } from "./instance.ts";
import { nestedType } from "./module.ts";

/** The `experiments` of the provider configuration that a release uses. The rest holds credentials, and is left alone. */
export function helmExperiments(release: Block, module: ModuleInstance): EvaluatedBody | undefined {
  const found = configuration(dottedName(attributeOf(release.body, "provider")) ?? "helm", module);
  // An override file's block comes last.
  for (const block of found?.blocks.toReversed() ?? []) {
    const attributes = block.body.attributes.filter(({ name }) => name === "experiments");
    const blocks = block.body.blocks.filter((each) => nestedType(each) === "experiments");
    if (!found || attributes.length + blocks.length === 0) continue;
    const body = evaluateResourceBody({ ...block, body: { ...block.body, attributes, blocks } }, found.module.scope);
    return { block, arguments: body.arguments, blocks: body.blocks };
  }
  return undefined;
}

/** `name` is such as `helm` or `helm.west`. */
function configuration(name: string, module: ModuleInstance): { blocks: Block[]; module: ModuleInstance } | undefined {
  const blocks = module.node.module.settings.filter((block) => configures(block, name));
  if (blocks.length > 0) return { blocks, module };
  if (!module.caller) return undefined;
  const providers = attributeOf(module.caller.call.body, "providers");
  const passed = providers?.kind === "object" ? providers.items.find(({ key }) => dottedName(key) === name) : undefined;
  // Only a configuration with no alias is inherited.
  const outer = passed ? dottedName(passed.value) : name.includes(".") ? undefined : name;
  return outer === undefined ? undefined : configuration(outer, module.caller.module);
}

/** An empty block only stands for what the caller passes. */
function configures({ type, labels, body }: Block, name: string): boolean {
  if (type !== "provider") return false;
  const alias = constantText(attributeOf(body, "alias"));
  const isEmpty = body.blocks.length === 0 && body.attributes.every((each) => ["alias", "version"].includes(each.name));
  return !isEmpty && name === (alias === undefined ? labels[0] : `${labels[0]}.${alias}`);
}
