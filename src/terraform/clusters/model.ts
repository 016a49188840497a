import type { Value } from "../../value/value.ts";
import type { Connection, Environment } from "../model.ts";

/** What a root module says about clusters in one environment: those that it makes, and those that it connects to. */
export interface ClusterFacts {
  readonly folder: string;
  readonly environment: Environment;
  /** False for a library and for an example. Telling that reads more files. */
  readonly isDeployed: () => boolean;
  /** None is off. */
  readonly clusters: readonly Cluster[];
  readonly state?: StatePlace;
  readonly leads: ReadonlyMap<Connection, readonly Lead[]>;
  /** The folders of the Terragrunt units that it depends on. */
  readonly dependencies: readonly string[];
}

export interface Cluster {
  /** Of its resource, or of the call of its module. */
  readonly address: string;
  readonly service?: string;
  /** It may hold the markers of unknowns. */
  readonly name?: string;
  readonly mayBeOff: boolean;
  readonly version?: ClusterVersion;
  /** The version that it runs in a plan's prior state. */
  readonly runs?: string;
}

export interface ClusterVersion {
  /** Such as `1.31` or `1.31.2`. */
  readonly text: string;
  readonly value: Value;
  /**
   * `at-least`: its service upgrades it unasked. `ignored`: its `lifecycle` ignores changes to the version.
   * `likely`: it is an input of a module that was not read.
   */
  readonly holds: "exactly" | "at-least" | "ignored" | "likely";
}

/** Where a provider configuration takes its cluster's address from. */
export type Lead =
  /** A block of the same root module, which may be off. */
  | { readonly kind: "own"; readonly address: string }
  /** A data source. Its name may hold the markers of unknowns. `runs` is the version that a plan has read with it. */
  | { readonly kind: "lookup"; readonly service?: string; readonly name?: string; readonly runs?: string }
  | { readonly kind: "state"; readonly state?: StatePlace }
  /** Any other block, such as a secret or an unread module, which is how a cluster of another repository is reached. */
  | { readonly kind: "elsewhere" };

/** The known settings of a backend that tell one state from another. `key` stands for each backend's word for it. */
export type StatePlace = Readonly<Record<string, string>> & { readonly key: string };
