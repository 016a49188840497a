import type { Config } from "../config/config.ts";
import type { SourceFiles } from "../edits/source-files.ts";
import type { Renders } from "../helm/renders.ts";
import type { Phrase } from "../report/phrase.ts";
import type { ChartRequest, FetchedChart, Sources } from "../sources/sources.ts";
import type { Alternatives } from "../terraform/inputs/alternatives.ts";
import type { ResourceInstance } from "../terraform/model.ts";
import type { Value } from "../value/value.ts";
import type { Span } from "../workspace/span.ts";
import type { Workspace } from "../workspace/workspace.ts";
import type { Unchecked } from "./model.ts";
import type { Definitions } from "./stages/definitions.ts";
import type { Conflict } from "./stages/owners.ts";
import type { Plan } from "./stages/planned-change.ts";

/** One resource instance in one environment. */
export interface Target {
  readonly resource: ResourceInstance;
  /** The root module's folder. For a Terragrunt unit whose module is fetched, the unit's own. */
  readonly root: string;
  readonly environment: string;
  readonly files: SourceFiles;
  /** The Terraform files of its root module, in its environment. */
  readonly parsed: ReadonlySet<string>;
  /** Where local charts are read from. A fix never edits one, so this stays the same under an overlay. */
  readonly charts: Workspace;
  /** Absent if neither the settings nor the repository give it. */
  readonly kubeVersion?: KubeVersion;
  /** Evaluates its resource with other inputs. */
  readonly alternatives?: Alternatives;
  /** Known only once the resources beside it have been simulated. */
  readonly conflicts?: readonly Conflict[];
  /** It belongs to a change, or to the base of one. */
  readonly isCompared?: boolean;
  /** For one of a plan's prior state: what the plan does to it. */
  readonly planned?: Plan & { readonly unchecked?: Unchecked };
  /** The same resource before the change, which makes this an update. */
  readonly base?: { readonly target: Target; readonly context: Context };
}

/** The version of Kubernetes that a resource's cluster runs. */
export interface KubeVersion {
  /** Such as `1.31` or `1.31.2`. */
  readonly text: string;
  /** Its way through the repository's code, from where it is written. Absent if the settings give it. */
  readonly spans?: readonly Span[];
  /** Why the real cluster may run another. */
  readonly doubt?: Phrase;
  /** The doubt is only that it may run a later one. So what this version has removed is proven to be gone. */
  readonly isLowerBound?: boolean;
}

/** Present if the change gives its cluster another version. It has no text if the base's was not known. */
export function formerKubeVersion({ kubeVersion, base }: Target): Partial<KubeVersion> | undefined {
  const former = base?.target.kubeVersion ?? { text: undefined };
  return base && kubeVersion && former.text !== kubeVersion.text ? former : undefined;
}

export function ifOn(target: Target | undefined): Target | undefined {
  return target?.resource.enabled === "off" ? undefined : target;
}

/** It is off, and was not evaluated with inputs that are sure to switch it on. So it may never get these arguments. */
export function isOnlyAsIfOn({ enabled, switch: inputs }: ResourceInstance): boolean {
  return enabled === "off" && (typeof inputs !== "object" || inputs.some(({ is }) => is === "any"));
}

/** What the simulations of one revision share. */
export interface Context {
  readonly config: Config;
  readonly sources: Pick<Sources, "cataloguedCrd"> & {
    /** The result of the root module that asks depends on the answer. */
    chart(request: ChartRequest & { readonly askingRoot: Target["root"] }): Promise<FetchedChart>;
  };
  readonly renders: Renders;
  readonly definitions: Definitions;
}

export function knownText(value: Value | undefined): string | undefined {
  return value?.kind === "string" || value?.kind === "number" ? value.value.toString() : undefined;
}

export function isSet(resource: ResourceInstance, name: string): boolean {
  const value = resource.arguments.get(name)?.value;
  return (value?.kind === "bool" || value?.kind === "string") && String(value.value) === "true";
}
