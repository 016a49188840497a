import type { Block, Body, Expression } from "../../hcl/syntax.ts";
import { attributeOf, constantText, dottedName } from "../../hcl/walk.ts";
import { oncePer } from "../../memo.ts";
import { scalarText } from "../../value/text.ts";
import { valueAt } from "../../value/tree.ts";
import type { Connection, EvaluatedBody } from "../model.ts";
import { evaluateResourceBody } from "./body.ts";
import type { ModuleInstance } from "./instance.ts";
import { nestedType } from "./module.ts";

/** A provider configuration. It has no blocks if the provider takes all from its environment. */
interface Configuration {
  /** Such as `helm` or `helm.west`. */
  readonly name: string;
  /** An override file's block comes last. */
  readonly blocks: readonly Block[];
  readonly module: ModuleInstance;
}

const ENDPOINT = ["host", "config_context", "config_path"] as const;

/** The `experiments` of the provider configuration that a release uses. */
export function helmExperiments(release: Block, module: ModuleInstance): EvaluatedBody | undefined {
  const found = configurationOf(release, module);
  const bodies = found.blocks.map((block) => partOf(block, ["experiments"], found.module));
  return bodies.findLast((body) => body.arguments.size + body.blocks.length > 0);
}

export function connectionOf(resource: Block, caller: ModuleInstance): Connection {
  const { name, blocks, module } = configurationOf(resource, caller);
  const connection = connectionsIn(module).get(name) ?? {
    name: module.prefix + (name.split(".")[1] ?? ""),
    endpoint: Object.assign({}, ...blocks.map((block) => endpointOf(block, module))),
  };
  connectionsIn(module).set(name, connection);
  return connection;
}

const connectionsIn = oncePer((_: ModuleInstance) => new Map<string, Connection>());

/** The helm provider has these in its `kubernetes` block or argument, and the others at the top. */
function endpointOf(block: Block, module: ModuleInstance): Connection["endpoint"] {
  const body = partOf(block, [...ENDPOINT, "kubernetes"], module);
  const nested = body.arguments.get("kubernetes")?.value;
  const texts = ENDPOINT.map((name) => {
    const value = (body.blocks[0] ?? body).arguments.get(name)?.value ?? (nested && valueAt(nested, [name]));
    return [name, value?.kind === "unknown" ? value.marker : value && value.kind !== "null" && scalarText(value)];
  });
  return Object.fromEntries(texts.filter(([, text]) => text));
}

/** The rest of a configuration holds credentials, and is left alone. */
function partOf(block: Block, names: readonly string[], { scope }: ModuleInstance): EvaluatedBody {
  const endpointIn = (value: Expression): Expression =>
    value.kind === "object"
      ? { ...value, items: value.items.filter(({ key }) => names.includes(dottedName(key) ?? constantText(key) ?? "")) }
      : value;
  const narrowed = (body: Body): Body => ({
    ...body,
    attributes: body.attributes
      .filter(({ name }) => names.includes(name))
      .map((each) => (each.name === "kubernetes" ? { ...each, value: endpointIn(each.value) } : each)),
    blocks: body.blocks
      .filter((each) => names.includes(nestedType(each)))
      .map((each) => (each.type === "kubernetes" ? { ...each, body: narrowed(each.body) } : each)),
  });
  const body = evaluateResourceBody({ ...block, body: narrowed(block.body) }, scope);
  return { block, arguments: body.arguments, blocks: body.blocks };
}

/** A resource's type starts with the name of its provider. */
export function configurationOf({ body, labels: [type = ""] }: Block, module: ModuleInstance): Configuration {
  return configuration(dottedName(attributeOf(body, "provider")) ?? type.replace(/_.*/, ""), module);
}

function configuration(name: string, module: ModuleInstance): Configuration {
  const blocks = module.node.module.settings.filter((block) => configures(block, name));
  if (blocks.length > 0 || !module.caller) return { name, blocks, module };
  const providers = attributeOf(module.caller.call.body, "providers");
  const passed = providers?.kind === "object" ? providers.items.find(({ key }) => dottedName(key) === name) : undefined;
  // Only a configuration with no alias is inherited.
  const outer = passed ? dottedName(passed.value) : name.includes(".") ? undefined : name;
  return outer === undefined ? { name, blocks, module } : configuration(outer, module.caller.module);
}

/** An empty block only stands for what the caller passes. */
function configures({ type, labels, body }: Block, name: string): boolean {
  if (type !== "provider") return false;
  const alias = constantText(attributeOf(body, "alias"));
  const isEmpty = body.blocks.length === 0 && body.attributes.every((each) => ["alias", "version"].includes(each.name));
  return !isEmpty && name === (alias === undefined ? labels[0] : `${labels[0]}.${alias}`);
}
