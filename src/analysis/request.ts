import type { Config } from "../config/config.ts";
import type { Root } from "../terraform/model.ts";
import type { Workspace } from "../workspace/workspace.ts";

export interface AnalysisRequest {
  readonly workspace: Workspace;
  readonly config: Config;
  /** Folders or files to check. The whole workspace if absent. */
  readonly paths?: readonly string[];
  /** With a base, only what the change reaches is checked, and only what is new is reported. */
  readonly base?: Base;
  /** `--var-file`, as workspace paths, and `--var`. They replace the environments that would be found. */
  readonly varFiles?: readonly string[];
  readonly variables?: Readonly<Record<string, string>>;
  /** `TF_VAR_` variables, without that prefix. They count in every environment. Never for a report that is posted. */
  readonly exported?: Readonly<Record<string, string>>;
  /** `--plan`: the one root module and environment that a plan was made of. Nothing is then written to the cache. */
  readonly plan?: Root;
  /**
   * Where `terraform init` keeps its modules, from each root module's folder. They are read through `workspace`, for
   * the base too. Never for a report that is posted: a pull request can commit such a folder.
   */
  readonly dataFolder?: string;
  /** With this, a later check of the same checkout reuses the results of the root modules that have not changed. */
  readonly memory?: { readonly checkout: string; readonly keyFile: string };
  /** With a plan: when a file or folder was last written, in milliseconds. */
  readonly writtenAt?: (path: string) => number;
  /** Also compare the objects that the base and the change deploy. */
  readonly withChanges?: boolean;
  /** Leaves out the last check of a fix, by HashiCorp's parser, which is slow to load. For fixes that are only shown. */
  readonly skipSyntaxGate?: boolean;
  readonly onProgress?: (done: number, total: number) => void;
}

export interface Base {
  readonly workspace: Workspace;
  /** Its own settings, if the change gives them another version of Kubernetes. */
  readonly config?: Config;
  /** Every file that was added, changed or removed. */
  readonly changes: readonly FileChange[];
  /** Every submodule that was added, moved to another commit or removed. Its files are not among the changes. */
  readonly submodules?: readonly string[];
}

export interface FileChange {
  readonly path: string;
  /** Where a renamed file was before. */
  readonly previousPath?: string;
  /** The lines of the new file that the diff shows. A fix that stays inside them is preferred. */
  readonly hunks?: readonly { readonly line: number; readonly endLine: number }[];
}
