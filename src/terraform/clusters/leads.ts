import type { Block, SyntaxNode } from "../../hcl/syntax.ts";
import { attributeOf, childNodes, constantText, dottedName } from "../../hcl/walk.ts";
import { hasMarker, isKnown } from "../../value/unknown.ts";
import { spanKey } from "../../workspace/span.ts";
import type { ResourceInstance } from "../model.ts";
import {
  itemsAt,
  type Part,
  pathOf,
  referredTo,
  type Site,
  siteIn,
  siteOf,
  valueAtSite,
} from "../modules/ingredients.ts";
import type { ModuleInstance } from "../modules/instance.ts";
import { configurationOf } from "../modules/provider.ts";
import type { Instance } from "../modules/repetition.ts";
import { argumentsIn, textOf } from "./arguments.ts";
import { clusterKindOf } from "./clusters.ts";
import { CLUSTER_ACCESS, CLUSTER_RESOURCES } from "./kinds.ts";
import type { Lead } from "./model.ts";
import { stateReadBy } from "./state.ts";

const ADDRESS_ARGUMENTS = ["host", "config_path", "config_paths", "config_context"];
/** Resources that only hand on what they are given. */
const CARRIERS = ["local_file", "local_sensitive_file", "null_resource", "terraform_data", "time_sleep"];
const GKE_ACCESS_MODULE = /kubernetes-engine.*\/\/modules\/auth\b/;

/** Follows the address in a resource's provider configuration back to where it comes from. */
export function leadsOf({ block, calls }: ResourceInstance, root: ModuleInstance): Lead[] {
  // A module with `count` or `for_each` can have no provider block, so any of its instances will do.
  const home = calls.reduce((module, call) => {
    const [instance] = module.repetition(call).instances;
    return (instance && siteIn(call, instance, siteOfModule(module))?.module) ?? module;
  }, root);
  const { blocks, module } = configurationOf(block, home);
  const trail = new Trail();
  return blocks.flatMap(addressIn).flatMap((node) => trail.follow({ node, site: siteOfModule(module), keys: [] }));
}

function siteOfModule(module: ModuleInstance): Site {
  const { scope, caller } = module;
  return { module, scope, caller: caller && { call: caller.call, site: siteOfModule(caller.module) } };
}

/** The helm provider has it in its `kubernetes` block or argument. The rest are credentials, and are left alone. */
function addressIn(node: SyntaxNode): SyntaxNode[] {
  return childNodes(node).flatMap((child) => {
    if (child.kind === "block") return child.type === "kubernetes" ? addressIn(child) : [];
    if (child.kind !== "attribute" && child.kind !== "item") return [];
    const name = child.kind === "item" ? dottedName(child.key) : child.name;
    if (name === "kubernetes" && child.value.kind === "object") return addressIn(child.value);
    return name === "kubernetes" || ADDRESS_ARGUMENTS.includes(name ?? "") ? child.value : [];
  });
}

/** One search, which takes no step twice. */
class Trail {
  readonly #taken = new Set<string>();

