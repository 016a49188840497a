import type { Block } from "../../hcl/syntax.ts";
import { attributeOf, constantText } from "../../hcl/walk.ts";
import { valueAt, walk } from "../../value/tree.ts";
import { isKnown } from "../../value/unknown.ts";
import type { Value } from "../../value/value.ts";
import type { TerragruntFile } from "../layout/terragrunt.ts";
import { terragruntSource } from "../layout/terragrunt-paths.ts";
import type { ModuleInstance } from "../modules/instance.ts";
import { visitInstances } from "../modules/instances.ts";
import { lifecycleOf } from "../modules/lifecycle.ts";
import { type Arguments, argumentsIn, firstSet, textOf } from "./arguments.ts";
import { CLUSTER_DATA, CLUSTER_RESOURCES, type ClusterKind, likelyModule, publicModule, versionIn } from "./kinds.ts";
import type { Cluster, ClusterVersion } from "./model.ts";

const MINOR_CHANNELS = ["stable", "rapid"];

/** How a block makes a cluster, if it does. */
export function clusterKindOf(block: Block, { node }: ModuleInstance): ClusterKind | undefined {
  return certainKindOf(block) ?? (node.children.has(block.labels[0] ?? "") ? undefined : likelyModule(sourceOf(block)));
}

function certainKindOf(block: Block): ClusterKind | undefined {
  const [type = ""] = block.labels;
  if (block.type === "module") return publicModule(sourceOf(block));
  return block.type === "resource"
    ? CLUSTER_RESOURCES.get(type)
    : block.type === "data"
      ? CLUSTER_DATA.get(type)
      : undefined;
}

function sourceOf({ type, body }: Block): string {
  return (type === "module" && constantText(attributeOf(body, "source"))) || "";
}

/** The clusters that a root module makes, itself or through its modules. */
export function clustersOf(root: ModuleInstance): Cluster[] {
  const found: Cluster[] = [];
  visitInstances(root, {
    wants: (block) => (certainKindOf(block) ?? likelyModule(sourceOf(block))) !== undefined,
    visit({ block, module, scope, address, calls, enabled }) {
      const kind = clusterKindOf(block, module);
      if (!kind || enabled === "off" || calls.some(certainKindOf)) return;
      const holds = !certainKindOf(block) ? "likely" : ignoresChanges(block, kind.version) ? "ignored" : "exactly";
      const cluster = clusterOf(address, kind, argumentsIn(block, scope), holds);
      // A name such as `iam-role-for-eks` is no sign of a cluster without a version.
      if (cluster && (holds !== "likely" || cluster.version))
        found.push({
          ...cluster,
          mayBeOff: cluster.mayBeOff || enabled === "unknown",
          runs: root.deployment.plan?.clusterVersion(address),
        });
    },
  });
  return found;
}

/** The cluster that a Terragrunt unit makes by running a module of another host. Undefined if its code must tell. */
export function clustersOfUnit(unit: TerragruntFile, isRead: boolean): Cluster[] | undefined {
  const target = terragruntSource(unit.source() ?? ".", unit.folders.unit);
  if ("folder" in target) return undefined;
  const certain = publicModule(target.source);
  const kind = certain ?? (isRead ? undefined : likelyModule(target.source));
  if (!kind) return undefined;
  const inputs = unit.inputs();
  const given = firstSet((name) => valueAt(inputs, [name]));
  const cluster = clusterOf("", kind, given, certain ? "exactly" : "likely");
  return cluster ? [cluster] : [];
}

function clusterOf(
  address: string,
  { service, name, version, switches = [], upgrades = [] }: ClusterKind,
  given: Arguments,
  holds: ClusterVersion["holds"],
): Cluster | undefined {
  const isOn = given(switches);
  if (textOf(isOn) === "false") return undefined;
  const value = given(version);
  // A version is shown, and goes on helm's command line.
  const text = value?.sensitive ? undefined : versionIn(textOf(value));
  const isMinimum = holds === "exactly" && (upgrades === "always" || mayRaiseMinor(given(upgrades)));
  return {
    address,
    service,
    name: textOf(given(name)),
    mayBeOff: isOn !== undefined && !isKnown(isOn),
    version: value && text ? { text, value, holds: isMinimum ? "at-least" : holds } : undefined,
  };
}

function mayRaiseMinor(channel: Value | undefined): boolean {
  if (!channel) return false;
  return !isKnown(channel) || [...walk(channel)].some(({ value }) => MINOR_CHANNELS.includes(textOf(value) ?? ""));
}

function ignoresChanges(block: Block, names: readonly string[]): boolean {
  return lifecycleOf(block).ignored.some(([name]) => name === undefined || names.includes(String(name)));
}
