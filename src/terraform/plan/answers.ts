import type { Block } from "../../hcl/syntax.ts";
import { isSetTo } from "../../hcl/walk.ts";
import { type Secrecy, secrecyBelow } from "../../secrets/names.ts";
import { written } from "../../value/build.ts";
import { jsonText } from "../../value/path.ts";
import { scalarText } from "../../value/text.ts";
import { unknown } from "../../value/unknown.ts";
import type { Origin, Sequence, Value } from "../../value/value.ts";
import { CLUSTER_RESOURCES, versionIn } from "../clusters/kinds.ts";
import type { Resolved } from "../expressions/scope.ts";
import type { Repetition } from "../modules/repetition.ts";
import { inSetOrder } from "../types/order.ts";
import type { PlanFile } from "./file.ts";
import type { Gaps } from "./gaps.ts";
import { partOf, stepsIn, valueIn } from "./values.ts";

/** Their attributes have whatever type the code gave them. Those of any other resource have a schema, with no tuple. */
const UNTYPED = /^(terraform_(remote_state|data)|tfe_outputs|kubernetes_(manifest|resources?))$/;

/** GKE and AKS tell what a cluster runs beside what it was asked to. */
const RUNNING_VERSIONS = ["master_version", "current_kubernetes_version"];

/** What was found out while the plan was held against the code that it was made of. It stays so under a fix. */
export interface Fitting {
  /** The variables that the repository gives another value, or none. The others keep the line that a fix can edit. */
  readonly variables: ReadonlySet<string>;
  /** The attributes that are sets. */
  readonly sets: ReadonlySet<string>;
  /** By the address of a resource. Absent until they are found. */
  readonly gaps?: ReadonlyMap<string, Gaps>;
}

/** Answers what the evaluator cannot know, from a plan. */
export class PlanAnswers {
  /** The attributes that were asked for, and that may be sets. */
  readonly maybeSets = new Set<string>();
  /** How often a `count` or `for_each` that Terraform has evaluated has failed here. */
  failedRepetitions = 0;

  constructor(
    readonly file: PlanFile,
    readonly fitting: Fitting,
  ) {}

  /** An environment is a key, and goes into digests. */
  toJSON(): string {
    return "plan";
  }

  /** Undefined where the repository gives the same value. */
  variable(block: Block): Value | undefined {
    const [name = ""] = block.labels;
    const reading = { origin: written(block.header), secrets: this.file.secrets(), identity: `var.${name}` };
    // A plan shows its default, whatever it was given.
    if (isSetTo(block.body, "ephemeral", true)) return unknown(reading.identity, reading.origin);
    const recorded = this.fitting.variables.has(name) ? this.file.variable(name) : undefined;
    return recorded && valueIn(recorded, reading);
  }

  /** The keys of a block's instances, where helmproof cannot tell them. Undefined if the plan has none. */
  keysOf(prefix: string, block: Block, { enabled, failure }: Repetition): (string | number)[] | undefined {
    if (enabled !== "unknown" && !failure) return undefined;
    const keys = this.file.keysOf(prefix, [block.type, ...block.labels].join("."));
    if (failure && keys.length > 0) this.failedRepetitions += 1;
    return keys.length > 0 ? keys : undefined;
  }

  /** The part of an instance that the keys lead to, as far as the plan has it. */
  attribute(address: string, keys: readonly Value[], origin: Origin): Resolved | undefined {
    const { after, type = "" } = this.file.instances.get(address) ?? {};
    if (!after) return undefined;
    let [recorded, identity, used] = [after, address, 0];
    let secrecy: Secrecy = "none";
    for (const key of keys) {
      const step = stepsIn(recorded).find((each) => String(each) === scalarText(key));
      if (step === undefined || key.sensitive) break;
      [recorded, identity, used] = [partOf(recorded, step), `${identity}.${step}`, used + 1];
      secrecy = secrecyBelow(secrecy, step);
    }
    const value = valueIn(recorded, {
      ...{ origin, identity, secrecy, secrets: this.file.secrets() },
      retype: (items, path) => this.#retyped(items, [identity, ...path].join("."), type),
    });
    return { value, used };
  }

  /** What the cluster at this address, or the only one in this module, runs before the apply. */
  clusterVersion(address: string): string | undefined {
    const found = [...this.file.instances.values()].flatMap((instance) => {
      const { type, isData, before, after } = instance;
      const isIt = instance.address === address || (!isData && instance.address.startsWith(`${address}.`));
      const recorded = isIt ? (isData ? after : before) : undefined;
      const names = CLUSTER_RESOURCES.get(type)?.version ?? [];
      const parts =
        recorded && names.length > 0 ? [...RUNNING_VERSIONS, ...names].map((name) => partOf(recorded, name)) : [];
      return parts.flatMap(({ json, sensitive }) => (sensitive ? [] : (versionIn(jsonText(json)) ?? []))).slice(0, 1);
    });
    return found.length === 1 ? found[0] : undefined;
  }

  #retyped(tuple: Sequence, name: string, resourceType: string): Value {
    const { items } = tuple;
    const kind = items[0]?.kind ?? "string";
    const isUniform = (kind === "string" || kind === "number") && items.every((item) => item.kind === kind);
    if (!isUniform) return tuple;
    const inOrder = inSetOrder(items);
    if (items.every((item, index) => item === inOrder[index])) this.maybeSets.add(name);
    if (this.fitting.sets.has(name)) return { ...tuple, kind: "set", element: { kind } };
    return UNTYPED.test(resourceType) || items.length === 0 ? tuple : { ...tuple, kind: "list", element: { kind } };
  }
}