  follow(part: Part): Lead[] {
    const { node, site, keys } = part;
    const step = JSON.stringify([site.scope.identity, spanKey(node.span), node.kind, keys]);
    if (this.#taken.has(step)) return [];
    this.#taken.add(step);
    return site.scope.run.budget.nested(() => {
      const path = pathOf(node, site);
      const inBlock = path && !site.loops?.has(path[0] ?? "") ? this.#intoBlock([...path, ...keys], site) : undefined;
      if (inBlock) return inBlock;
      const parts = (keys.length > 0 ? itemsAt(part) : undefined) ?? referredTo(part) ?? partsOf(part);
      return parts.flatMap((each) => this.follow(each));
    });
  }

  /** Undefined if the path names no resource, data source or module. */
  #intoBlock(path: readonly string[], { module, caller }: Site): Lead[] | undefined {
    const names = ["data", "ephemeral", "module"].includes(path[0] ?? "") ? path : ["resource", ...path];
    const length = names[0] === "module" ? 2 : 3;
    const block = module.node.module.blocks.get(names.slice(0, length).join("."));
    if (!block) return undefined;
    const { by, instances, enabled } = module.repetition(block);
    const address = module.prefix + names.slice(block.type === "resource" ? 1 : 0, length).join(".");
    const rest = names.slice(length);
    const named = by ? instances.filter(({ key }) => String(key) === rest[0]) : [];
    const home = { module, caller, scope: module.scope };
    const isCluster = clusterKindOf(block, module) !== undefined;
    return (named.length > 0 ? named : instances).flatMap((instance): Lead[] => {
      if (isCluster) return [{ kind: "own", address: address + instance.suffix }];
      if (enabled === "off") return [{ kind: "elsewhere" }];
      return block.type === "module"
        ? this.#intoModule(block, instance, rest.slice(by ? 1 : 0), home)
        : this.#intoResource(block, siteOf(block, instance, home)).map((lead) =>
            lead.kind === "lookup" && !lead.runs
              ? { ...lead, runs: module.deployment.plan?.clusterVersion(address + instance.suffix) }
              : lead,
          );
    });
  }

  #intoModule(call: Block, instance: Instance, [name, ...keys]: readonly string[], outer: Site): Lead[] {
    if (GKE_ACCESS_MODULE.test(constantText(attributeOf(call.body, "source")) ?? ""))
      return this.#lookup(call, "gke", ["cluster_name"], siteOf(call, instance, outer));
    const site = siteIn(call, instance, outer);
    if (!site) return [{ kind: "elsewhere" }];
    return [...site.module.node.module.blocks.values()].flatMap(({ type, labels, body }) => {
      const node = type === "output" && (name ?? labels[0]) === labels[0] ? attributeOf(body, "value") : undefined;
      return node ? this.follow({ node, site, keys }) : [];
    });
  }

  #intoResource(block: Block, site: Site): Lead[] {
    const [type = ""] = block.labels;
    const access = CLUSTER_ACCESS.get(type) ?? CLUSTER_RESOURCES.get(type);
    if (access) return this.#lookup(block, access.service, access.name, site);
    if (type === "terraform_remote_state")
      return [{ kind: "state", state: stateReadBy(argumentsIn(block, site.scope), site.scope.run.folder) }];
    if (CARRIERS.includes(type)) return this.#through(block, site);
    return [{ kind: "elsewhere" }, ...(block.type === "resource" ? [] : this.#through(block, site))];
  }

  /** A name that is not known may itself come from the cluster, or from its state. */
  #lookup(block: Block, service: string | undefined, names: readonly string[], site: Site): Lead[] {
    const name = textOf(argumentsIn(block, site.scope)(names));
    const further = name === undefined || hasMarker(name) ? this.#through(block, site, names) : [];
    const telling = further.filter(({ kind }) => kind !== "elsewhere");
    return telling.length > 0 ? telling : [{ kind: "lookup", service, name }];
  }

  /** Through these arguments, or through all if none is named. */
  #through({ body }: Block, site: Site, names: readonly string[] = []): Lead[] {
    return body.attributes
      .filter(({ name }) =>
        names.length > 0 ? names.includes(name) : !["depends_on", "count", "for_each"].includes(name),
      )
      .flatMap(({ value }) => this.follow({ node: value, site, keys: [] }));
  }
}

/** Of a conditional, only the results count, and only the one that is taken if that is known. */
function partsOf({ node, site, keys }: Part): Part[] {
  if (node.kind !== "conditional") return childNodes(node).map((child) => ({ node: child, site, keys: [] }));
  const condition = valueAtSite(node.condition, site);
  const taken = textOf(condition) === "true" ? node.whenTrue : node.whenFalse;
  return (isKnown(condition) ? [taken] : [node.whenTrue, node.whenFalse]).map((each) => ({ node: each, site, keys }));
}
